"""A recording's sound on disk: 16-bit mono samples, so that any moment can be read without decoding.

Each tenth of a second is encrypted by itself. That is a microphone's chunk, so appending never touches sound that was
acknowledged, and what a crash cuts short is simply written again.
"""

import io
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from cdss.cases.files.encryption import Blocks, sync
from cdss.cases.files.storage import NewFile, case_file, on_disk
from cdss.cases.models import Recording
from recognition.audio.decode import SAMPLE_RATE

__all__ = ["SAMPLE_BYTES", "SAMPLE_RATE", "as_wav", "between", "name_of", "read", "silence", "write"]

SAMPLE_BYTES = 2
BLOCK_SAMPLES = SAMPLE_RATE // 10
BLOCK_BYTES = BLOCK_SAMPLES * SAMPLE_BYTES


def name_of(recording: Recording) -> str:
    return case_file(recording.case_id, f"{recording.pk}.pcm")


def write(recording: Recording, first: int, samples: NDArray[np.int16]) -> None:
    """The samples are on disk when this returns. Writing past the end leaves silence between."""
    if not on_disk(name_of(recording)).exists():
        NewFile(name_of(recording), block_bytes=BLOCK_BYTES).close()
    last = first + len(samples)
    start, end = first - first % BLOCK_SAMPLES, last + -last % BLOCK_SAMPLES
    whole = np.zeros(end - start, "<i2")
    before, after = read(recording, start, first), read(recording, last, end)
    whole[: len(before)] = before
    whole[first - start : last - start + len(after)] = np.concatenate([samples, after])
    with _changing(recording) as blocks:
        for number, block in enumerate(whole.reshape(-1, BLOCK_SAMPLES), start // BLOCK_SAMPLES):
            blocks.write(number, block.tobytes())


def silence(recording: Recording, start_s: float, end_s: float) -> None:
    """Overwrites the sound between two times of the case, widened to whole blocks."""
    if not on_disk(name_of(recording)).exists():
        return
    first, last = (max(time - recording.start_s, 0) * SAMPLE_RATE / BLOCK_SAMPLES for time in (start_s, end_s))
    with _changing(recording) as blocks:
        for number in range(floor(first), ceil(min(last, blocks.size() / BLOCK_BYTES))):
            blocks.write(number, bytes(BLOCK_BYTES))


def read(recording: Recording, first: int, last: int) -> NDArray[np.int16]:
    """As much of it as there is, which is nothing once it has been deleted."""
    path = on_disk(name_of(recording))
    if last <= first or not path.exists():
        return np.zeros(0, np.int16)
    with path.open("rb") as file:
        blocks = Blocks.open(file)
        # A last block that is not whole is being written, or its writer was killed.
        numbers = range(first // BLOCK_SAMPLES, min(ceil(last / BLOCK_SAMPLES), blocks.size() // BLOCK_BYTES))
        content = bytearray().join(blocks.read(number, sparse=True) for number in numbers)
    return np.frombuffer(content, "<i2")[first % BLOCK_SAMPLES :][: last - first]


def between(recording: Recording, start_s: float, end_s: float) -> NDArray[np.int16]:
    """The sound between two times of the case."""
    first, last = (round(max(time - recording.start_s, 0) * SAMPLE_RATE) for time in (start_s, end_s))
    return read(recording, first, last)


def as_wav(recording: Recording, start_s: float, end_s: float) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(SAMPLE_BYTES)
        file.setframerate(SAMPLE_RATE)
        file.writeframes(between(recording, start_s, end_s).tobytes())
    return content.getvalue()


@contextmanager
def _changing(recording: Recording) -> Iterator[Blocks]:
    with on_disk(name_of(recording)).open("r+b") as file:
        blocks = Blocks.open(file)
        blocks.drop_torn_end()
        yield blocks
        sync(file)
