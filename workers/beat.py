"""Celery's beat. Its schedule is the job table, where timed alerts, retries, lapsed leases and retention fall due."""

import signal
import time
from contextlib import suppress
from typing import Any

from celery.beat import Scheduler, Service

from cdss.cases.background import broker, jobs, presence
from workers import tasks
from workers.runner import outlasting_faults


class DueJobs(Scheduler):
    _reported_at = 0.0

    def setup_schedule(self) -> None:
        tasks.prepare()

    def tick(self, *_: Any, **__: Any) -> float:
        with outlasting_faults():
            for queue in jobs.due_queues():
                broker.wake(queue)
            if time.monotonic() - self._reported_at >= presence.REPORT_EVERY_S:
                presence.report([presence.BEAT])
                self._reported_at = time.monotonic()
        return jobs.LOOK_EVERY_S


def beat() -> None:
    """Two at once do no harm."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Service(broker.celery(), scheduler_cls=DueJobs).start()
    with outlasting_faults():
        presence.leave()
