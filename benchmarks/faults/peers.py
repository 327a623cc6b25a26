"""The other systems of a hospital: one that feeds the API, and one that takes webhooks."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import Any
from uuid import uuid4

import httpx

from benchmarks.server import Server
from benchmarks.tablet import Message

PATIENCE_S = 150
RETRY_S = 0.5


class StuckError(Exception):
    """The site did not get there at all."""


def wait(condition: Callable[[], Any], what: str, every_s: float = 0.05) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise StuckError(f"waited {PATIENCE_S} s in vain for {what}")
        time.sleep(every_s)


def settled(violations: Callable[[], list[str]]) -> list[str]:
    """Those that do not go away as the last webhooks come in."""
    with suppress(StuckError):
        wait(lambda: not violations(), "the webhooks")
    return violations()


class Caller:
    """Sends a request again, under one Idempotency-Key, until it is answered."""

    def __init__(self, server: Server, violations: list[str]) -> None:
        self._http, self._violations = server.api, violations
        self.closing = Event()
        self.cases: set[str] = set()
        self.replays = 0

    def get(self, path: str, **options: Any) -> httpx.Response:
        return self._request("GET", path, **options)

    def post(self, path: str, **options: Any) -> Message:
        response = self._request("POST", path, headers={"Idempotency-Key": str(uuid4())}, **options)
        self.replays += "Idempotent-Replayed" in response.headers
        return dict(response.json())

    def new_case(self) -> str:
        self.cases.add(case := self.post("cases/", json={})["id"])
        return str(case)

    def upload(self, name: str, content: bytes) -> Message:
        self.cases.add((upload := self.post("recordings/", files={"file": (name, content)}))["case"])
        return upload

    def analysis(self, case: str) -> Message:
        found: Message = {}

        def is_complete() -> bool:
            found.update(self.get(f"cases/{case}/analysis/").json())
            return not found["pending"]

        wait(is_complete, f"the analysis of {case}", 0.15)
        return found

    def events(self, case: str) -> list[Message]:
        return list(self.get(f"cases/{case}/events/", params={"limit": 1000}).json()["events"])

    def _request(self, method: str, path: str, **options: Any) -> httpx.Response:
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline and not self.closing.is_set():
            with suppress(httpx.TransportError):
                response = self._http.request(method, f"/api/v1/{path}", **options)
                if response.is_success:
                    return response
                if not _names_an_outage(response):
                    self._violations.append(f"{method} {path} got {response.status_code}: {response.text[:200]}")
                if response.is_client_error:
                    break
            self.closing.wait(RETRY_S)
        raise StuckError(f"{method} {path} never succeeded")


def _names_an_outage(response: httpx.Response) -> bool:
    waits = response.status_code == 503 and "Retry-After" in response.headers
    return waits and response.json()["code"] in ("database_down", "disk_full")


class Receiver(ThreadingHTTPServer):
    """As the specification asks of a receiver, it knows an event that is sent again by its `webhook-id`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Taking)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.by_id: dict[str, Message] = {}
        self.repeats = 0
        Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def events(self, kind: str, case: str | None = None) -> list[Message]:
        of_kind = (event["data"] for event in list(self.by_id.values()) if event["type"] == kind)
        return [data for data in of_kind if case in (None, data["case"])]


class _Taking(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        # The sender may be killed at any point of this.
        with suppress(OSError, ValueError, TypeError):
            event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            event["data"]["came_at"] = time.time()
            self.server.repeats += self.server.by_id.setdefault(self.headers["webhook-id"], event) is not event
            self.send_response(204)
            self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass
