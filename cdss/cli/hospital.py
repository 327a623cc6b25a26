"""The processes of the hospital set-up, which share a PostgreSQL database, a Redis server and the data folder."""

import os
import signal
import sys
import time
from contextlib import suppress
from typing import Any

import click

from cdss.cli.database import open_database
from cdss.cli.keys import require_key
from cdss.cli.models import recognition
from cdss.cli.serve import DEFAULT_PORT, UVICORN

QUEUES = ("live", "batch", "media", "training", "outbound", "chores")
# Each holds one of its process's 16 connections to the database, and keeping the leases needs another.
JOBS_AT_A_TIME = click.IntRange(1, 12)


@click.command()
def migrate() -> None:
    """Make or upgrade the database's tables, and make the first key."""
    open_database()
    require_key()


@click.command()
@click.option("--host", envvar="CDSS_WEB_HOST", default="127.0.0.1", show_default=True)
@click.option("--port", envvar="CDSS_WEB_PORT", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--processes", envvar="CDSS_WEB_PROCESSES", type=click.IntRange(1, 64), default=2, show_default=True)
@click.option(
    "--proxy",
    envvar="CDSS_WEB_PROXY",
    default="127.0.0.1",
    show_default=True,
    help="The addresses or networks, with commas between, whose X-Forwarded headers are believed.",
)
def web(host: str, port: int, processes: int, proxy: str) -> None:
    """Serve the pages, the API and the sockets, as plain HTTP behind a TLS proxy."""
    _join()
    import uvicorn
    from django.db import connection

    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
    options: dict[str, Any] = {"host": host, "port": port, "workers": processes, "forwarded_allow_ips": proxy}
    # A process that is slow to load on a busy machine is not taken for dead.
    options["timeout_worker_healthcheck"] = 60
    # Longer than the proxy keeps an idle connection, or a request could meet one that is just closing.
    uvicorn.run("cdss.asgi:started", factory=True, timeout_keep_alive=75, **options, **UVICORN)


@click.command()
@click.argument("queue", type=click.Choice(QUEUES))
@click.option("--concurrency", envvar="CDSS_CONCURRENCY", type=JOBS_AT_A_TIME, help="How many jobs at a time.")
def worker(queue: str, concurrency: int | None) -> None:
    """Run the jobs of one QUEUE in a Celery worker."""
    _join()
    from workers.celery_worker import work

    with recognition():
        sys.exit(work(queue, concurrency))


@click.command()
def beat() -> None:
    """Wake the workers when timed alerts, retries, lapsed leases or retention fall due."""
    _join()
    from workers.beat import beat

    beat()


@click.command()
def monitors() -> None:
    """Take the bedside monitors' HL7 messages, on the port that Integrations names."""
    _join()
    from cdss.cases.background import presence
    from cdss.integration.monitors.listener import listening_for_monitors
    from workers.runner import outlasting_faults

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listening_for_monitors():
        while True:
            with outlasting_faults():
                presence.report([])
            time.sleep(presence.REPORT_EVERY_S)


def _join() -> None:
    if missing := [name for name in ("CDSS_DATABASE_URL", "CDSS_REDIS_URL") if not os.environ.get(name)]:
        raise click.UsageError(f"set {' and '.join(missing)}, or use `cdss serve`, which needs neither")
    open_database(migrate=False)
    require_key()
    _require_redis_password()


def _require_redis_password() -> None:
    """A Redis that is down may come back, but with a wrong password a worker would look well and never work."""
    from django.conf import settings
    from redis import AuthenticationError, Redis, RedisError

    with suppress(RedisError), Redis.from_url(settings.REDIS_URL, socket_timeout=2, retry=None) as redis:
        try:
            redis.ping()
        except AuthenticationError as error:
            raise click.ClickException("Redis does not accept the password in CDSS_REDIS_URL") from error
