import asyncio
from contextlib import suppress
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from cdss.accounts.access import Access, needs
from cdss.accounts.roles import Ability
from cdss.accounts.sockets import GuardedConsumer, in_thread
from cdss.live import commands, nudges
from cdss.live.feed import Feed, Message

BEAT_S = 0.5
# However fast a case changes, a screen is redrawn no more often than this.
LEAST_GAP_S = 0.03


@needs(Ability.BEDSIDE, Ability.WATCH)
class ScreenConsumer(GuardedConsumer):
    """An error while taking a command closes the socket unanswered, so the client keeps it and sends it again."""

    @cached_property
    def feed(self) -> Feed:
        scope: Any = self.scope
        return Feed(**scope["url_route"]["kwargs"])

    def allows(self, access: Access) -> bool:
        return self.feed.allows(access)

    async def opened(self) -> None:
        self.changed = asyncio.Event()
        nudges.use_running_loop()
        # Channels leaves the groups named here on disconnecting.
        self.groups = [self.feed.group]
        await self.channel_layer.group_add(self.feed.group, self.channel_name)
        while True:
            self.changed.clear()
            for message in await in_thread(self.feed.messages, self.access):
                await self._send(message)
            await asyncio.sleep(LEAST_GAP_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_S - LEAST_GAP_S):
                    await self.changed.wait()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        access = Access() if self.feed.wall else self.access
        if text_data is None:
            await self._send(await in_thread(commands.take_sound, bytes_data or b"", access))
        else:
            await self._send(await in_thread(commands.obey, text_data, access))

    async def nudge(self, message: Message) -> None:
        self.changed.set()

    async def _send(self, message: Message) -> None:
        # The client has gone, and the disconnection is on its way.
        with suppress(OSError):
            await self.send(to_json(message).decode())
