"""Tells every web process to look at a case now, rather than at its next beat.

A nudge that is lost only delays, so nothing here waits for Redis or fails with it.
"""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from channels.layers import channel_layers
from django.conf import settings

logger = logging.getLogger(__name__)
# It would log a traceback each second of an outage, which the sender reports once.
logging.getLogger("channels_redis.pubsub").setLevel(logging.CRITICAL)

GROUP = "screens"
ANSWER_WITHIN_S = 2
RETRY_AFTER_S = 1
# A subscription can die without an error, so a quiet one is tried with an empty nudge.
TRY_WHEN_QUIET_S = 5


class Nudge(NamedTuple):
    case_id: UUID
    bay_id: int | None
    # Set if nothing has changed but that the log has grown to this.
    seq: int | None = None


Listener = Callable[[Nudge], None]
_listeners: dict[Listener, asyncio.AbstractEventLoop] = {}


def nudge_screens(case_id: UUID, bay_id: int | None, seq: int | None = None, **_: Any) -> None:
    nudge = Nudge(case_id, bay_id, seq)
    for listener, loop in _listeners.copy().items():
        # The loop has just closed.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(listener, nudge)
    if settings.REDIS_URL:
        _sender(os.getpid()).waiting.put(nudge)


async def listen(listener: Listener) -> None:
    """Passes on the nudges of this process and of all others, until it is cancelled."""
    _listeners[listener] = asyncio.get_running_loop()
    try:
        while settings.REDIS_URL:
            with suppress(Exception):
                await _subscribe(listener)
            await asyncio.sleep(RETRY_AFTER_S)
        await asyncio.Future()
    finally:
        del _listeners[listener]


async def _subscribe(listener: Listener) -> None:
    layer = channel_layers.make_backend("default")
    try:
        async with asyncio.timeout(ANSWER_WITHIN_S):
            await layer.group_add(GROUP, channel := await layer.new_channel())
        trying = asyncio.create_task(_keep_trying(layer, channel))
        try:
            while True:
                async with asyncio.timeout(TRY_WHEN_QUIET_S + ANSWER_WITHIN_S):
                    message = await layer.receive(channel)
                if message.get("sender") != _sender(os.getpid()).name:
                    for case_id, *rest in message["nudges"]:
                        listener(Nudge(UUID(case_id), *rest))
        finally:
            trying.cancel()
    finally:
        with suppress(Exception):
            await asyncio.wait_for(layer.flush(), ANSWER_WITHIN_S)


async def _keep_trying(layer: Any, channel: str) -> None:
    with suppress(Exception):
        while True:
            await asyncio.sleep(TRY_WHEN_QUIET_S)
            await layer.send(channel, {"type": "nudge", "nudges": []})


class _Sender:
    """Publishes from a thread of its own. What gathers while one message is on its way goes in the next."""

    def __init__(self) -> None:
        self.name = uuid4().hex
        self.waiting: SimpleQueue[Nudge] = SimpleQueue()
        Thread(target=self._work, name="nudges", daemon=True).start()

    def _work(self) -> None:
        layer, loop, failing = channel_layers.make_backend("default"), asyncio.new_event_loop(), False
        while True:
            gathered = {self.waiting.get(), *(self.waiting.get() for _ in range(self.waiting.qsize()))}
            message = {"type": "nudge", "sender": self.name, "nudges": [(str(id), *rest) for id, *rest in gathered]}
            try:
                loop.run_until_complete(asyncio.wait_for(layer.group_send(GROUP, message), ANSWER_WITHIN_S))
                failing = False
            except Exception:
                if not failing:
                    logger.warning("Redis cannot be reached, so screens learn of changes up to half a second late")
                failing = True


@cache
def _sender(pid: int) -> _Sender:
    """One for each process, since a fork leaves threads behind."""
    return _Sender()
