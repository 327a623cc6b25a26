import subprocess
import sys
from queue import Empty, Queue
from threading import Event

import numpy as np
import pytest
import torch

from recognition.audio.decode import SAMPLE_RATE
from recognition.errors import GpuMemoryError
from recognition.gpu import Shrinking
from recognition.speech import batcher as batching
from recognition.speech.batcher import Batcher
from recognition.speech.clip import Clip
from recognition.speech.decoder import Decoder

# As CTranslate2's src/cuda/utils.h and torch's c10/cuda word them.
OUT_OF_MEMORY = [
    RuntimeError("CUDA failed with error out of memory"),
    RuntimeError("cuBLAS failed with status CUBLAS_STATUS_ALLOC_FAILED"),
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB."),
    torch.AcceleratorError("CUDA error: out of memory"),
]


class HeldDecoder:
    """Each batch runs until the test lets it end."""

    def __init__(self):
        self.started, self.unheld, self._ends = Queue(), False, []

    def input_length(self, clip):
        return 2

    def decode(self, batch):
        self._ends.append(end := Event())
        self.started.put(([clip.offset_s for clip in batch], end))
        assert self.unheld or end.wait(60)
        return [[] for _ in batch]

    def next(self):
        return self.started.get(timeout=60)

    def stays_idle(self):
        with pytest.raises(Empty):
            self.started.get(timeout=0.1)

    def let_go(self):
        self.unheld = True
        for end in self._ends:
            end.set()


@pytest.fixture
def decoder(monkeypatch):
    monkeypatch.setattr(batching, "_ROOM_OPEN_S", 600)
    yield (held := HeldDecoder())
    held.let_go()


def clips(*numbers):
    return [Clip(np.zeros(SAMPLE_RATE, np.int16), number, number, number + 1) for number in numbers]


def test_a_file_alone_has_whole_batches_and_every_worker(decoder):
    Batcher(decoder, 2).submit_recorded(clips(*range(64)))
    assert [len(decoder.next()[0]) for _ in range(2)] == [32, 32]


def test_a_room_does_not_wait_for_a_batch_under_way(decoder):
    batcher = Batcher(decoder, 1)
    batcher.submit_recorded(clips(*range(40)))
    decoder.next()
    batcher.submit_live(clips(100, 101))
    assert decoder.next()[0] == [100, 101]


def test_beside_a_room_a_file_goes_a_clip_at_a_time_between_the_rooms_clips(decoder):
    batcher = Batcher(decoder, 2)
    batcher.submit_live([])
    recorded = batcher.submit_recorded(clips(*range(9)))
    first, end_first = decoder.next()
    decoder.stays_idle()
    batcher.submit_live(clips(100))
    live, end_live = decoder.next()
    end_first.set()
    decoder.stays_idle()
    end_live.set()
    assert [first, live, decoder.next()[0]] == [[0], [100], [1]]
    decoder.let_go()
    assert [heard.result(60) for heard in recorded] == [[]] * 9


def test_batches_are_whole_again_when_the_room_has_stopped(decoder, monkeypatch):
    monkeypatch.setattr(batching, "_ROOM_OPEN_S", 0)
    batcher = Batcher(decoder, 1)
    batcher.submit_live([])
    batcher.submit_recorded(clips(*range(9)))
    assert len(decoder.next()[0]) == 9


@pytest.mark.parametrize("error", OUT_OF_MEMORY)
def test_work_shrinks_until_it_fits_and_stays_so(error):
    sizes, room = [], 3

    def work(batch):
        sizes.append(len(batch))
        if len(batch) > room:
            raise error
        return [-item for item in batch]

    shrinking = Shrinking()
    assert shrinking.run(work, range(8)) == [-item for item in range(8)]
    assert shrinking.run(work, range(4)) == [0, -1, -2, -3]
    assert sizes == [8, 4, 2, 2, 2, 2, 2, 2]
    room = 0
    with pytest.raises(GpuMemoryError, match="the GPU ran out of memory"):
        shrinking.run(work, range(4))
    assert sizes[8:] == [2, 1]


def test_another_error_is_not_taken_for_a_lack_of_memory():
    with pytest.raises(RuntimeError, match="size"):
        Shrinking().run(lambda batch: torch.ones(2) @ torch.ones(3), range(4))


def test_an_open_room_changes_no_word_of_a_file(transcriber, case, monkeypatch):
    def heard(room_is_open):
        monkeypatch.setattr(Batcher, "_room_is_open", lambda _: room_is_open)
        return list(transcriber.transcribe([case[10 * SAMPLE_RATE : 40 * SAMPLE_RATE]]))

    assert len(alone := heard(False)) > 5
    assert heard(True) == alone


def test_a_full_gpu_changes_no_word(transcriber, lines, monkeypatch):
    spoken = [Clip(line[: 2 * SAMPLE_RATE], 0, 0, 2) for line in lines[2:6]]
    whole, run, room = transcriber.hear(spoken), Decoder._run, 1

    def cramped(decoder, batch):
        if len(batch) > room:
            raise OUT_OF_MEMORY[0]
        return run(decoder, batch)

    monkeypatch.setattr(Decoder, "_run", cramped)
    monkeypatch.setattr(transcriber._batcher, "_fitting", Shrinking())
    assert transcriber.hear(spoken) == whole
    assert whole[0]
    room = 0
    with pytest.raises(GpuMemoryError):
        list(transcriber.transcribe([lines[2]]))


IMPORTS = """
import importlib, pkgutil, sys, threading
import ctranslate2, django, torch

touched = []
for owner, names in [
    (ctranslate2, ["get_cuda_device_count", "get_supported_compute_types"]),
    (ctranslate2.models, ["Whisper"]),
    (torch.cuda, ["is_available", "device_count", "_lazy_init"]),
]:
    for name in names:
        setattr(owner, name, lambda *_, name=name, **__: touched.append(name))
django.setup()
for package in ["workers", "recognition.speech", "recognition.understanding", "recognition.progress"]:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        if module.name != "recognition.speech.convert":
            importlib.import_module(module.name)
from recognition.recogniser import Recogniser
Recogniser()
sys.exit(" ".join(touched + [thread.name for thread in threading.enumerate()[1:]]) or 0)
"""


def test_importing_a_worker_touches_no_gpu_and_starts_no_thread():
    """Neither would survive the fork that follows."""
    done = subprocess.run([sys.executable, "-c", IMPORTS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_panic_reaches_its_caller_and_holds_up_nobody_else(decoder, monkeypatch):
    class Panic(BaseException):
        pass

    def panic(_):
        raise Panic

    batcher = Batcher(decoder, 1)
    with monkeypatch.context() as patch:
        patch.setattr(decoder, "decode", panic)
        assert isinstance(batcher.submit_live(clips(1))[0].exception(60), Panic)
    decoder.let_go()
    assert batcher.submit_recorded(clips(2))[0].result(60) == []
