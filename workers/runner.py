"""What every process that runs jobs does, whether a thread or Celery calls it: claim, run, keep the lease, report."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread

from django.db import Error, connection

from cdss.cases import jobs, presence
from cdss.cases.models import Job
from cdss.operations import tallies
from recognition.recogniser import Recogniser
from workers import tasks

logger = logging.getLogger(__name__)

# How many of a queue's jobs one process runs at a time. Live work never waits behind another queue's.
AT_A_TIME: dict[str, int] = dict.fromkeys(Job.Queue, 1) | {Job.Queue.LIVE: 6, Job.Queue.OUTBOUND: 2}
STOP_WITHIN_S = 2

_database_is_away = Event()


class Runner:
    def __init__(self, recogniser: Recogniser, queues: Sequence[str]) -> None:
        self.stopping = Event()
        self._recogniser, self._queues = recogniser, queues
        self._running: dict[int, Job] = {}
        # The database went away in the middle of these, so they could not be given back.
        self._stranded: list[Job] = []
        self._keeper = Thread(target=self._keep_leases, name="leases", daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def stop(self) -> None:
        self.stopping.set()
        self._keeper.join(STOP_WITHIN_S)

    def run_due(self, queue: str) -> None:
        """Runs the queue's jobs until none is due."""
        with outlasting_the_database():
            while not self.stopping.is_set() and (job := jobs.claim(queue)):
                self._running[id(job)] = job
                try:
                    tasks.run(job, self._recogniser)
                except Error:
                    self._stranded.append(job)
                    raise
                finally:
                    del self._running[id(job)]

    def _keep_leases(self) -> None:
        while not self.stopping.is_set():
            with outlasting_the_database():
                jobs.renew(list(self._running.values()))
                while self._stranded:
                    jobs.postpone(self._stranded[0], pause_s=0)
                    del self._stranded[0]
                presence.report(self._queues)
                tallies.save_if_due()
            self.stopping.wait(presence.REPORT_EVERY_S)
        with outlasting_the_database():
            tallies.save()
            presence.leave()


@contextmanager
def outlasting_the_database() -> Iterator[None]:
    """A lost database ends the block and not the process, and is logged once for each outage."""
    try:
        yield
        _database_is_away.clear()
    except Error:
        if not _database_is_away.is_set():
            logger.exception("A worker cannot use the database")
        _database_is_away.set()
    finally:
        # Back to the pool. SQLite has none, and opening its file again costs more than most jobs.
        if connection.vendor != "sqlite":
            connection.close()
