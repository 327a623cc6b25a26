"""How much of a recording is taken. Each limit lies well above any real case."""

from recognition.errors import OverLimitError

LONGEST_HOURS = 12
LONGEST_GAPS_HOURS = 2
MOST_CHANNELS = 64
MOST_TRACKS = 32
LOWEST_RATE, HIGHEST_RATE = 4_000, 384_000
# A few megabytes can decode to any amount of sound. This is the full length in eight channels at 48 kHz.
MOST_SAMPLES = LONGEST_HOURS * 3600 * 8 * 48_000
MOST_PIXELS = 8192 * 4320


def check_length(seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise OverLimitError(f"the recording is longer than the limit of {LONGEST_HOURS} hours")


def check_gaps(seconds: float) -> None:
    if seconds > LONGEST_GAPS_HOURS * 3600:
        raise OverLimitError(f"the gaps in the recording's clock come to over the limit of {LONGEST_GAPS_HOURS} hours")


def check_tracks(count: int) -> None:
    if count > MOST_TRACKS:
        raise OverLimitError(f"the file has {count} sound tracks, and the limit is {MOST_TRACKS}")


def check_sound(channels: int, rate: int, seconds: float = 0) -> None:
    check_length(seconds)
    if channels > MOST_CHANNELS:
        raise OverLimitError(f"the sound has {channels} channels, and the limit is {MOST_CHANNELS}")
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise OverLimitError(f"the sample rate is {rate:,} Hz, and must be from {LOWEST_RATE:,} to {HIGHEST_RATE:,}")
    if seconds * channels * rate > MOST_SAMPLES:
        hours = MOST_SAMPLES / channels / rate / 3600
        raise OverLimitError(f"with {channels} channels at {rate:,} Hz, the limit of length is {hours:.1f} hours")


def check_picture(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise OverLimitError(f"the picture is {width} by {height}, and the limit is 8K, or {MOST_PIXELS:,} pixels")
