"""Runs one queue's jobs in a Celery worker."""

import logging
import os
import resource
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from django.db import connection
from django.utils.module_loading import autodiscover_modules

from cdss.cases import broker
from cdss.cases.models import Job
from cdss.process import settle
from recognition.errors import ModelUnavailableError
from recognition.recogniser import Recogniser
from workers import tasks
from workers.runner import AT_A_TIME, Runner

logger = logging.getLogger(__name__)

NICENESS = 10
# A first start downloads the models.
READY_WITHIN_S = 3600
RECONNECT_EVERY_S = 0.5


class QuickToReconnect(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Celery's own pauses grow to half a minute, for which a bay would go unheard after Redis is back."""
        pauses = {"interval_start": RECONNECT_EVERY_S, "interval_step": 0, "interval_max": RECONNECT_EVERY_S}
        return conn.ensure_connection(callback=maybe_shutdown, **pauses)


def work(queue: str, at_a_time: int | None) -> int:
    """Returns the exit status.

    A job that reads a user's file has a forked process to itself, so a file that kills it takes nothing else along.
    The others share threads, and so live work shares one copy of the models, which batch across the bays.
    """
    recogniser, app = Recogniser(), broker.celery()
    runner, forks = Runner(recogniser, [queue]), queue in Job.READS_FILES
    autodiscover_modules("tasks")
    # A core dump would put patients' speech on the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    @app.task(name=broker.RUN_DUE)
    def run_due(queue: str) -> None:
        runner.run_due(queue)

    def begin(**_: Any) -> None:
        """After any fork, since neither CUDA nor the database's pool survives one."""
        if queue in Job.RECOGNITION:
            _load(recogniser, forks)
        if forks or queue == Job.Queue.CHORES:
            _give_way()
        settle()
        runner.start()

    # Having a receiver keeps Celery from replacing the logging that leaves speech out.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(lambda **_: runner.stopping.set(), weak=False)
    if forks:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        signals.worker_process_init.connect(begin, weak=False)
        signals.worker_process_shutdown.connect(lambda **_: runner.stop(), weak=False)
    else:
        begin()
    # A busy process leaves a call to the others. Threads take them all, as Celery is slow to notice one that is free.
    app.conf.update(worker_disable_prefetch=forks, worker_proc_alive_timeout=READY_WITHIN_S)
    worker = app.Worker(
        queues=[queue],
        pool="prefork" if forks else "threads",
        concurrency=at_a_time or AT_A_TIME[queue],
        prefetch_multiplier=1 if forks else 0,
        consumer_cls=QuickToReconnect,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    if not forks:
        runner.stop()
    return int(worker.exitcode or 0)


def _load(recogniser: Recogniser, forked: bool) -> None:
    try:
        tasks.load(recogniser)
    except ModelUnavailableError as error:
        if not forked:
            raise
        # Celery would start one process after another. This way each job fails with the reason, for its user to see.
        logger.error("The models cannot be loaded: %s", error)


def _give_way() -> None:
    """To live cases on the same machine, for the processor and, if it runs out, for memory."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")
        # Linux keeps a priority for each thread, and the models have started theirs.
        for thread in [int(path.name) for path in Path("/proc/self/task").iterdir()]:
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + NICENESS)
