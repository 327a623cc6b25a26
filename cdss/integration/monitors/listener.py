"""The MLLP listener. It follows the administrator's settings while the server runs, and is off until they say on."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any, TypeVar

from channels.db import database_sync_to_async
from django.db import DatabaseError
from hl7.mllp.streams import CARRIAGE_RETURN, END_BLOCK, START_BLOCK

from cdss.integration.models import MonitorPort
from cdss.integration.monitors import intake
from cdss.integration.monitors.messages import INTERNAL, Message, RejectedError, unreadable

logger = logging.getLogger(__name__)
T = TypeVar("T")

END = END_BLOCK + CARRIAGE_RETURN
LARGEST_FRAME_KB = 256
MOST_CONNECTIONS = 200
IDLE_S = 900
POLL_S = 0.5


@contextmanager
def listening_for_monitors() -> Iterator[None]:
    stopping = Event()
    thread = Thread(target=lambda: asyncio.run(Listener().run(stopping)), name="monitors", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(4 * POLL_S)


def answer(frame: bytes, address: str) -> bytes | None:
    """A message is acknowledged only once its readings are stored."""
    try:
        message = Message(frame)
    except RejectedError as error:
        return unreadable(error)
    try:
        return message.acknowledgement(note=intake.take(message, address))
    except RejectedError as error:
        return message.acknowledgement(error)
    except Exception:
        logger.exception("A monitor's message could not be stored")
        return message.acknowledgement(RejectedError("R", INTERNAL, "It could not be stored. Send it again"))


class Listener:
    def __init__(self) -> None:
        self._server: asyncio.Server | None = None
        self._bound: tuple[str, int] | None = None
        self._writers: set[asyncio.StreamWriter] = set()

    async def run(self, stopping: Event) -> None:
        while not stopping.is_set():
            with suppress(DatabaseError):
                await self._follow(await _stored(MonitorPort.get))
            await asyncio.sleep(POLL_S)
        self._close()
        with suppress(DatabaseError):
            await _stored(MonitorPort.objects.update, listening=False)

    async def _follow(self, port: MonitorPort) -> None:
        wanted, problem = (port.host, port.port) if port.enabled else None, ""
        if wanted != self._bound:
            self._close()
        if wanted and not self._server:
            try:
                self._server = await asyncio.start_server(self._serve, *wanted, limit=LARGEST_FRAME_KB * 1024)
                self._bound = wanted
            except OSError as error:
                problem = f"It cannot listen on {port}: {error.strerror}"[:200]
        if (port.listening, port.problem) != (bool(self._server), problem):
            await _stored(MonitorPort.objects.update, listening=bool(self._server), problem=problem)

    def _close(self) -> None:
        for closable in filter(None, (self._server, *self._writers)):
            closable.close()
        self._server = self._bound = None

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.add(writer)
        try:
            with suppress(OSError, EOFError, DatabaseError, asyncio.CancelledError):
                address = writer.get_extra_info("peername")[0]
                # Nothing is read from a sender that is not listed.
                listed = await _stored(intake.senders_at, address)
                if listed and len(self._writers) <= MOST_CONNECTIONS:
                    await _converse(reader, writer, address)
        finally:
            self._writers.discard(writer)
            writer.close()


async def _converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, address: str) -> None:
    while True:
        async with asyncio.timeout(IDLE_S):
            try:
                block = await reader.readuntil(END)
            except asyncio.LimitOverrunError:
                error = RejectedError("R", INTERNAL, f"The message is larger than the limit of {LARGEST_FRAME_KB} KB")
                return await _write(writer, unreadable(error))
            # What lies before the last start of a block is padding, or a frame that was broken off.
            frame = block.removesuffix(END).rpartition(START_BLOCK)[2]
            await _write(writer, await _stored(answer, frame, address))


async def _write(writer: asyncio.StreamWriter, acknowledgement: bytes | None) -> None:
    if acknowledgement:
        writer.write(START_BLOCK + acknowledgement + END)
        await writer.drain()


async def _stored(work: Callable[..., T], *args: Any, **options: Any) -> T:
    result: T = await database_sync_to_async(work, thread_sensitive=False)(*args, **options)
    return result
