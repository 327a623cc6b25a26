"""Writes a recording anew as H.264 and AAC in MP4, which every browser plays, with some stretches left blank."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from heapq import merge
from itertools import chain
from operator import itemgetter
from typing import IO, Any, NamedTuple

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.stream import Disposition

from cdss.review.media.stretches import Stretch, blank
from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.errors import UnreadableFileError
from recognition.files import Openable

LONGEST_SIDE = 1280
FRAMES_A_SECOND = 15
MILLISECOND = Fraction(1, 1000)
# A frame is exposed for some time around its timestamp.
MARGIN_S = 0.1
# Timestamps that go back by more than this belong to a second recording that was joined on.
RESTART_S = 1
X264 = {"preset": "veryfast", "crf": "26", "g": str(2 * FRAMES_A_SECOND), "bf": "0", "threads": "1"}

# A time in the recording, and the packets that were ready then.
Encoded = Iterator[tuple[float, list[Any]]]


class Contents(NamedTuple):
    has_picture: bool
    plays_everywhere: bool
    length_s: float | None


def contents_of(source: Openable) -> Contents:
    with _opened(source) as container:
        picture = _picture_of(container)
        plays = (
            picture is not None
            and "mp4" in container.format.name
            and picture.codec_context.name == "h264"
            and picture.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
            and all(track.codec_context and track.codec_context.name == "aac" for track in container.streams.audio)
            and abs(container.start_time or 0) < MARGIN_S * av.time_base
        )
        return Contents(picture is not None, plays, container.duration / av.time_base if container.duration else None)


def write_copy(source: Openable, target: IO[bytes], blanked: list[Stretch], reached: Callable[[float], None]) -> bool:
    """Returns whether the copy has a picture. Nothing else is carried over: no tags, subtitles or other tracks."""
    with _opened(source) as container, av.open(target, "w", format="mp4") as copy:
        picture = _encoded_picture(container, copy, blanked)
        tracks = [track for track in (picture, _encoded_sound(source, copy, blanked)) if track]
        for time, packets in merge(*tracks, key=itemgetter(0)):
            copy.mux(packets)
            reached(time)
    return picture is not None


@contextmanager
def _opened(source: Openable) -> Iterator[InputContainer]:
    # With no protocol allowed, a playlist cannot make FFmpeg open another file or an address.
    options = {"protocol_whitelist": "none"}
    with source.open("rb") as file, av.open(file, "r", container_options=options, metadata_errors="replace") as opened:
        yield opened


def _picture_of(container: InputContainer) -> av.VideoStream | None:
    """A sound file's cover is no picture."""
    moving = (track for track in container.streams.video if not track.disposition & Disposition.attached_pic)
    return next((track for track in moving if track.codec_context), None)


def _encoded_picture(container: InputContainer, copy: OutputContainer, blanked: list[Stretch]) -> Encoded | None:
    source = _picture_of(container)
    frames = _timed(container, source) if source else iter(())
    if source is None or (first := next(frames, None)) is None:
        return None
    width, height = first[1].width * float(source.sample_aspect_ratio or 1), first[1].height
    scale = min(LONGEST_SIDE / max(width, height), 1)
    track = copy.add_stream("libx264", FRAMES_A_SECOND, X264)
    assert isinstance(track, av.VideoStream)
    track.width, track.height = (max(round(side * scale / 2), 1) * 2 for side in (width, height))
    track.pix_fmt, track.codec_context.time_base = "yuv420p", MILLISECOND
    track.set_display_rotation(first[1].rotation)
    black = av.VideoFrame.from_ndarray(np.zeros((track.height, track.width, 3), np.uint8)).reformat(format="yuv420p")

    def encode() -> Encoded:
        time, last_slot = 0.0, -1
        for time, frame in chain([first], frames):
            if (slot := int(time * FRAMES_A_SECOND + 0.25)) > last_slot and time >= 0:
                hidden = any(each.start - MARGIN_S <= time <= each.end + MARGIN_S for each in blanked)
                shown = black if hidden else frame.reformat(track.width, track.height, "yuv420p")
                shown.pts, shown.time_base, shown.pict_type = round(time / MILLISECOND), MILLISECOND, 0
                last_slot = slot
                yield time, track.encode(shown)
        yield time, track.encode(None)

    return encode()


def _timed(container: InputContainer, track: av.VideoStream) -> Iterator[tuple[float, av.VideoFrame]]:
    """Times run as the sound's do: from the file's start, and on through a clock that was restarted."""
    zero, time = (container.start_time or 0) / av.time_base, 0.0
    step = 1 / float(track.guessed_rate or FRAMES_A_SECOND)
    for frame in _decoded(container, track):
        if frame.time is not None and frame.time - zero < time - RESTART_S:
            zero = frame.time - time - step
        time = time + step if frame.time is None else frame.time - zero
        yield time, frame


def _decoded(container: InputContainer, track: av.VideoStream) -> Iterator[av.VideoFrame]:
    """As much as can be read of a damaged file."""
    with suppress(av.FFmpegError):
        for packet in container.demux(track):
            with suppress(av.FFmpegError):
                yield from track.decode(packet)


def _encoded_sound(source: Openable, copy: OutputContainer, blanked: list[Stretch]) -> Encoded | None:
    try:
        blocks = Sound(source).blocks()
    except UnreadableFileError:
        return None
    track = copy.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=48_000)

    def encode() -> Encoded:
        done = 0
        # It is raised at the end of a track that is silent or damaged, which recognition has already reported.
        with suppress(UnreadableFileError):
            for block in blocks:
                blank(block, done / SAMPLE_RATE, SAMPLE_RATE, blanked)
                frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "s16", "mono")
                frame.sample_rate, frame.pts = SAMPLE_RATE, done
                yield done / SAMPLE_RATE, track.encode(frame)
                done += len(block)
        yield done / SAMPLE_RATE, track.encode(None)

    return encode()
