import asyncio
from concurrent.futures import ThreadPoolExecutor

import miniaudio
import pytest

from cdss.integration.microphone import sources
from cdss.integration.microphone.link import Chunk, Link, StreamingError
from cdss.integration.microphone.streaming import Streamer


def in_a_thread(coroutine):
    """Playwright may be holding this thread's event loop."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_device_gives_chunks_of_a_tenth_of_a_second(monkeypatch):
    monkeypatch.setattr(sources, "BACKENDS", [miniaudio.Backend.NULL])

    async def three(name):
        source = sources.captured(name)
        return [len(await anext(source)) for _ in range(3)]

    assert in_a_thread(three("null")) == [3200] * 3
    with pytest.raises(StreamingError, match="0 sound devices match"):
        in_a_thread(three("USB"))


def test_a_room_is_sent_only_to_an_open_case_that_is_not_paused():
    def case(name, **state):
        return {"id": name, "view": {"ended": False, "paused": None} | state}

    class Bay(Link):
        sent = []

        async def run(self, patient):
            self.ready.set()
            await asyncio.Event().wait()

        def put(self, item):
            self.sent.append(item.samples if isinstance(item, Chunk) else f"{item['type']} {item['case']}")

    bay = Bay("", "", None, print)

    async def room():
        states = [None, case("A"), case("A", paused="by_person"), case("A"), case("A", ended=True), case("B")]
        for moment, bay.case in enumerate(states):
            yield moment

    in_a_thread(Streamer(bay, room(), "Room", print, is_file=False).run())
    streams = [("A", 1), ("A", 3), ("B", 5)]
    assert bay.sent == [each for to, sound in streams for each in (f"microphone {to}", sound, f"microphone_off {to}")]
