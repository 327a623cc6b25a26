"""What every process that runs jobs does, whether a thread or Celery calls it: claim, run, keep the lease, report."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from django.db import Error, connection

from cdss.cases.background import jobs, presence
from cdss.cases.models import Job
from cdss.operations import tallies
from recognition.recogniser import Recogniser
from workers import tasks

logger = logging.getLogger(__name__)

# How many of a queue's jobs one process runs at a time. Live work never waits behind another queue's.
AT_A_TIME: dict[str, int] = dict.fromkeys(Job.Queue, 1) | {Job.Queue.LIVE: 6, Job.Queue.OUTBOUND: 2}
STOP_WITHIN_S = 2
# Live work takes seconds at most. It is counted in renewals, so that a wait for the database does not count.
HUNG_AFTER_RENEWALS = 60

_logged: set[type[Exception]] = set()


@dataclass(eq=False)
class Run:
    job: Job
    renewals: int = 0

    @property
    def hangs(self) -> bool:
        return self.job.queue == Job.Queue.LIVE and self.renewals >= HUNG_AFTER_RENEWALS


class Runner:
    def __init__(
        self, recogniser: Recogniser, queues: Sequence[str], when_hung: Callable[[], None] = lambda: None
    ) -> None:
        self.stopping = Event()
        self._recogniser, self._queues, self._when_hung = recogniser, queues, when_hung
        self._running: set[Run] = set()
        # The database went away, or the process was told to end, in the middle of these. They are to be given back.
        self._stranded: list[Job] = []
        self._keeper = Thread(target=self._keep_leases, name="leases", daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def stop(self) -> None:
        self.stopping.set()
        self._keeper.join(STOP_WITHIN_S)

    def run_due(self, queue: str) -> None:
        """Runs the queue's jobs until none is due."""
        with outlasting_faults():
            while not self.stopping.is_set() and (job := jobs.claim(queue)):
                self._running.add(run := Run(job))
                try:
                    tasks.run(job, self._recogniser)
                except (Error, SystemExit):
                    self._stranded.append(job)
                    raise
                finally:
                    self._running.remove(run)

    def _keep_leases(self) -> None:
        while not self.stopping.is_set():
            with outlasting_faults():
                self._renew()
                # With a hung job it is as good as absent, and readiness must say so.
                if not any(run.hangs for run in self._running.copy()):
                    presence.report(self._queues)
                tallies.save_if_due()
            self.stopping.wait(presence.REPORT_EVERY_S)
        self._wind_up()

    def _wind_up(self) -> None:
        """Work on a file can take hours, so it is given back with its attempts. The rest is held until it ends."""
        self._stranded += [run.job for run in self._running.copy() if run.job.queue in Job.READS_FILES]
        with outlasting_faults():
            self._renew()
            tallies.save()
            presence.leave()
        while self._running:
            time.sleep(presence.REPORT_EVERY_S)
            with outlasting_faults():
                self._renew()

    def _renew(self) -> None:
        for run in self._running.copy():
            if not run.hangs:
                jobs.renew(run.job)
                run.renewals += 1
                if run.hangs:
                    logger.error("The live job %s, of the kind %s, hangs and is given up", run.job.pk, run.job.kind)
                    self._when_hung()
        while self._stranded:
            jobs.postpone(self._stranded[0], pause_s=0)
            del self._stranded[0]


@contextmanager
def outlasting_faults() -> Iterator[None]:
    """A fault, such as a lost database, ends the block and not its thread. It is logged once while it lasts."""
    try:
        yield
        _logged.clear()
    except Exception as error:
        if type(error) not in _logged:
            logger.exception("A worker cannot %s", "use the database" if isinstance(error, Error) else "do its round")
        _logged.add(type(error))
    finally:
        # Back to the pool. SQLite has none, and opening its file again costs more than most jobs.
        if connection.vendor != "sqlite":
            connection.close()
