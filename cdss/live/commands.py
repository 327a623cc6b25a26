"""What a tablet sends, checked and carried out. The formats are in docs/socket.md."""

import logging
import struct
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Annotated, Any, Literal, ParamSpec
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from cdss.accounts import audit
from cdss.accounts.access import Access
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.cases.access import may_add_to
from cdss.cases.actions import entries, streams
from cdss.cases.actions.cases import case_known_as, start_case, start_in_bay
from cdss.cases.background.outages import may_pass, outage_of
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case, Recording
from cdss.protocol.entries import Entry, FactId

logger = logging.getLogger(__name__)

P = ParamSpec("P")

FRAME_HEADER = struct.Struct("<16sI")
MOST_TRIES = 3
AUDITED_AS = {
    "start": "Started the case",
    "entry": "Made an entry at the bedside",
    "move": "Moved an entry to another case",
    "microphone": "Turned a microphone on",
    "microphone_off": "Turned a microphone off",
}


class _Identified(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, hide_input_in_errors=True)
    id: UUID


class _Command(_Identified):
    case: UUID


class _Timed(_Command):
    at: float = Field(ge=0, le=2**33)

    @property
    def moment(self) -> datetime:
        return min(datetime.fromtimestamp(self.at, UTC), timezone.now())


class Start(_Timed):
    type: Literal["start"]
    bay: int | None = Field(default=None, ge=1, lt=2**31)
    sample: bool = False


class Tap(_Timed):
    type: Literal["entry"]
    entry: Entry


class Move(_Timed):
    type: Literal["move"]
    targets: list[FactId] = Field(min_length=1, max_length=12)
    to: UUID


class Microphone(_Timed):
    type: Literal["microphone"]
    device: str = Field(max_length=150)


class MicrophoneOff(_Command):
    type: Literal["microphone_off"]
    stream: UUID


Command = Start | Tap | Move | Microphone | MicrophoneOff
COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def _telling_outages(take: Callable[P, dict[str, Any]]) -> Callable[P, dict[str, Any]]:
    """After an `outage` the same message must be tried again, before any that came later."""

    @wraps(take)
    def told(*args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
        try:
            return take(*args, **kwargs)
        except Exception as error:
            if cause := outage_of(error):
                return {"type": "outage", "now": time.time(), "cause": cause}
            raise

    return told


@_telling_outages
def obey(text: str, access: Access) -> dict[str, Any]:
    command_id = None
    try:
        command_id = str(_Identified.model_validate_json(text).id)
        if "\\u0000" in text.replace("\\\\", ""):
            raise RefusedError("the text holds a null character")
        return _tried(_obey, COMMAND.validate_json(text), access)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        error = cause if first["type"] == "value_error" or not first["loc"] else f"{first['loc'][-1]}: {cause}"
    except RefusedError as refusal:
        error = str(refusal)
    return {"type": "refused", "id": command_id, "error": error}


@_telling_outages
def take_sound(frame: bytes, access: Access) -> dict[str, Any]:
    if len(frame) < FRAME_HEADER.size:
        return {"type": "refused", "id": None, "error": "the frame is shorter than its header"}
    raw_id, first = FRAME_HEADER.unpack_from(frame)
    stream_id = UUID(bytes=raw_id)
    try:
        return _tried(_store, stream_id, first, frame[FRAME_HEADER.size :], access)
    except RefusedError as refusal:
        return {"type": "refused", "id": str(stream_id), "error": str(refusal)}


def move(access: Access, case: Case, to: UUID, command_id: str, at: datetime, facts: list[str]) -> int:
    """A tablet may hand an entry to the next bay's patient, though it cannot read that case."""
    # Never to its own bay, where it would read what an earlier patient's case holds.
    targets = Case.objects.filter(pk=to, bay__isnull=False).exclude(bay=access.bay_id)
    if case.sample or not targets.exists():
        raise RefusedError("an entry can be moved only from a real case to another bay's")
    seq = entries.move(case.pk, to, command_id, at, facts, access.name)
    audit.record(access, audit.Action.CHANGE, "Moved an entry here from another case", to)
    return seq


def _tried(work: Callable[P, dict[str, Any]], *args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
    """A message that fails each time is refused. Or the tablet would send it for ever, ahead of every later one."""
    for _ in range(MOST_TRIES):
        try:
            return work(*args, **kwargs)
        except Exception as error:
            if isinstance(error, RefusedError) or may_pass(error):
                raise
            logger.exception("A tablet's message could not be taken")
    raise RefusedError("the server failed on it, and its log has the cause")


def _obey(command: Command, access: Access) -> dict[str, Any]:
    case = _case_of(command, access)
    seq = _carry_out(command, case, access)
    audit.record(access, audit.Action.CHANGE, AUDITED_AS[command.type], case.pk)
    return {"type": "ack", "id": str(command.id), "case": str(case.pk), "seq": seq}


def _store(stream_id: UUID, first: int, samples: bytes, access: Access) -> dict[str, Any]:
    case = Case.objects.filter(recordings=stream_id, recordings__kind=Recording.Kind.STREAM).first()
    if case is None or not may_add_to(access, case):
        raise RefusedError("no such stream is open")
    chunks = streams.store_chunks(case.pk, stream_id, first, samples)
    return {"type": "stored", "stream": str(stream_id), "chunks": chunks}


def _case_of(command: Command, access: Access) -> Case:
    if isinstance(command, Start):
        _start(command, access)
    case = case_known_as(command.case)
    if case is None or not may_add_to(access, case):
        raise RefusedError("there is no such case")
    return case


def _carry_out(command: Command, case: Case, access: Access) -> int:
    match command:
        case Tap():
            return entries.enter(case.pk, str(command.id), command.moment, command.entry, access.name)
        case Move():
            return move(access, case, command.to, str(command.id), command.moment, command.targets)
        case Microphone():
            streams.open_stream(case.pk, command.id, command.moment, command.device)
        case MicrophoneOff():
            streams.close_stream(case.pk, command.stream)
    return case.last_seq


def _start(command: Start, access: Access) -> None:
    if command.sample and access.can(Ability.BEDSIDE):
        start_case(command.case, command.moment, live=True, sample=True)
    elif command.bay and access.works_in(command.bay) and Bay.objects.filter(pk=command.bay).exists():
        start_in_bay(command.case, command.moment, command.bay)
    else:
        raise RefusedError("a case cannot be started in this bay from here")
