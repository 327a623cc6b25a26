"""Any audio or video file as a stream of mono samples."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from recognition.audio.mixing import Mixer
from recognition.audio.truncation import LastFrame, ends_early, lacks_bytes
from recognition.errors import NoSoundError, UnreadableFileError
from recognition.files import Openable

SAMPLE_RATE = 16000
LONGEST_HOURS = 12

_SILENT_PEAK = 1e-4  # -80 dB of full scale: dither and no more.
_GAP_S = 0.1  # Timestamps jitter by less than this.
_HARMLESS_BAD_PACKETS = 4  # Tags inside an MP3 look like a bad packet or two.
_TOO_LONG = f"the recording is longer than the limit of {LONGEST_HOURS} hours"


class Sound:
    """The sound track of one file. Opening it, or reading it to the end, may raise UnreadableFileError."""

    def __init__(self, path: Openable) -> None:
        self._path = path
        self.cut_short: str | None = None
        with _open(path) as container:
            self.duration_s = container.duration / av.time_base if container.duration else None
            # `ends_early` is true of a length that the file states, and never of one that was guessed.
            if (self.duration_s or 0) > LONGEST_HOURS * 3600 and ends_early(container, LONGEST_HOURS * 3600):
                raise UnreadableFileError(_TOO_LONG)

    def blocks(self) -> Iterator[NDArray[np.int16]]:
        """Blocks of up to a second. Afterwards `cut_short` says whether some of the recording was missing."""
        mixer = Mixer()
        samples = 0
        with _open(self._path) as container:
            track = _Track(container)
            for block in track.blocks():
                samples += len(block)
                if samples > LONGEST_HOURS * 3600 * SAMPLE_RATE:
                    raise UnreadableFileError(_TOO_LONG)
                yield mixer.mix(block)
            cut = track.broke_off or ends_early(container, track.reached_s) or lacks_bytes(self._path)
        damaged = track.bad_packets > _HARMLESS_BAD_PACKETS
        if mixer.peak < _SILENT_PEAK:
            if cut or damaged:
                raise UnreadableFileError("the file is cut short or damaged, and no sound could be read")
            raise NoSoundError("the recording is silent" if samples else "the sound track is empty")
        if cut:
            self.cut_short = f"the file is cut short: its sound breaks off after {samples / SAMPLE_RATE:.1f} s"
        elif damaged:
            self.cut_short = "the file is damaged: parts of its sound could not be read"


@contextmanager
def _open(path: Openable) -> Iterator[InputContainer]:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise UnreadableFileError("the file is empty")
            file.seek(0)
            # With no protocol allowed, a playlist cannot make FFmpeg open another file or an address.
            options = {"protocol_whitelist": "none"}
            with av.open(file, "r", container_options=options, metadata_errors="replace") as container:
                if not container.streams.audio:
                    raise NoSoundError("the file has no sound track")
                yield container
    except av.FFmpegError as error:
        if lacks_bytes(path):
            raise UnreadableFileError("the file is cut short, and no sound could be read") from error
        raise UnreadableFileError("the file is not audio or video, or is too damaged to read") from error
    except OSError as error:
        raise UnreadableFileError(f"the file cannot be read: {error.strerror}") from error


class _Track:
    """One pass over a file's main sound track, at SAMPLE_RATE and true to its timestamps."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._filled = 0
        self.reached_s = 0.0
        self.bad_packets = 0
        self.broke_off = False

    def blocks(self) -> Iterator[NDArray[np.float32]]:
        # A resampler serves one unbroken run of one format.
        for (gaps_s, _), run in groupby(self._placed_frames(), lambda placed: (placed[0], _format(placed[1]))):
            yield from self._silence_up_to(gaps_s)
            resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
            for _, frame in run:
                frame.pts = None
                yield from map(_to_array, resampler.resample(frame))
            yield from map(_to_array, resampler.resample(None))

    def _silence_up_to(self, gaps_s: float) -> Iterator[NDArray[np.float32]]:
        if gaps_s > LONGEST_HOURS * 3600:
            raise UnreadableFileError(_TOO_LONG)
        while (missing := min(round(gaps_s * SAMPLE_RATE) - self._filled, SAMPLE_RATE)) > 0:
            self._filled += missing
            yield np.zeros((missing, 1), np.float32)

    def _placed_frames(self) -> Iterator[tuple[float, av.AudioFrame]]:
        """Each frame, with the total length of the gaps before it."""
        expected_s = (self._container.start_time or 0) / av.time_base
        gaps_s = 0.0
        for frame in self._frames():
            if frame.time is not None and abs(frame.time - expected_s) > _GAP_S:
                # A clock that jumps back has been restarted, as in two recordings joined together.
                gaps_s += max(frame.time - expected_s, 0)
                expected_s = frame.time
            expected_s += frame.samples / frame.sample_rate
            yield gaps_s, frame

    def _frames(self) -> Iterator[av.AudioFrame]:
        stream = self._container.streams.best("audio")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
            raise UnreadableFileError("the sound track is in a format that cannot be decoded")
        last_frame = LastFrame(self._container)
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self.reached_s = max(self.reached_s, end_s)
                if packet.stream.index == stream.index:
                    last_frame.see(bytes(packet))
                    yield from self._decode(stream, packet)
            self.broke_off = last_frame.partial
        except av.FFmpegError:
            self.broke_off = True

    def _decode(self, stream: av.AudioStream, packet: "av.Packet[Any]") -> list[av.AudioFrame]:
        try:
            return stream.decode(packet)
        except av.FFmpegError:
            self.bad_packets += 1
            return []


def _format(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _to_array(frame: av.AudioFrame) -> NDArray[np.float32]:
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
