"""Which of a file's sound tracks to hear, and their frames."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from recognition.audio import limits
from recognition.audio.holes import Holes
from recognition.audio.truncation import LastFrame
from recognition.errors import NoSoundError, UnreadableFileError

_LONGEST_AMR_PAUSE = 7  # Bytes. A telephone sends no sound in a pause, and FFmpeg takes that for an error.


def choices_of(container: InputContainer) -> list[list[int]]:
    """Sets of tracks by their index, the likeliest first."""
    if not container.streams.audio:
        raise NoSoundError("the file has no sound track")
    limits.check_tracks(len(container.streams.audio))
    main = container.streams.best("audio")
    tracks = [track for track in container.streams.audio if track.codec_context and track.sample_rate]
    if not tracks:
        raise UnreadableFileError("the sound track is in a format that cannot be decoded")
    # A camera or a field recorder gives each microphone an uncompressed track. Other tracks are versions of one sound.
    if all(track.codec_context.name.startswith("pcm_") for track in tracks):
        limits.check_sound(sum(track.channels for track in tracks), max(track.sample_rate for track in tracks))
        return [[track.index for track in tracks]]
    tracks.sort(key=lambda track: track is not main)
    limits.check_sound(tracks[0].channels, tracks[0].sample_rate)
    return [[track.index] for track in tracks]


def origin_s(container: InputContainer) -> float:
    """Where the file's own clock starts."""
    return (container.start_time or 0) / av.time_base


def check_packets(container: InputContainer, index: int) -> None:
    """Finds a recording that is too long by its timestamps, far sooner than decoding would."""
    track = container.streams[index]
    assert isinstance(track, av.AudioStream)
    channels, rate = track.channels, track.sample_rate
    expected_s, sound_s, gaps_s = origin_s(container), 0.0, 0.0
    with suppress(av.FFmpegError):
        for count, packet in enumerate(container.demux(track)):
            if packet.pts is None or not packet.time_base:
                continue
            tick_s = float(packet.time_base)
            start_s, length_s = packet.pts * tick_s, (packet.duration or 0) * tick_s
            # Some formats give no durations, and then a short step is sound.
            step_s = max(start_s - expected_s, 0)
            gap_s = step_s if step_s > 1 else 0
            expected_s, sound_s, gaps_s = start_s + length_s, sound_s + length_s + step_s - gap_s, gaps_s + gap_s
            if count % 1000 == 0:
                limits.check_sound(channels, rate, sound_s + gaps_s)
    limits.check_sound(channels, rate, sound_s + gaps_s)
    limits.check_gaps(gaps_s)


class Track:
    """One pass over one track. Afterwards it knows what was wrong on the way."""

    def __init__(self, container: InputContainer, index: int) -> None:
        stream = container.streams[index]
        assert isinstance(stream, av.AudioStream)
        self._container, self._stream = container, stream
        self.reached_s = 0.0
        self.bad_packets = 0
        self.broke_off = False
        self.holes = Holes(container)

    def frames(self) -> Iterator[av.AudioFrame]:
        last_frame = LastFrame(self._container)
        try:
            for packet in self._container.demux():
                self.holes.see(packet)
                if packet.pts is not None and packet.time_base:
                    end_s = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                    self.reached_s = max(self.reached_s, end_s)
                if packet.stream.index == self._stream.index:
                    last_frame.see(bytes(packet))
                    self.holes.hear(packet)
                    yield from self._decode(packet)
            self.broke_off = last_frame.partial
        except av.FFmpegError:
            self.broke_off = True

    def _decode(self, packet: "av.Packet[Any]") -> list[av.AudioFrame]:
        if 0 < packet.size <= _LONGEST_AMR_PAUSE and self._stream.codec_context.name.startswith("amr"):
            pause = av.AudioFrame.from_ndarray(np.zeros((1, self._stream.rate // 50), np.float32), "fltp", "mono")
            pause.sample_rate = self._stream.rate
            return [pause]
        try:
            return self._stream.decode(packet)
        except av.FFmpegError:
            self.bad_packets += 1
            return []
