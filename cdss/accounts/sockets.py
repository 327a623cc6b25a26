import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError, connection

from cdss.accounts.access import Access, declaration_of
from cdss.accounts.crowd import Crowd
from cdss.accounts.identity import Identity, identify, unchanged

logger = logging.getLogger(__name__)

CHECK_ACCESS_EVERY_S = 3
NO_ACCESS = 4403
SERVER_ERROR = 4500

P = ParamSpec("P")
R = TypeVar("R")


async def in_thread(work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Not on Channels' one shared thread, where one room's write to disk would hold up every other."""
    result: R = await sync_to_async(with_database, thread_sensitive=False)(work, *args, **kwargs)
    return result


def with_database(work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """For a thread that lives on. PostgreSQL's connection goes back to its pool, and SQLite's is costly to open."""
    try:
        return work(*args, **kwargs)
    finally:
        if connection.vendor != "sqlite" or connection.errors_occurred:
            connection.close()


class GuardedConsumer(AsyncWebsocketConsumer, ABC):
    """A socket that is open only to those whom its class `needs`, and only for as long as that holds."""

    # No layer has this name. A socket that has no channel of its own costs Redis nothing, and does not fail with it.
    channel_layer_alias = "none"
    # Whether `opened` returns by itself once `allows` no longer holds, which saves asking it every few seconds.
    minds_what_it_allows = False
    access = Access()
    identity = Identity()
    _task: "asyncio.Task[None] | None" = None

    def allows(self, access: Access) -> bool:
        """Any further condition, such as the bay. It may use the database."""
        return True

    @abstractmethod
    async def opened(self) -> None:
        """Runs once the socket is accepted, and is cancelled when it closes. If it returns, access has ended."""

    async def connect(self) -> None:
        if not await in_thread(self.admit):
            await self.close(NO_ACCESS)
            return
        await self.accept()
        self._closing: asyncio.Future[int] = asyncio.Future()
        self._task = asyncio.create_task(self._serve())

    async def dispatch(self, message: Any) -> None:
        """Channels' own would first wait its turn on the shared thread, for each message."""
        await getattr(self, get_handler_name(message))(message)

    async def websocket_receive(self, message: Any) -> None:
        if self.access.signed_in:
            await super().websocket_receive(message)

    async def __call__(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().__call__(*args, **kwargs)
        finally:
            if self._task:
                self._task.cancel()

    def admit(self) -> bool:
        identity, client = identify(self.scope), self.scope.get("client")
        admitted = declaration_of(self).admits(identity.access) and self.allows(identity.access)
        self.identity = identity if admitted else Identity()
        self.access = replace(self.identity.access, address=client[0][:45] if client else "")
        return admitted

    def turn_away(self, code: int = NO_ACCESS) -> None:
        self.access = Access()
        if not self._closing.done():
            self._closing.set_result(code)

    async def _serve(self) -> None:
        work = asyncio.create_task(self._work())
        try:
            with Doorkeeper.joined(self):
                code = await self._closing
        finally:
            work.cancel()
        await self.close(code)

    async def _work(self) -> None:
        try:
            await self.opened()
            self.turn_away()
        except Exception:
            logger.exception("A socket could not be kept up to date")
            self.turn_away(SERVER_ERROR)


class Doorkeeper(Crowd[GuardedConsumer]):
    async def serve(self) -> None:
        while True:
            await asyncio.sleep(CHECK_ACCESS_EVERY_S)
            try:
                # Without the database nothing can be read or written, so a socket may stay to be told so.
                with suppress(OperationalError, InterfaceError):
                    for socket in await in_thread(no_longer_admitted, list(self.members)):
                        socket.turn_away()
            except Exception:
                logger.exception("The sockets' access could not be checked")
                for socket in self.members:
                    socket.turn_away(SERVER_ERROR)


def no_longer_admitted(sockets: Collection[GuardedConsumer]) -> list[GuardedConsumer]:
    same = unchanged({socket.identity for socket in sockets})
    return [
        socket
        for socket in sockets
        if not (socket.identity in same and (socket.minds_what_it_allows or socket.allows(socket.access)))
        and not socket.admit()
    ]
