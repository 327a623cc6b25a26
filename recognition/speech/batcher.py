"""Runs waiting clips together, whichever room or file they came from. Rooms go before files."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf
from threading import Condition
from time import monotonic

from cdss.protocol.facts import Word
from recognition.gpu import Shrinking
from recognition.speech.clip import Clip
from recognition.speech.decoder import Decoder

_BATCH_S = 64
_FEWEST_CLIPS = 8
# A room that has brought no sound for this long has stopped.
_ROOM_OPEN_S = 5

Heard = Future[list[Word]]
_Jobs = list[tuple[Clip, Heard]]


class _Lane:
    def __init__(self, name: str, workers: int) -> None:
        self.workers = ThreadPoolExecutor(workers, name)
        self.waiting: _Jobs = []
        self.running = 0

    def remove(self, futures: set[Heard]) -> None:
        self.waiting = [job for job in self.waiting if job[1] not in futures]


class Batcher:
    """Nothing waits for a batch to fill: a free worker takes the oldest clip, and others of the same input length.

    Rooms have workers of their own, so they never queue. But a batch cannot be stopped once it runs, and it would take
    their cores. So while a room is open, files go a clip at a time, on one worker less, between the rooms' clips.
    """

    def __init__(self, decoder: Decoder, workers: int) -> None:
        self._decoder, self._fitting = decoder, Shrinking()
        self._live, self._recorded = _Lane("whisper-live", workers), _Lane("whisper-recorded", workers)
        self._workers_beside_rooms = max(workers - 1, 1)
        self._room_open_until = -inf
        self._changed = Condition()

    def submit_live(self, clips: Sequence[Clip]) -> list[Heard]:
        """A silent room gives no clips, which still shows that it is open."""
        self._room_open_until = monotonic() + _ROOM_OPEN_S
        return self._submit(self._live, clips)

    def submit_recorded(self, clips: Sequence[Clip]) -> list[Heard]:
        return self._submit(self._recorded, clips)

    def withdraw_recorded(self, futures: Iterable[Heard]) -> None:
        with self._changed:
            self._recorded.remove(set(futures))

    def _submit(self, lane: _Lane, clips: Sequence[Clip]) -> list[Heard]:
        futures = [Heard() for _ in clips]
        with self._changed:
            lane.waiting += zip(clips, futures, strict=True)
        for _ in clips:
            lane.workers.submit(self._run_batch, lane)
        return futures

    def _run_batch(self, lane: _Lane) -> None:
        with self._changed:
            self._changed.wait_for(lambda: lane is self._live or self._has_time_for_files())
            if not lane.waiting:
                return
            batch = self._take_batch(lane)
            lane.running += 1
        try:
            heard = self._fitting.run(self._decoder.decode, [clip for clip, _ in batch])
            for words, (_, future) in zip(heard, batch, strict=True):
                future.set_result(words)
        except BaseException as error:  # Even a panic in Rust is raised again in each caller, who would wait for ever.
            for _, future in batch:
                future.set_exception(error)
        with self._changed:
            lane.running -= 1
            self._changed.notify_all()

    def _has_time_for_files(self) -> bool:
        if self._live.waiting or self._live.running:
            return False
        return not self._room_is_open() or self._recorded.running < self._workers_beside_rooms

    def _room_is_open(self) -> bool:
        return monotonic() < self._room_open_until

    def _take_batch(self, lane: _Lane) -> _Jobs:
        length = self._decoder.input_length(lane.waiting[0][0])
        most = 1 if lane is self._recorded and self._room_is_open() else max(_BATCH_S // length, _FEWEST_CLIPS)
        batch = [job for job in lane.waiting if self._decoder.input_length(job[0]) == length][:most]
        lane.remove({future for _, future in batch})
        return batch
