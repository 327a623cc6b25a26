"""Reads a case's log and folds it. Each process keeps its latest cases, and fetches only the events that are new."""

import json
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any
from uuid import UUID

from django.db.models import F, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone
from pydantic import TypeAdapter

from cdss.cases import models
from cdss.protocol.alerts import Alert, alerts_of
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol, Protocols
from cdss.protocol.events import Body, Event, Heard
from cdss.protocol.facts import Utterance

BODY: TypeAdapter[Body] = TypeAdapter(Body)
CASES_KEPT = 128


@dataclass(frozen=True)
class Fold:
    events: list[Event]
    protocols: Protocols

    @property
    def seq(self) -> int:
        return self.events[-1].seq if self.events else 0

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.events, self.protocols)

    @cached_property
    def alerts(self) -> list[Alert]:
        return alerts_of(self.chart)


@dataclass
class _Kept:
    fold: Fold | None = None
    revision: int = 0
    lock: Lock = field(default_factory=Lock)


def fold(case: models.Case) -> Fold:
    """The case as of `case.last_seq` or later. What is read is kept, so call it before appending in a transaction."""
    kept = _kept(case.pk)
    with kept.lock:
        if case.revision > kept.revision:
            kept.fold, kept.revision = None, case.revision
        current = kept.fold or Fold([], protocols_of(case))
        if case.last_seq > current.seq:
            current = Fold(current.events + events_after(case, current.seq), current.protocols)
        kept.fold = current
        return current


def fold_as_seen(case: models.Case) -> Fold:
    """The case as the team saw it, with no correction and no later recognition."""
    return Fold(events_after(case, 0, as_seen=True), protocols_of(case))


def forget_folds() -> None:
    _kept.cache_clear()


def clock(case: models.Case, folded: Fold | None = None) -> float:
    """Time passes with the wall clock in a live case, and otherwise with the sound that has been listened to."""
    passed = round(case.seconds_at(timezone.now()), 3) if case.live else case.listened_until()
    return (folded or fold(case)).chart.record.clock(passed)


def protocols_of(case: models.Case) -> Protocols:
    return _protocols(case.pk, case.adult_protocol_id, case.paediatric_protocol_id)


@lru_cache(CASES_KEPT)
def _protocols(case_id: UUID, adult_id: int, paediatric_id: int) -> Protocols:
    versions = models.ProtocolVersion.objects.in_bulk([adult_id, paediatric_id])
    adult, paediatric = (_parsed(json.dumps(versions[pk].document)) for pk in (adult_id, paediatric_id))
    return Protocols(adult=adult, paediatric=paediatric)


@lru_cache(16)
def _parsed(document: str) -> Protocol:
    return Protocol.model_validate_json(document)


@lru_cache(CASES_KEPT)
def _kept(case_id: UUID) -> _Kept:
    return _Kept()


def events_after(case: models.Case, seq: int, as_seen: bool = False) -> list[Event]:
    events = case.events.filter(seq__gt=seq)
    text: Any = F("utterance__text")
    if as_seen:
        events = events.filter(afterwards=False)
        text = Coalesce(NullIf("utterance__first_text", Value("")), text, output_field=TextField())
    spoken = [f"utterance__{name}" for name in ("number", "start", "end", "recording__kind")]
    rows = events.values_list("seq", "command_id", "time", "author", "afterwards", "body", text, *spoken)
    return [Event(seq, id, time, _body(*rest), author or None, later) for seq, id, time, author, later, *rest in rows]


def _body(body: Any, text: str, number: int | None, start: float, end: float, source: str | None) -> Body:
    if number is None:
        return BODY.validate_python(body)
    has_audio = source in (models.Recording.Kind.STREAM, models.Recording.Kind.MEDIA)
    utterance = Utterance(start=start, end=end, text=text)
    return Heard(number=number, utterance=utterance, understanding=body, has_audio=has_audio)
