"""Runs jobs on threads of the server's own process."""

import logging
from threading import Event, Thread
from typing import Any, Self

from django.db import DatabaseError, connection

from cdss.cases import jobs
from cdss.cases.models import Job
from cdss.cases.signals import job_requested
from recognition.recogniser import Recogniser
from workers import tasks

logger = logging.getLogger(__name__)

# Each queue has threads of its own, so that live work never waits behind an upload.
THREADS = dict.fromkeys(Job.Queue, 1) | {Job.Queue.LIVE: 3, Job.Queue.OUTBOUND: 2}
# Retries, lapsed leases and other processes' requests send no wake-up call.
POLL_S = 0.5
STOP_WITHIN_S = 2


class ThreadRunner:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._stopping = Event()
        self._wakes: dict[str, Event] = {queue: Event() for queue in THREADS}
        self._running: dict[int, Job] = {}
        queues = [queue for queue, count in THREADS.items() for _ in range(count)]
        # Daemons, since a long upload need not hold up a shutdown: its lease lapses and it is taken up again.
        self._threads = [Thread(target=self._work, args=[queue], name=queue, daemon=True) for queue in queues]
        self._threads.append(Thread(target=self._renew_leases, name="leases", daemon=True))

    def __enter__(self) -> Self:
        tasks.prepare()
        job_requested.connect(self._wake)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        job_requested.disconnect(self._wake)
        self._stopping.set()
        for wake in self._wakes.values():
            wake.set()
        for thread in self._threads:
            thread.join(STOP_WITHIN_S)

    def _wake(self, queue: str, **_: Any) -> None:
        self._wakes[queue].set()

    def _work(self, queue: str) -> None:
        while not self._stopping.is_set():
            self._wakes[queue].clear()
            if not self._run_next(queue) and not self._stopping.is_set():
                self._wakes[queue].wait(POLL_S)
        connection.close()

    def _run_next(self, queue: str) -> bool:
        try:
            if (job := jobs.claim(queue)) is None:
                return False
            self._running[id(job)] = job
            try:
                tasks.run(job, self._recogniser)
            finally:
                del self._running[id(job)]
        except DatabaseError:
            _lost_database()
            return False
        return True

    def _renew_leases(self) -> None:
        while not self._stopping.wait(jobs.LEASE.total_seconds() / 4):
            try:
                jobs.renew(list(self._running.values()))
            except DatabaseError:
                _lost_database()
        connection.close()


def _lost_database() -> None:
    logger.exception("A worker cannot reach the database")
    connection.close()
