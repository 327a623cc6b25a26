"""Runs one queue's jobs in a Celery worker."""

import logging
import os
import resource
import select
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from celery import signals
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from django.db import connection
from django.utils.module_loading import autodiscover_modules

from cdss.cases.background import broker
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
        logged: list[Exception] = []

        def log_first(error: Exception, _: float) -> None:
            if not logged:
                logger.error("This worker cannot reach Redis, and does no work until it can", exc_info=error)
                logged.append(error)

        pauses = {"interval_start": RECONNECT_EVERY_S, "interval_step": 0, "interval_max": RECONNECT_EVERY_S}
        return conn.ensure_connection(log_first, callback=maybe_shutdown, **pauses)


def work(queue: str, at_a_time: int | None) -> int:
    """Returns the exit status.

    A job that reads a user's file has a forked process to itself, so a file that kills it takes nothing else along.
    The others share threads, and so live work shares one copy of the models, which batch across the bays.
    """
    recogniser, app = Recogniser(), broker.celery()
    # No thread can be stopped, so a process with a hung one ends, for its supervisor to start it again.
    runner, forks = Runner(recogniser, [queue], when_hung=lambda: os._exit(1)), queue in Job.READS_FILES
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
    if forks:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        signals.worker_process_init.connect(begin, weak=False)
        _pass_the_stop_on(runner)
    else:
        signals.worker_shutting_down.connect(lambda **_: runner.stopping.set(), weak=False)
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


def _pass_the_stop_on(runner: Runner) -> None:
    """Celery tells only the parent, and would wait for the forked processes to work off the whole queue."""
    told, tell = os.pipe()

    def stop_when_told() -> None:
        select.select([told], [], [])
        runner.stopping.set()

    signals.worker_process_init.connect(lambda **_: Thread(target=stop_when_told, daemon=True).start(), weak=False)
    signals.worker_shutting_down.connect(lambda **_: os.write(tell, b"."), weak=False)
    signals.worker_process_shutdown.connect(lambda **_: runner.stop(), weak=False)


def _load(recogniser: Recogniser, forked: bool) -> None:
    try:
        tasks.load(recogniser)
    except Exception as error:
        if not forked:
            raise
        # Celery would go on with a process that keeps no lease. This way each job fails, for its user to see why.
        reason = str(error) if isinstance(error, ModelUnavailableError) else type(error).__name__
        logger.exception("The models cannot be loaded: %s", reason)


def _give_way() -> None:
    """To live cases on the same machine, for the processor and, if it runs out, for memory."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")
        # Linux keeps a priority for each thread, and the models have started theirs.
        for thread in [int(path.name) for path in Path("/proc/self/task").iterdir()]:
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + NICENESS)
