"""All of a case's sound as one WAV file, made as it is read. Its time is the case's, and its gaps are silence."""

import struct
from collections.abc import Iterator

import numpy as np
from django.core.files.storage import default_storage

from cdss.api.ranges import CHUNK_BYTES
from cdss.cases.files import sound
from cdss.cases.files.sound import SAMPLE_BYTES, SAMPLE_RATE
from cdss.cases.models import Case, Recording
from cdss.review.media.stretches import blank, stretches_of

HEADER = struct.Struct("<4sI8sIHHIIHH4sI")


def with_sound(case: Case) -> list[Recording]:
    recordings = case.recordings.filter(length_s__gt=0).defer("state", "audible")
    return [recording for recording in recordings if default_storage.exists(sound.name_of(recording))]


class Track:
    def __init__(self, case: Case, recordings: list[Recording], length_s: float) -> None:
        self._recordings, self._stretches = recordings, stretches_of(case)
        self.size = HEADER.size + round(length_s * SAMPLE_RATE) * SAMPLE_BYTES

    def read(self, first: int, end: int) -> Iterator[bytes]:
        if first < HEADER.size:
            yield self._header()[first:end]
        for start in range(max(first - HEADER.size, 0), end - HEADER.size, CHUNK_BYTES):
            count = min(CHUNK_BYTES, end - HEADER.size - start)
            # A range may begin or end in the middle of a sample.
            sample, within = divmod(start, SAMPLE_BYTES)
            yield self._mixed(sample, sample + count // SAMPLE_BYTES + 1)[within : within + count]

    def _header(self) -> bytes:
        layout = 16, 1, 1, SAMPLE_RATE, SAMPLE_RATE * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES
        return HEADER.pack(b"RIFF", self.size - 8, b"WAVEfmt ", *layout, b"data", self.size - HEADER.size)

    def _mixed(self, first: int, last: int) -> bytes:
        mixed = np.zeros(last - first, np.int32)
        for recording in self._recordings:
            offset = round(recording.start_s * SAMPLE_RATE)
            begin, stop = max(first, offset), min(last, offset + round(recording.length_s * SAMPLE_RATE))
            samples = sound.read(recording, begin - offset, stop - offset)
            mixed[begin - first :][: len(samples)] += samples
        blank(mixed, first / SAMPLE_RATE, SAMPLE_RATE, self._stretches)
        return mixed.clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()
