"""Any video file as one picture a second, in flat memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from math import ceil, floor, inf
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from recognition.audio import limits
from recognition.audio.container import open_media
from recognition.audio.resampling import RESTART_S
from recognition.audio.tracks import origin_s
from recognition.audio.truncation import ends_early, lacks_bytes
from recognition.errors import OverLimitError, UnreadableFileError
from recognition.files import Openable
from recognition.video.pictures import Picture, picture_of

# Timestamps are rounded, so a frame this much after a second is that second's.
_ROUNDING_S = 0.002
# At a lower frame rate, a run of frames that no other depends on may last for seconds.
_SPARE_FRAMES_RATE = 20
# FFmpeg also reads photographs and plain text as video.
_STILLS = ("_pipe", "image2", "tty")


def has_picture(source: Openable) -> bool:
    """Raises OverLimitError if the picture is too large."""
    try:
        with open_picture(source):
            return True
    except OverLimitError:
        raise
    except UnreadableFileError:
        return False


class Video:
    """The picture of one file. Opening it, or reading it to the end, may raise UnreadableFileError."""

    def __init__(self, source: Openable) -> None:
        self._source, self._reached_s = source, 0.0
        self.cut_short: str | None = None
        self.frames_decoded = 0

    def length_s(self) -> float:
        """By its packets, with nothing decoded. Afterwards `cut_short` says whether some of it was missing."""
        with open_picture(self._source) as (container, track):
            frames = sum(1 for _ in self._timed_packets(container, track))
            # Another track may outlast the picture.
            is_alone = not container.streams.audio
            if lacks_bytes(self._source) or (is_alone and ends_early(container, self._reached_s + origin_s(container))):
                self.cut_short = f"the file is cut short: its picture breaks off after {self._reached_s:.1f} s"
        if not self._reached_s:
            raise UnreadableFileError("the picture is empty, or too damaged to read")
        # Some formats of photograph are a video's container with one frame in it.
        if frames == 1 and is_alone and not self.cut_short:
            raise UnreadableFileError("the file is a single picture, not a recording")
        return self._reached_s

    def frames(self) -> Iterator[av.VideoFrame]:
        """Every frame, in full quality, with its `time` from the start of the file."""
        with open_picture(self._source) as (container, track):
            yield from self._frames(track, self._timed_packets(container, track))

    def pictures(self) -> Iterator[Picture | None]:
        """What was showing at second 0, 1, 2 and so on: never a later frame."""
        second, showing = 0, None
        with open_picture(self._source) as (container, track):
            # Frames that no other depends on are left out, and the smoothing of blocks, which a small picture hides.
            track.codec_context.skip_frame = "NONREF" if (track.guessed_rate or 0) >= _SPARE_FRAMES_RATE else "DEFAULT"
            track.codec_context.options = {"skip_loop_filter": "all"}
            for frame in self._frames(track, _needed(self._timed_packets(container, track))):
                while second < (frame.time or 0) - _ROUNDING_S:
                    yield picture_of(showing) if showing else None
                    second += 1
                showing = frame
        while second < self._reached_s:
            yield picture_of(showing) if showing else None
            second += 1

    def _timed_packets(self, container: InputContainer, track: av.VideoStream) -> Iterator["av.Packet[Any]"]:
        """Their times count from the start of the file, and go on through a restart of its clock."""
        assert track.time_base
        self._reached_s, shift = 0.0, -round(origin_s(container) / track.time_base)
        usual, decoded_at = round(1 / (track.guessed_rate or 25) / track.time_base), -inf
        with suppress(av.FFmpegError):
            for packet in (packet for packet in container.demux(track) if packet.size):
                stamp = packet.dts if packet.pts is None else packet.pts
                # By the order of decoding, since the times of showing go back and forth.
                restarted = packet.dts is not None and (decoded_at - packet.dts) * track.time_base > RESTART_S
                decoded_at = decoded_at if packet.dts is None else packet.dts
                if stamp is None or restarted:
                    shift = round(self._reached_s / track.time_base) - (stamp or 0)
                packet.pts = (stamp or 0) + shift
                end_s = float((packet.pts + (packet.duration or usual)) * track.time_base)
                limits.check_length(end_s)
                self._reached_s = max(self._reached_s, end_s)
                yield packet

    def _frames(self, track: av.VideoStream, packets: Iterable["av.Packet[Any]"]) -> Iterator[av.VideoFrame]:
        track.codec_context.options = {**track.codec_context.options, "max_pixels": str(limits.MOST_PIXELS)}
        track.codec_context.thread_count = 1
        for packet in chain(packets, [None]):
            with suppress(av.FFmpegError):
                for frame in track.decode(packet):
                    frame.time_base = track.time_base
                    self.frames_decoded += 1
                    yield frame


def _needed(packets: Iterable["av.Packet[Any]"]) -> Iterator["av.Packet[Any]"]:
    """A key frame serves the second that follows it. Only a second with none needs the frames that lead up to it."""
    served, waiting = set[int](), list["av.Packet[Any]"]()
    for packet in packets:
        time = float((packet.pts or 0) * packet.time_base)
        if packet.is_keyframe:
            waiting.clear()
        waiting.append(packet)
        serves = ceil(time - _ROUNDING_S) if packet.is_keyframe else floor(time + _ROUNDING_S)
        if serves not in served:
            served.add(serves)
            yield from waiting
            waiting.clear()


@contextmanager
def open_picture(source: Openable) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    with open_media(source) as media:
        moving = [t for t in media.streams.video if t.codec_context and not t.disposition & Disposition.attached_pic]
        if not moving or media.format.name.endswith(_STILLS):
            raise UnreadableFileError("the file has no picture")
        track = max(moving, key=lambda track: track.width * track.height)
        limits.check_picture(track.width, track.height)
        yield media, track
