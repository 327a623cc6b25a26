"""The web application in a thread of this process, where its queries can be counted. It has no workers."""

import socket
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from threading import Thread
from typing import Any

import httpx
import uvicorn
from django.conf import settings
from django.db.backends.signals import connection_created

from benchmarks.everything.timing import Run, timed
from benchmarks.server import Server
from cdss.accounts.credentials import administrator, new_link, new_token
from cdss.asgi import started
from cdss.cli.serve import UVICORN


class Web(Server):
    def __init__(self) -> None:
        super().__init__(settings.DATA)
        self._queries = 0

    def start(self) -> None:
        connection_created.connect(self._watch)
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._uvicorn = uvicorn.Server(uvicorn.Config(started(), **UVICORN))
        self._thread = Thread(target=self._uvicorn.run, args=[[listener]], daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()

    def link(self) -> str:
        return self.url + new_link(administrator("admin"))

    @cached_property
    def token(self) -> str:
        return new_token("Timing")

    def signed_in(self, link: str | None = None) -> httpx.Client:
        client = self.client(headers={"Origin": self.url})
        client.get(link or self.link())
        client.get("/sign-out/")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def counted(self, work: Callable[[], int]) -> Run:
        before = self._queries
        return replace(timed(work), queries=self._queries - before)

    def _watch(self, connection: Any, **_: Any) -> None:
        connection.execute_wrappers[:] = [self._count]

    def _count(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self._queries += 1
        return execute(*arguments)
