"""The real server in a process of its own, for benchmarks and tests."""

import os
import re
import ssl
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

CDSS = (str(Path(sys.executable).with_name("cdss")),)


class Server:
    def __init__(
        self, data: Path, *options: str, environment: Mapping[str, str] = {}, program: Sequence[str] = CDSS
    ) -> None:
        self.data, self._options, self._program, self._port = data, options, program, 0
        self._environment = {**os.environ, "CDSS_DATA": str(data), "CDSS_KEYS": f"{data}-keys", **environment}
        self.log = data.with_name(f"{data.name}.log")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate(timeout=60)

    def start(self) -> None:
        """After a kill, it starts again on the same port."""
        command = [*self._program, "serve", "--port", str(self._port), *self._options]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self._environment, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.process.stdout
        self.first_link = next((line.strip() for line in self.process.stdout if "/sign-in/" in line), "")
        if not self.first_link:
            raise RuntimeError(f"the server did not start:\n{self.log.read_text()}")
        self.url = self.first_link.partition("/sign-in/")[0]
        self._port = urlsplit(self.url).port or 0

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    @property
    def pids(self) -> dict[str, int]:
        return {"serve": self.process.pid}

    def command(self, *arguments: str) -> str:
        return subprocess.check_output([*self._program, *arguments], env=self._environment, text=True)

    def link(self) -> str:
        return self.command("link").strip()

    @cached_property
    def token(self) -> str:
        return self.command("token", "tests").strip()

    @property
    def plain_url(self) -> str:
        """For the threaded client of websockets, whose handshake over TLS now and then hangs."""
        return self.url

    @property
    def tls(self) -> ssl.SSLContext | None:
        authority = self.data / "authority.crt"
        return ssl.create_default_context(cafile=authority) if self.url.startswith("https") else None

    def client(self, **options: Any) -> httpx.Client:
        trusted = self.tls or False
        # No connection is kept, since the server may close an idle one just as it is used again.
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.Client(base_url=self.url, timeout=120, verify=trusted, limits=limits, trust_env=False, **options)

    @cached_property
    def api(self) -> httpx.Client:
        return self.client(headers={"Authorization": f"Bearer {self.token}"})

    @cached_property
    def admin(self) -> httpx.Client:
        """Signed in as in a browser, and able to post forms."""
        client = self.client(follow_redirects=True, headers={"Origin": self.url})
        client.get(self.link())
        client.get("/settings/")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def new_bay(self) -> int:
        page = self.admin.post("/settings/bays/", data={"bay-name": f"Bay {uuid4().hex[:4]}"}).raise_for_status()
        return max(map(int, re.findall(r"/bays/(\d+)/wall/", page.text)))

    def analysis(self, case_id: str, within_s: float = 600) -> dict[str, Any]:
        """The analysis, once nothing is pending."""
        deadline = time.monotonic() + within_s
        while time.monotonic() < deadline:
            result: dict[str, Any] = self.api.get(f"/api/v1/cases/{case_id}/analysis/").raise_for_status().json()
            if not result["pending"]:
                return result
            time.sleep(0.2)
        raise TimeoutError("the case is still pending")
