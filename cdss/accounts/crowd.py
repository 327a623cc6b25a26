import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context
from typing import Any, Generic, Self, TypeVar

logger = logging.getLogger(__name__)

Member = TypeVar("Member")

_crowds: dict[tuple[type, asyncio.AbstractEventLoop], Any] = {}


class Crowd(ABC, Generic[Member]):
    """Work that is done once for all the sockets of a process, for as long as any of them is open."""

    def __init__(self) -> None:
        self.members: set[Member] = set()
        # It outlives the socket that came first, so it takes nothing from that socket's context.
        self._task = asyncio.create_task(self._keep_serving(), context=Context())

    @abstractmethod
    async def serve(self) -> None:
        """Runs until it is cancelled."""

    async def _keep_serving(self) -> None:
        while True:
            try:
                await self.serve()
            except Exception:
                logger.exception("The work for all sockets failed, and starts again")
                await asyncio.sleep(1)

    @classmethod
    @contextmanager
    def joined(cls, member: Member) -> Iterator[Self]:
        key = cls, asyncio.get_running_loop()
        crowd: Self = _crowds.get(key) or _crowds.setdefault(key, cls())
        crowd.members.add(member)
        try:
            yield crowd
        finally:
            crowd.members.remove(member)
            if not crowd.members:
                del _crowds[key]
                crowd._task.cancel()
