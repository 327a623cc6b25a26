"""A tablet's side of the socket, with no browser, for benchmarks and tests."""

import json
import struct
import time
from collections.abc import Callable, Mapping
from typing import Any, Self
from uuid import UUID, uuid4

import numpy as np
from numpy.typing import NDArray
from websockets.sync.client import connect

from benchmarks.server import Server

Message = dict[str, Any]
CHUNK = 1600


class Tablet:
    def __init__(self, server: Server, path: str, headers: Mapping[str, str] | None = None) -> None:
        headers = {"Authorization": f"Bearer {server.token}"} if headers is None else headers
        address = server.plain_url.replace("http", "ws", 1) + path
        self._connecting = connect(address, additional_headers=headers, proxy=None, open_timeout=60, max_queue=None)
        self.case: Message | None = None

    def __enter__(self) -> Self:
        self.socket = self._connecting.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def until(self, wanted: Callable[[Message], Any], within_s: float = 120) -> Message:
        deadline = time.monotonic() + within_s
        while True:
            message: Message = json.loads(self.socket.recv(max(deadline - time.monotonic(), 0)))
            self.case = message["case"] if message["type"] == "case" else self.case
            if wanted(message):
                return message

    def view(self, wanted: Callable[[Message], Any] = bool) -> Message:
        if not (self.case and wanted(self.case["view"])):
            self.until(lambda _: self.case and wanted(self.case["view"]))
        assert self.case
        return dict(self.case["view"])

    def listening(self, state: str) -> Message:
        return dict(self.until(lambda message: (message.get("listening") or {}).get("state") == state)["listening"])

    def command(self, kind: str, case: str, **fields: Any) -> Message:
        """Returns the `ack` or the refusal."""
        command = {"type": kind, "id": str(uuid4()), "case": case, "at": time.time()} | fields
        self.socket.send(json.dumps(command))
        return self.until(lambda message: message.get("id") == command["id"])

    def start(self, bay: int, ago_s: float = 0) -> str:
        case = str(uuid4())
        self.command("start", case, bay=bay, at=time.time() - ago_s)
        return case

    def tap(self, case: str, ago_s: float = 0, **entry: Any) -> Message:
        return self.command("entry", case, entry=entry, at=time.time() - ago_s)

    def microphone(self, case: str, ago_s: float = 0, device: str = "tablet") -> str:
        return str(self.command("microphone", case, device=device, at=time.time() - ago_s)["id"])

    def send_sound(self, stream: str, samples: NDArray[np.int16], first_chunk: int = 0) -> Message:
        """Returns the reply to the last frame."""
        whole, reply = samples[: len(samples) // CHUNK * CHUNK], {}
        for at in range(0, len(whole), 50 * CHUNK):
            header = struct.pack("<16sI", UUID(stream).bytes, first_chunk + at // CHUNK)
            self.socket.send(header + whole[at : at + 50 * CHUNK].tobytes())
            reply = self.until(lambda message: message["type"] in ("stored", "refused"))
        return reply
