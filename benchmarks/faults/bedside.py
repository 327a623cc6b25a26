"""A tablet that outlasts its server as the real one does: it keeps what is unanswered, and forgets what is answered."""

import json
import struct
import time
from contextlib import suppress
from itertools import takewhile
from threading import Event, Thread
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from benchmarks.server import Server
from benchmarks.tablet import Message

# As in frontend/src/link/.
OFFLINE_S, OUTAGE_S, GIVE_UP_S, RETRY_S = 2, 1.5, 6, 1
FRAME_CHUNKS, IN_FLIGHT = 50, 200


class Chunk(NamedTuple):
    stream: str
    number: int
    samples: bytes


class Bedside:
    def __init__(self, server: Server, bay: int, violations: list[str]) -> None:
        self.bay, self._violations = bay, violations
        self._address = f"{server.url.replace('http', 'ws', 1)}/ws/bays/{bay}/"
        self._headers = {"Authorization": f"Bearer {server.token}"}
        # The server answers in order, so one count says how much of this is answered.
        self.posted: list[Message | Chunk] = []
        self.answered = 0
        self.acks: dict[str, Message] = {}
        self.case: Message | None = None
        self._latest: dict[str, tuple[float, Message]] = {}
        self._closing = Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def command(self, kind: str, case: str, at: float, **fields: Any) -> str:
        self.posted.append({"type": kind, "id": (name := str(uuid4())), "case": case, "at": at} | fields)
        return name

    def is_answered(self) -> bool:
        return self.answered == len(self.posted)

    def says(self) -> str:
        """The cause of an outage, "offline", or the state of the listening."""
        if outage := self._within("outage", OUTAGE_S):
            return str(outage["cause"])
        beat = self._within("beat", OFFLINE_S)
        return str((beat["listening"] or {"state": "off"})["state"]) if beat else "offline"

    def _within(self, kind: str, seconds: float) -> Message | None:
        at, message = self._latest.get(kind, (0, None))
        return message if time.monotonic() - at < seconds else None

    def _run(self) -> None:
        while not self._closing.is_set():
            options: Message = {"open_timeout": GIVE_UP_S, "close_timeout": 0, "ping_interval": None, "max_queue": None}
            with (
                suppress(OSError, WebSocketException),
                connect(self._address, additional_headers=self._headers, proxy=None, **options) as socket,
            ):
                self._talk(socket)
            self._latest.clear()
            self._closing.wait(RETRY_S)

    def _talk(self, socket: ClientConnection) -> None:
        sent, heard_at, frames = self.answered, time.monotonic(), list[list[Any]]()
        while not self._closing.is_set() and time.monotonic() - heard_at < GIVE_UP_S:
            while sent < min(len(self.posted), self.answered + IN_FLIGHT):
                frames.append(parcels := _next_frame(self.posted[sent : sent + FRAME_CHUNKS]))
                socket.send(_encoded(parcels))
                sent += len(parcels)
            with suppress(TimeoutError):
                message, heard_at = json.loads(socket.recv(0.05)), time.monotonic()
                self._latest[message["type"]] = heard_at, message
                if message["type"] == "case":
                    self.case = message["case"]
                elif message["type"] in ("ack", "stored", "refused"):
                    self._settle(frames.pop(0), message)

    def _settle(self, parcels: list[Any], reply: Message) -> None:
        if isinstance(last := parcels[-1], Chunk):
            fits = reply["type"] == "stored" and reply["chunks"] > last.number
        else:
            fits = reply["type"] == "ack" and reply["id"] == last["id"]
            self.acks[last["id"]] = reply
        if not fits:
            self._violations.append(f"the socket refused something, or answered out of turn: {reply}")
        self.answered += len(parcels)


def _next_frame(waiting: list[Message | Chunk]) -> list[Any]:
    return list(takewhile(lambda parcel: isinstance(parcel, Chunk), waiting)) or waiting[:1]


def _encoded(parcels: list[Any]) -> str | bytes:
    if not isinstance(first := parcels[0], Chunk):
        return json.dumps(first)
    return struct.pack("<16sI", UUID(first.stream).bytes, first.number) + b"".join(each.samples for each in parcels)
