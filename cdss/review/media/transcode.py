"""Writes a recording anew as H.264 and AAC in MP4, which every browser plays, with some stretches left blank."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from heapq import merge
from itertools import chain
from operator import itemgetter
from typing import IO, Any, NamedTuple

import av
import numpy as np
from av.container import OutputContainer

from cdss.review.media.stretches import Stretch, blank
from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.audio.truncation import lacks_bytes
from recognition.errors import UnreadableFileError
from recognition.files import Openable
from recognition.video.decode import Video, open_picture

LONGEST_SIDE = 1280
FRAMES_A_SECOND = 15
MILLISECOND = Fraction(1, 1000)
# A frame is exposed for some time around its timestamp.
MARGIN_S = 0.1
X264 = {"preset": "veryfast", "crf": "26", "g": str(2 * FRAMES_A_SECOND), "bf": "0", "threads": "1"}

# A time in the recording, and the packets that were ready then.
Encoded = Iterator[tuple[float, list[Any]]]


class Contents(NamedTuple):
    has_picture: bool
    plays_everywhere: bool
    length_s: float | None


def contents_of(source: Openable) -> Contents:
    with suppress(UnreadableFileError), open_picture(source) as (container, picture):
        plays = (
            "mp4" in container.format.name
            and len(container.streams.video) == 1
            and picture.codec_context.name == "h264"
            and picture.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
            and all(track.codec_context and track.codec_context.name == "aac" for track in container.streams.audio)
            and not lacks_bytes(source)
            and abs(container.start_time or 0) < MARGIN_S * av.time_base
        )
        return Contents(True, plays, container.duration / av.time_base if container.duration else None)
    return Contents(False, False, Sound(source).duration_s)


def write_copy(source: Openable, target: IO[bytes], blanked: list[Stretch], reached: Callable[[float], None]) -> bool:
    """Returns whether the copy has a picture. Nothing else is carried over: no tags, subtitles or other tracks."""
    with av.open(target, "w", format="mp4") as copy:
        picture = _encoded_picture(source, copy, blanked)
        if not (tracks := [track for track in (picture, _encoded_sound(source, copy, blanked)) if track]):
            raise UnreadableFileError("neither its picture nor its sound can be read")
        for time, packets in merge(*tracks, key=itemgetter(0)):
            copy.mux(packets)
            reached(time)
    return picture is not None


def _encoded_picture(source: Openable, copy: OutputContainer, blanked: list[Stretch]) -> Encoded | None:
    frames = Video(source).frames()
    try:
        with open_picture(source) as (_, original):
            pixel_shape = float(original.sample_aspect_ratio or 1)
        first = next(frames)
    except (UnreadableFileError, StopIteration):
        return None
    width, height = first.width * pixel_shape, first.height
    scale = min(LONGEST_SIDE / max(width, height), 1)
    track = copy.add_stream("libx264", FRAMES_A_SECOND, X264)
    assert isinstance(track, av.VideoStream)
    track.width, track.height = (max(round(side * scale / 2), 1) * 2 for side in (width, height))
    track.pix_fmt, track.codec_context.time_base = "yuv420p", MILLISECOND
    track.set_display_rotation(first.rotation)
    black = av.VideoFrame.from_ndarray(np.zeros((track.height, track.width, 3), np.uint8)).reformat(format="yuv420p")

    def encode() -> Encoded:
        time, last_slot = 0.0, -1
        for frame in chain([first], frames):
            time = max(frame.time or 0, 0)
            if (slot := int(time * FRAMES_A_SECOND + 0.25)) > last_slot:
                hidden = any(each.start - MARGIN_S <= time <= each.end + MARGIN_S for each in blanked)
                shown = black if hidden else frame.reformat(track.width, track.height, "yuv420p")
                shown.pts, shown.time_base, shown.pict_type = round(time / MILLISECOND), MILLISECOND, 0
                last_slot = slot
                yield time, track.encode(shown)
        yield time, track.encode(None)

    return encode()


def _encoded_sound(source: Openable, copy: OutputContainer, blanked: list[Stretch]) -> Encoded | None:
    try:
        blocks = Sound(source).blocks()
        first = next(blocks)
    except UnreadableFileError:
        return None
    track = copy.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=48_000)

    def encode() -> Encoded:
        done = 0
        # What goes wrong further on, recognition has already reported.
        with suppress(UnreadableFileError):
            for block in chain([first], blocks):
                blank(block, done / SAMPLE_RATE, SAMPLE_RATE, blanked)
                frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "s16", "mono")
                frame.sample_rate, frame.pts = SAMPLE_RATE, done
                yield done / SAMPLE_RATE, track.encode(frame)
                done += len(block)
        yield done / SAMPLE_RATE, track.encode(None)

    return encode()
