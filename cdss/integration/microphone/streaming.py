"""Sends sound to whichever case is open in a bay. Between cases and in a pause, none leaves the room."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID, uuid4

from cdss.integration.microphone.link import Chunk, Link, StreamingError
from cdss.integration.microphone.sources import CHUNK_S

# A sound card's clock that has slipped by this much gets a new stream.
SLIP_S = 1.5
MOST_KEPT_HOURS = 3
FLUSH_S = 15


@dataclass
class _Stream:
    id: UUID
    case_id: str
    at: float
    chunks: int = 0


@dataclass
class Streamer:
    link: Link
    source: AsyncIterator[bytes]
    name: str
    say: Callable[[str], None]
    # A file waits for a case. A room cannot.
    is_file: bool
    start_in: int | None = None
    end: bool = False
    _stream: _Stream | None = None

    async def run(self) -> None:
        linking = asyncio.create_task(self.link.run(patient=not self.is_file))
        feeding = asyncio.create_task(self._feed())
        try:
            await asyncio.wait([linking, feeding], return_when=asyncio.FIRST_COMPLETED)
        finally:
            feeding.cancel()
            self._close()
            if not linking.done():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.link.emptied(), FLUSH_S)
                linking.cancel()
            if unsent := sum(isinstance(item, Chunk) for item in self.link.outbox):
                self.say(f"{unsent * CHUNK_S:.1f} s of sound did not reach the server.")
        for task in (linking, feeding):
            if task.done() and not task.cancelled():
                task.result()
        if self.link.refusals:
            raise StreamingError("not all of it was taken")

    async def _feed(self) -> None:
        await self.link.ready.wait()
        if self._open_case() is None:
            if self.start_in:
                self.link.command("start", str(uuid4()), bay=self.start_in)
            else:
                self.say("Waiting for a case to start in the bay.")
        last_case = None
        async for samples in self.source:
            if self.is_file:
                await self._hold_file(last_case)
            self._take(samples)
            last_case = self._listening_case()
        self._close()
        if self.end and last_case:
            self.link.command("entry", last_case, entry={"kind": "end"})
        await self.link.emptied()

    async def _hold_file(self, begun_in: str | None) -> None:
        while not self.link.refusals:
            # The rest of a file must not go to the bay's next patient.
            if begun_in not in (None, self._open_case()):
                raise StreamingError("the case ended before the file did")
            if self._listening_case():
                return
            self._close()
            await asyncio.sleep(CHUNK_S)
        raise StreamingError("the rest of the file was not sent")

    def _open_case(self) -> str | None:
        case = self.link.case
        return case["id"] if case and not case["view"]["ended"] else None

    def _listening_case(self) -> str | None:
        return None if self.link.case and self.link.case["view"]["paused"] else self._open_case()

    def _take(self, samples: bytes) -> None:
        case_id, began, stream = self._listening_case(), self.link.now() - CHUNK_S, self._stream
        if stream and (stream.case_id != case_id or abs(stream.at + stream.chunks * CHUNK_S - began) > SLIP_S):
            self._close()
        if case_id is None:
            return
        if len(self.link.outbox) * CHUNK_S > MOST_KEPT_HOURS * 3600:
            raise StreamingError(f"the server has been away for {MOST_KEPT_HOURS} hours, and no more sound can be kept")
        if self._stream is None:
            self._stream = _Stream(self.link.command("microphone", case_id, at=began, device=self.name), case_id, began)
            self.say(f"Streaming to case {case_id}.")
        self.link.put(Chunk(self._stream.id, self._stream.chunks, samples))
        self._stream.chunks += 1

    def _close(self) -> None:
        if self._stream:
            self.link.command("microphone_off", self._stream.case_id, stream=str(self._stream.id))
            self._stream = None
