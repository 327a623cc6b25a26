"""Runs jobs on threads of the server's own process."""

from threading import Event, Thread
from typing import Any, Self

from cdss.cases.background import jobs, presence
from cdss.cases.signals import job_requested
from recognition.recogniser import Recogniser
from workers import tasks
from workers.runner import AT_A_TIME, STOP_WITHIN_S, Runner, outlasting_faults


class ThreadRunner:
    def __init__(self, recogniser: Recogniser) -> None:
        self._runner = Runner(recogniser, [*AT_A_TIME, presence.BEAT])
        self._wakes = {queue: Event() for queue in AT_A_TIME}
        queues = [queue for queue, count in AT_A_TIME.items() for _ in range(count)]
        # Daemons, since a long upload need not hold up a shutdown: its lease lapses and it is taken up again.
        self._threads = [Thread(target=self._work, args=[queue], name=queue, daemon=True) for queue in queues]
        self._threads.append(Thread(target=self._beat, name=presence.BEAT, daemon=True))

    def __enter__(self) -> Self:
        tasks.prepare()
        job_requested.connect(self._wake)
        self._runner.start()
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        job_requested.disconnect(self._wake)
        self._runner.stop()
        for queue in self._wakes:
            self._wake(queue)
        for thread in self._threads:
            thread.join(STOP_WITHIN_S)

    def _wake(self, queue: str, **_: Any) -> None:
        self._wakes[queue].set()

    def _work(self, queue: str) -> None:
        while not self._runner.stopping.is_set():
            self._wakes[queue].wait()
            if not self._runner.stopping.is_set():
                self._wakes[queue].clear()
            self._runner.run_due(queue)

    def _beat(self) -> None:
        while not self._runner.stopping.wait(jobs.LOOK_EVERY_S):
            with outlasting_faults():
                for queue in jobs.due_queues():
                    self._wake(queue)
