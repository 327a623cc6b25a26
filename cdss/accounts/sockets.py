import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync
from channels.generic.websocket import AsyncWebsocketConsumer

from cdss.accounts.access import Access, declaration_of
from cdss.accounts.identity import access_of

logger = logging.getLogger(__name__)

CHECK_ACCESS_EVERY_S = 3
NO_ACCESS = 4403
SERVER_ERROR = 4500

P = ParamSpec("P")
R = TypeVar("R")


async def in_thread(work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Not on Channels' one shared thread, where one room's write to disk would hold up every other."""
    result: R = await DatabaseSyncToAsync(work, thread_sensitive=False)(*args, **kwargs)
    return result


class GuardedConsumer(AsyncWebsocketConsumer):
    """A socket that is open only to those whom its class `needs`, and only for as long as that holds."""

    access = Access()
    _task: "asyncio.Task[None] | None" = None

    def allows(self, access: Access) -> bool:
        """Any further condition, such as the bay. It may use the database."""
        return True

    async def opened(self) -> None:
        """Runs once the socket is accepted, and is cancelled when it closes."""

    async def connect(self) -> None:
        if not await in_thread(self._admitted):
            await self.close(NO_ACCESS)
            return
        await self.accept()
        self._task = asyncio.create_task(self._serve())

    async def websocket_receive(self, message: Any) -> None:
        if self.access.signed_in:
            await super().websocket_receive(message)

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().__call__(*args, **kwargs)
        finally:
            if self._task:
                self._task.cancel()

    async def _serve(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                work = tasks.create_task(self.opened())
                await self._until_revoked()
                work.cancel()
            await self.close(NO_ACCESS)
        except Exception:
            logger.exception("A socket could not be kept up to date")
            await self.close(SERVER_ERROR)

    async def _until_revoked(self) -> None:
        while True:
            await asyncio.sleep(CHECK_ACCESS_EVERY_S)
            if not await in_thread(self._admitted):
                return

    def _admitted(self) -> bool:
        access = access_of(self.scope)
        admitted = declaration_of(self).admits(access) and self.allows(access)
        client = self.scope.get("client")
        self.access = replace(access, address=client[0][:45] if client else "") if admitted else Access()
        return admitted
