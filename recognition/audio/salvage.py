"""The sound of an MP4 whose index was never written, as when a phone dies while it records.

Such a file is a bare row of AAC frames and pieces of picture. Only the index said where each frame ends, and at what
rate to play it. So each place that looks like an end is tried on the decoder, which rejects a wrong one.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple

import av

_SAMPLES_A_FRAME = 1024
_LONGEST_FRAME = 1536
_MOST_ENDS_TRIED = 16
_TRIAL_FRAMES, _TRIAL_FAILURES, _FEWEST_FRAMES = 400, 25, 20
# Past this many bytes in a row that are neither sound nor picture, nothing more is there.
_MOST_UNKNOWN = 2**16
# Rates by their number in AAC's header. Those of a group have frames that cannot be told apart.
_RATES = [{48000: 3, 44100: 4}, {32000: 5}, {24000: 6, 22050: 7}, {16000: 8}, {8000: 11}]
_USUAL_KBITS = (16, 24, 32, 48, 64, 96, 128, 160, 192, 256, 320)

# Three ones and then zeros end a frame. Next comes one channel, a pair, filling, or the length of a picture.
_END = re.compile(rb"(?s)(?<=[^\0])(?=[\0\1 !\xdc\xde])|\Z")
_FRAME = re.compile(rb"(?!\0\0\0\0)[\0\1 !\xdc\xde]")
# A length, then the header of an H.264 or HEVC unit.
_PICTURE = re.compile(
    rb"(?s)\0(?!\0\0\0)[\0-\x3f]..(?:[\x01\x21\x41\x61\x25\x45\x65\x06\x09\x0c\x27\x28\x67\x68]"
    rb"|[\0\x02\x04\x08\x0a\x0e\x10\x12\x26\x2a\x40\x42\x44\x46\x4c\x4e\x50\x7c][\x01-\x07])"
)


class Salvage(NamedTuple):
    start: int
    rate: int

    def frames(self, file: IO[bytes]) -> Iterator[av.AudioFrame]:
        return (frame for frame, _ in _walk(file, self) if frame)


def find_salvage(file: IO[bytes], start: int) -> Salvage | None:
    """How to decode the media from `start` on, if any way gives sound."""
    trials = [Salvage(start, next(iter(rates))) for rates in _RATES]
    sizes, best = max(((_first_sizes(file, trial), trial) for trial in trials), key=lambda tried: len(tried[0]))
    if len(sizes) < _FEWEST_FRAMES:
        return None
    # Of the rates that it could be, the one that makes a round bit rate.
    kbits_a_hertz = sum(sizes) / len(sizes) * 8 / _SAMPLES_A_FRAME / 1000
    rates = next(rates for rates in _RATES if best.rate in rates)
    return best._replace(rate=min(rates, key=lambda rate: _unusualness(rate * kbits_a_hertz)))


def _unusualness(kbits: float) -> float:
    return min(0.03, *(abs(kbits / usual - 1) for usual in _USUAL_KBITS))


def _first_sizes(file: IO[bytes], trial: Salvage) -> list[int]:
    """A wrong guess soon fails."""
    sizes: list[int] = []
    for steps, (frame, size) in enumerate(_walk(file, trial)):
        sizes += [size] if frame else []
        if len(sizes) == _TRIAL_FRAMES or steps - len(sizes) > _TRIAL_FAILURES:
            break
    return sizes


def _walk(file: IO[bytes], salvage: Salvage) -> Iterator[tuple[av.AudioFrame | None, int]]:
    """Each frame with its size, and None for each stretch that is not understood."""
    decoder = av.CodecContext.create("aac", "r")
    number = next(rates[salvage.rate] for rates in _RATES if salvage.rate in rates)
    # Low complexity, and one channel: the decoder notices a second by itself.
    decoder.extradata = (2 << 11 | number << 7 | 1 << 3).to_bytes(2)
    position, unknown = salvage.start, 0
    while unknown < _MOST_UNKNOWN:
        file.seek(position)
        if not (ahead := file.read(_LONGEST_FRAME + 2)):
            return
        if _PICTURE.match(ahead) and (not unknown or _leads_to_a_picture(file, position)):
            size, unknown = 4 + int.from_bytes(ahead[:4]), 0
        else:
            frame, size = _first_frame(decoder, ahead)
            unknown = 0 if frame else unknown + size
            yield frame, size
        position += size


def _leads_to_a_picture(file: IO[bytes], position: int) -> bool:
    """Among unknown bytes a length can appear by chance, and would skip minutes of sound."""
    file.seek(position)
    file.seek(int.from_bytes(file.read(4)), 1)
    return bool(_PICTURE.match(file.read(6)))


def _first_frame(decoder: av.AudioCodecContext, ahead: bytes) -> tuple[av.AudioFrame | None, int]:
    """Or else the distance to where the next may begin."""
    if _FRAME.match(ahead):
        ends = (end for match in _END.finditer(ahead, 4) if _closes(ahead[(end := match.start()) - 2 : end]))
        for end in islice(ends, _MOST_ENDS_TRIED):
            with suppress(av.FFmpegError):
                if len(frames := decoder.decode(av.Packet(ahead[:end]))) == 1:
                    return frames[0], end
    following = _FRAME.search(ahead, 1)
    return None, following.start() if following else len(ahead)


def _closes(last: bytes) -> bool:
    return f"{int.from_bytes(last):b}".rstrip("0").endswith("111")
