"""Sound in chunks of a tenth of a second, as it is heard."""

import array
import asyncio
import time
from collections.abc import AsyncIterator, Generator
from typing import Any

import miniaudio

from cdss.integration.microphone.link import StreamingError
from recognition.audio.decode import SAMPLE_RATE, Sound

CHUNK_S = 0.1
CHUNK_BYTES = 2 * SAMPLE_RATE // 10
DEAD_AFTER_S = 5
# Without this, a machine with no sound system would record a made-up device's silence.
BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]


def devices() -> dict[str, Any]:
    try:
        return {device["name"]: device["id"] for device in miniaudio.Devices(BACKENDS).get_captures()}
    except miniaudio.MiniaudioError:
        return {}


async def played(sound: Sound) -> AsyncIterator[bytes]:
    """At its true speed, since a live case runs on the wall clock."""
    due, pending = time.monotonic(), bytearray()
    for block in sound.blocks():
        pending += block.astype("<i2").tobytes()
        for chunk in _whole_chunks(pending):
            # After a long wait for the case, it goes on from now.
            due = max(due, time.monotonic() - 1) + CHUNK_S
            await asyncio.sleep(due - time.monotonic())
            yield chunk
    if pending:
        yield bytes(pending).ljust(CHUNK_BYTES, b"\0")


async def captured(name: str) -> AsyncIterator[bytes]:
    loop, heard, pending = asyncio.get_running_loop(), asyncio.Queue[bytes](), bytearray()

    def receive() -> "Generator[None, array.array[int], None]":
        while True:
            loop.call_soon_threadsafe(heard.put_nowait, (yield).tobytes())

    with _opened(name) as device:
        next(receiver := receive())
        device.start(receiver)
        while True:
            try:
                pending += await asyncio.wait_for(heard.get(), DEAD_AFTER_S)
            except TimeoutError:
                raise StreamingError("the sound device has stopped") from None
            for chunk in _whole_chunks(pending):
                yield chunk


def _opened(name: str) -> Any:
    matching = [device for label, device in devices().items() if name.casefold() in label.casefold()]
    if name != "default" and len(matching) != 1:
        raise StreamingError(f"{len(matching)} sound devices match that name: --list-devices shows them")
    chosen = None if name == "default" else matching[0]
    try:
        return miniaudio.CaptureDevice(
            nchannels=1, sample_rate=SAMPLE_RATE, buffersize_msec=50, device_id=chosen, backends=BACKENDS
        )
    except miniaudio.MiniaudioError:
        raise StreamingError("the sound device cannot be opened: --list-devices shows those there are") from None


def _whole_chunks(pending: bytearray) -> Generator[bytes, None, None]:
    while len(pending) >= CHUNK_BYTES:
        yield bytes(pending[:CHUNK_BYTES])
        del pending[:CHUNK_BYTES]
