"""The socket to a bay (docs/socket.md). What it is given it keeps until the server has it, across any break."""

import asyncio
import json
import ssl
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

Json = dict[str, Any]

MOST_CHUNKS_A_FRAME = 100
# The server sends a beat twice a second.
SILENT_LINK_S = 10
RECONNECT_S = 1


class StreamingError(Exception):
    """The message says what to do."""


class Chunk(NamedTuple):
    stream: UUID
    number: int
    samples: bytes


class Link:
    def __init__(self, url: str, token: str, trust: ssl.SSLContext | None, say: Callable[[str], None]) -> None:
        self._url, self._token, self._trust, self._say = url, token, trust, say
        self.outbox: deque[Json | Chunk] = deque()
        # The bay's case as the server last told it.
        self.case: Json | None = None
        self.ready = asyncio.Event()
        self.refusals: list[str] = []
        self._ahead_s = 0.0
        self._more, self._replies = asyncio.Event(), asyncio.Queue[Json]()

    def now(self) -> float:
        """By the server's clock."""
        return time.monotonic() + self._ahead_s

    def put(self, item: Json | Chunk) -> None:
        self.outbox.append(item)
        self._more.set()

    def command(self, kind: str, case_id: str, **fields: object) -> UUID:
        self.put({"type": kind, "id": str(name := uuid4()), "case": case_id, "at": self.now(), **fields})
        return name

    async def emptied(self) -> None:
        while self.outbox:  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async def run(self, patient: bool) -> None:
        """With `patient`, it waits for a server that is not there at the start too."""
        headers, down = {"Authorization": f"Bearer {self._token}"}, False
        while True:
            try:
                async with connect(self._url, additional_headers=headers, ssl=self._trust, proxy=None) as socket:
                    if down:
                        self._say("Connected again.")
                    down = False
                    await self._talk(socket)
            except ssl.SSLCertVerificationError as error:
                raise StreamingError(
                    f"the server's certificate is not trusted ({error.verify_message}): see --ca"
                ) from None
            except (OSError, WebSocketException) as error:
                if isinstance(error, InvalidStatus) and error.response.status_code in (401, 403):
                    raise StreamingError(
                        "the server refused: check the bay's id, and the token's scope and bay"
                    ) from None
                if not patient and not self.ready.is_set():
                    raise StreamingError(f"the server cannot be reached: {error}") from None
                if not down:
                    self._say("The server cannot be reached. Sound is kept until it can.")
                down = True
                await asyncio.sleep(RECONNECT_S)

    async def _talk(self, socket: ClientConnection) -> None:
        self._replies = asyncio.Queue()
        sending, first_beat, outage = asyncio.create_task(self._send_all(socket)), True, None
        try:
            while True:
                async with asyncio.timeout(SILENT_LINK_S):
                    message = json.loads(await socket.recv())
                if message["type"] == "case":
                    self.case = message["case"]
                elif message["type"] == "beat":
                    # A beat that was held up makes the server's clock seem behind, so the one furthest ahead counts.
                    ahead_s = message["now"] - time.monotonic()
                    self._ahead_s = ahead_s if first_beat else max(ahead_s, self._ahead_s - 0.001)
                    first_beat = False
                    self.ready.set()
                elif message["type"] == "outage" and message["cause"] != outage:
                    outage = message["cause"]
                    self._say(f"The server's {outage} is out of order. Sound is kept until it is back.")
                elif message["type"] in ("ack", "stored", "refused"):
                    outage = None
                    self._replies.put_nowait(message)
        finally:
            sending.cancel()

    async def _send_all(self, socket: ClientConnection) -> None:
        """One message at a time, so each reply is for the head of the outbox."""
        with suppress(WebSocketException):
            while True:
                while not self.outbox:
                    self._more.clear()
                    await self._more.wait()
                message, count = self._next()
                await socket.send(message)
                if (reply := await self._replies.get())["type"] == "refused" and reply["error"] not in self.refusals:
                    self.refusals.append(reply["error"])
                    self._say(f"The server refused: {reply['error']}")
                for _ in range(count):
                    self.outbox.popleft()

    def _next(self) -> tuple[str | bytes, int]:
        if not isinstance(head := self.outbox[0], Chunk):
            return json.dumps(head), 1
        # A command stands between any two streams.
        run: list[Any] = [*takewhile(lambda item: isinstance(item, Chunk), islice(self.outbox, MOST_CHUNKS_A_FRAME))]
        header = head.stream.bytes + head.number.to_bytes(4, "little")
        return header + b"".join(chunk.samples for chunk in run), len(run)
