import asyncio
from contextlib import suppress
from functools import cached_property
from math import inf
from time import monotonic
from typing import Any
from uuid import UUID, uuid4

from pydantic_core import to_json

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.roles import Ability
from cdss.accounts.sockets import GuardedConsumer, in_thread
from cdss.camera import intake
from cdss.cases.access import cases_within
from cdss.cases.models import Case
from recognition.errors import UnreadableFileError

BEAT_S = 1


@needs(Ability.BEDSIDE)
class CameraConsumer(GuardedConsumer):
    """Takes a JPEG in each binary message, and "off" as text. Says the camera's state every second."""

    _is_filming = False
    _taken_at = -inf

    @cached_property
    def sender(self) -> UUID:
        return uuid4()

    @property
    def case_id(self) -> UUID:
        scope: Any = self.scope
        return UUID(str(scope["url_route"]["kwargs"]["case_id"]))

    def allows(self, access: Access) -> bool:
        return cases_within(access).filter(pk=self.case_id).exists()

    async def opened(self) -> None:
        # Once the case is erased, the next check of access closes the socket.
        with suppress(Case.DoesNotExist):
            while True:
                state = await in_thread(intake.state_of, self.case_id, self.sender)
                await self._send({"type": "camera", **state})
                await asyncio.sleep(BEAT_S * (3 if state["state"] == "not_allowed" else 1))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """What comes too fast is dropped unread: decoding it and locking the case would hold up the sound."""
        if text_data == "off":
            if self._is_filming:
                self._is_filming = False
                await in_thread(intake.turn_off, self.case_id, self.sender)
        elif (now := monotonic()) - self._taken_at >= intake.LEAST_GAP_S:
            self._taken_at = now
            try:
                await in_thread(self._take, bytes_data or b"")
            except (UnreadableFileError, Case.DoesNotExist) as error:
                await self._send({"type": "refused", "error": str(error)})

    def _take(self, jpeg: bytes) -> None:
        if intake.take_frame(self.case_id, self.sender, jpeg) and not self._is_filming:
            audit.record(self.access, audit.Action.CHANGE, "Filmed the bay", self.case_id, once=True)
            self._is_filming = True

    async def _send(self, message: dict[str, Any]) -> None:
        # The client has gone, and the disconnection is on its way.
        with suppress(OSError):
            await self.send(to_json(message).decode())
