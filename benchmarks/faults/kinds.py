"""The faults. Each is a context: it strikes on entry, and on exit the service is back."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from threading import Event, Thread
from typing import NamedTuple

import psycopg
from celery import Celery

from benchmarks.faults.site import Site
from cdss.cases.background.broker import RUN_DUE

# Those that decode files are left out: their attempts are what stops a file that kills its worker.
TAKE_LEASES = """
    UPDATE cases_job SET lease_until = NULL, attempts = 0 WHERE id IN (
        SELECT id FROM cases_job WHERE lease IS NOT NULL AND queue = ANY(%s) FOR UPDATE SKIP LOCKED)"""
RUN_AGAIN = """
    UPDATE cases_job SET due_at = now() WHERE id IN (
        SELECT id FROM cases_job WHERE due_at IS NULL AND error = '' AND queue = ANY(%s)
        ORDER BY id DESC LIMIT 12 FOR UPDATE SKIP LOCKED)"""
QUEUES = ["live", "chores", "outbound"]


class Kind(NamedTuple):
    name: str
    strike: Callable[[Site], AbstractContextManager[None]]
    # What the tablet must come to say, if the fault concerns the bedside.
    says: str | None
    # Those that take long to get over are rarer.
    weight: int


@contextmanager
def killed(service: str, site: Site) -> Iterator[None]:
    site.hospital.kill(service)
    yield
    site.hospital.start(service)


@contextmanager
def server_killed(site: Site) -> Iterator[None]:
    site.server.kill()
    yield
    site.server.start()


@contextmanager
def disk_filled(site: Site) -> Iterator[None]:
    with _repeated(site.disk.fill):
        yield
    site.disk.free()


@contextmanager
def delivered_twice(site: Site) -> Iterator[None]:
    """Running jobs are given to a second thread while the first works on, and finished ones are run again."""
    services = site.hospital.services
    with (
        psycopg.connect(services.database_url, autocommit=True) as database,
        Celery(broker=services.redis_url, fixups=[], set_as_current=False) as celery,
    ):

        def deliver() -> None:
            database.execute(TAKE_LEASES, [QUEUES])
            for queue in [*QUEUES, "batch"] * 2:
                celery.send_task(RUN_DUE, [queue], queue=queue)

        database.execute(RUN_AGAIN, [[*QUEUES, "batch"]])
        with _repeated(deliver):
            yield
            time.sleep(0.5)


@contextmanager
def _repeated(act: Callable[[], None]) -> Iterator[None]:
    def again() -> None:
        while not over.wait(0.2):
            act()

    act()
    over, thread = Event(), Thread(target=again, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


DISK = Kind("full disk", disk_filled, "disk", 6)
EMBEDDED = (Kind("server", server_killed, "offline", 4), DISK)
HOSPITAL = (
    Kind("web", partial(killed, "web"), "offline", 4),
    Kind("live worker", partial(killed, "live"), "no_worker", 2),
    Kind("beat", partial(killed, "beat"), None, 1),
    Kind("alert worker", partial(killed, "chores"), None, 1),
    Kind("webhook worker", partial(killed, "outbound"), None, 1),
    Kind("Redis", partial(killed, "redis"), "behind", 4),
    Kind("PostgreSQL", partial(killed, "postgres"), "database", 4),
    Kind("tasks twice", delivered_twice, None, 6),
    DISK,
)
