import asyncio
from contextlib import suppress
from functools import cached_property
from typing import Any

from channels.exceptions import StopConsumer

from cdss.accounts.access import Access, needs
from cdss.accounts.roles import Ability
from cdss.accounts.sockets import GuardedConsumer, in_thread
from cdss.cases.background.outages import outage_of
from cdss.live import commands
from cdss.live.feed import Feed, outage, serialised
from cdss.live.survey import survey_of
from cdss.live.watcher import BEAT_S, Screen, Watcher

# However fast a case changes, a screen is redrawn no more often than this.
LEAST_GAP_S = 0.03


@needs(Ability.BEDSIDE, Ability.WATCH)
class ScreenConsumer(GuardedConsumer):
    """A fault of the site that is no known outage closes the socket unanswered, so the client sends again."""

    minds_what_it_allows = True

    @cached_property
    def feed(self) -> Feed:
        scope: Any = self.scope
        return Feed(**scope["url_route"]["kwargs"])

    def allows(self, access: Access) -> bool:
        return self.feed.allows(access, survey_of([self.feed.subject]))

    async def opened(self) -> None:
        with Watcher.joined(screen := Screen(self.feed.subject)) as watcher:
            watcher.welcome(screen)
            while True:
                await screen.woken.wait()
                screen.woken.clear()
                if (messages := await self._news(watcher)) is None:
                    return
                # The client has gone, and the disconnection is on its way.
                with suppress(OSError):
                    for message in messages:
                        await self.send(message)
                if len(messages) > 1:
                    await asyncio.sleep(LEAST_GAP_S)

    async def _news(self, watcher: Watcher) -> list[str] | None:
        """None once the screen may no longer follow its subject."""
        if (survey := watcher.survey) is None:
            return [outage("database")]
        try:
            if self.feed.allows(self.access, survey):
                return await self.feed.messages(self.access, survey, watcher)
            # A case that began in the middle of the survey looks like another bay's, so ask again.
            return [] if await in_thread(self.allows, self.access) else None
        except Exception as error:
            if cause := outage_of(error):
                return [outage(cause)]
            raise

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """In an outage it holds the line: a later chunk that was stored first would turn this one into silence."""
        while True:
            reply = await in_thread(self._take, text_data, bytes_data)
            is_taken = reply["type"] != "outage"
            try:
                await self.send(serialised(reply))
            except OSError:
                if not is_taken:
                    raise StopConsumer from None
            if is_taken:
                return
            await asyncio.sleep(BEAT_S)

    def _take(self, text: str | None, frame: bytes | None) -> dict[str, Any]:
        access = Access() if self.feed.wall else self.access
        return commands.take_sound(frame or b"", access) if text is None else commands.obey(text, access)
