"""Each runs in a new process, since Django is set up once, and a first request must find nothing warm."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.everything.timing import Results
from cdss.cli.database import open_database

T = TypeVar("T")


def apart(stage: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, get_context("spawn"), open_database) as process:
        return process.submit(stage, *arguments).result()


def fill_site(transcripts: list[Path], scale: int) -> tuple[Any, ...]:
    from benchmarks.everything.site import fill

    return tuple(fill(transcripts, scale))


def time_web(filled: tuple[Any, ...], only: str) -> Results:
    from benchmarks.everything.routes import Walk
    from benchmarks.everything.site import Filled
    from benchmarks.everything.sockets import time_sockets
    from benchmarks.everything.things import Things
    from benchmarks.everything.web import Web

    with Web() as web:
        things = Things(web, Filled(*filled))
        results = Walk(things, only).results()
        things.reopened()
        return results | time_sockets(things, only)
