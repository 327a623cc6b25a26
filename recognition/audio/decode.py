"""Any audio or video file as a stream of mono samples."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress

import av
import numpy as np
from numpy.typing import NDArray

from recognition.audio import limits
from recognition.audio.container import open_media
from recognition.audio.mixing import Mixer
from recognition.audio.resampling import SAMPLE_RATE, Block, resampled, side_by_side
from recognition.audio.salvage import Salvage, find_salvage
from recognition.audio.tracks import Track, check_packets, choices_of, origin_s
from recognition.audio.truncation import ends_early, is_unclosed_wav, lacks_bytes, states_its_length, unindexed_media
from recognition.errors import NoSoundError, OverLimitError, UnreadableFileError
from recognition.files import Openable

__all__ = ["SAMPLE_RATE", "Sound"]

_SILENT_PEAK = 1e-4  # -80 dB of full scale: dither and no more.
_HARMLESS_BAD_PACKETS = 4  # Tags inside an MP3 look like a bad packet or two.
_NO_INDEX = "the file is cut short before its index was written"


class Sound:
    """The sound of one file. Opening it, or reading it to the end, may raise UnreadableFileError."""

    def __init__(self, path: Openable) -> None:
        self._path = path
        self.cut_short: str | None = None
        self.duration_s: float | None = None
        self._salvage: Salvage | None = None
        self._cut = self._damaged = self._unclosed = False
        try:
            self._read_header()
        except OverLimitError:
            raise
        except UnreadableFileError:
            if not self._find_salvage():
                raise

    def blocks(self) -> Iterator[NDArray[np.int16]]:
        """Blocks of up to a second. Afterwards `cut_short` says whether some of the recording was missing."""
        mixer, samples = Mixer(), 0
        for block in self._salvaged(self._salvage) if self._salvage else self._read(self._first_with_sound()):
            samples += len(block)
            yield mixer.mix(block)
        length = f"{samples / SAMPLE_RATE:.1f} s"
        if self._salvage:
            self.cut_short = (
                f"{_NO_INDEX}: {length} of sound was recovered, but no picture. "
                "Its sample rate had to be guessed, so times may be up to 9 % out"
            )
        elif self._unclosed:
            self.cut_short = f"the file may be cut short, as its header was never finished: it holds {length} of sound"
        elif self._cut:
            self.cut_short = f"the file is cut short: its sound breaks off after {length}"
        elif self._damaged:
            self.cut_short = "the file is damaged: parts of its sound could not be read"

    def _read_header(self) -> None:
        with open_media(self._path) as container, self._path.open("rb") as file:
            self._unclosed = is_unclosed_wav(file)
            self._choices = choices_of(container)
            self.duration_s = container.duration / av.time_base if container.duration else None
            if self.duration_s and states_its_length(container):
                # Some formats state the time of the end, on a clock that may have run for days.
                limits.check_length(self.duration_s - origin_s(container))

    def _find_salvage(self) -> bool:
        with suppress(OSError), self._path.open("rb") as file:
            if (start := unindexed_media(file)) is not None:
                self._salvage = find_salvage(file, start)
                if not self._salvage:
                    raise UnreadableFileError(f"{_NO_INDEX}. Only AAC sound can be recovered then, and none was found")
        return self._salvage is not None

    def _salvaged(self, salvage: Salvage) -> Iterator[Block]:
        with self._path.open("rb") as file:
            yield from resampled(salvage.frames(file), 0)

    def _first_with_sound(self) -> list[int]:
        """Reads no further than the first sound. So hours of silence are refused before anything listens to them."""
        samples = 0
        for indices in self._choices:
            with open_media(self._path) as container:
                check_packets(container, indices[0])
            for block in self._read(indices):
                samples += len(block)
                if (np.isfinite(block) & (np.abs(block) >= _SILENT_PEAK)).any():
                    return indices
        if self._cut or self._damaged:
            raise UnreadableFileError("the file is cut short or damaged, and no sound could be read")
        raise NoSoundError("the recording is silent" if samples else "the sound track is empty")

    def _read(self, indices: list[int]) -> Iterator[Block]:
        with ExitStack() as stack:
            containers = [stack.enter_context(open_media(self._path)) for _ in indices]
            tracks = list(map(Track, containers, indices))
            yield from side_by_side([resampled(track.frames(), origin_s(containers[0])) for track in tracks])
            self._cut = (
                any(track.broke_off for track in tracks)
                or ends_early(containers[0], tracks[0].reached_s)
                or lacks_bytes(self._path)
            )
            self._damaged = any(track.bad_packets > _HARMLESS_BAD_PACKETS or track.holes.found for track in tracks)
