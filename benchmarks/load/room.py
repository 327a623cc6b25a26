"""A bay with a running case, and clients so light that they can share the server's cores."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit
from uuid import uuid4

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.server import Server

# As on a tablet, which then says that its link is down.
SILENT_FOR_S = 2


@dataclass
class Screen:
    """It hands on each `case` message unparsed, with the time at which it came."""

    socket: ClientConnection
    on_case: Callable[[str, float], None]
    lapses: int = 0
    task: "asyncio.Task[None]" = field(init=False)

    def __post_init__(self) -> None:
        self.task = asyncio.create_task(self._read())

    async def _read(self) -> None:
        last_beat = None
        async for message in self.socket:
            now, text = time.time(), str(message)
            if text.startswith('{"type":"beat"'):
                self.lapses += last_beat is not None and now - last_beat > SILENT_FOR_S
                last_beat = now
            elif text.startswith('{"type":"case","case":{'):
                self.on_case(text, now)
            elif text.startswith('{"type":"refused"'):
                raise RuntimeError(text)
        raise RuntimeError("the server closed a socket")


@dataclass
class Room:
    server: Server
    bay: int
    token: str
    case: str = field(default_factory=lambda: str(uuid4()))
    started_at: float = 0
    screens: list[Screen] = field(default_factory=list)

    @classmethod
    def add_to(cls, server: Server) -> Self:
        bay = server.admin.post("/api/v1/bays/", json={"name": uuid4().hex[:8]}).raise_for_status().json()["id"]
        token = server.admin.post("/api/v1/tokens/", json={"name": f"Bay {bay}", "bay": bay}).raise_for_status()
        return cls(server, bay, token.json()["secret"])

    async def open(self, path: str, on_case: Callable[[str, float], None]) -> None:
        address, headers = self.server.url.replace("http", "ws", 1) + path, {"Authorization": f"Bearer {self.token}"}
        socket = await connect(address, additional_headers=headers, proxy=None, open_timeout=60, ping_interval=None)
        self.screens.append(Screen(socket, on_case))

    async def command(self, kind: str, **fields: Any) -> str:
        """Sent from the first screen. Returns its id."""
        command = {"type": kind, "id": str(uuid4()), "case": self.case, **fields}
        await self.screens[0].socket.send(json.dumps(command))
        return str(command["id"])

    async def start(self, ago_s: float = 0) -> None:
        self.started_at = time.time() - ago_s
        await self.command("start", bay=self.bay, at=self.started_at)

    async def post(self, what: str, body: Any) -> Any:
        """By hand, since httpx would take a good part of a core at this rate."""
        address, content = urlsplit(self.server.url), json.dumps(body)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        writer.write(
            f"POST /api/v1/cases/{self.case}/{what}/ HTTP/1.0\r\nHost: {address.netloc}\r\n"
            f"Authorization: Bearer {self.token}\r\nIdempotency-Key: {uuid4()}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n{content}".encode()
        )
        head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        if head.split()[1] != b"201":
            raise RuntimeError(f"the server answered {head.split()[1].decode()}: {answer.decode()}")
        return json.loads(answer)

    def take_lapses(self) -> int:
        """How often a screen would have said that its link was down, since this was last asked."""
        lapses = sum(screen.lapses for screen in self.screens)
        for screen in self.screens:
            screen.lapses = 0
        return lapses + len(self.lost)

    @property
    def lost(self) -> list[BaseException | None]:
        """Why each socket that is closed was."""
        return [screen.task.exception() for screen in self.screens if screen.task.done()]


async def until(holds: Callable[[], object], within_s: float) -> bool:
    deadline = time.monotonic() + within_s
    while not holds() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
    return bool(holds())
