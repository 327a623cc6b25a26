"""Reads a case's log and folds it. Each process keeps its latest cases, and reads and folds only what is new."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from threading import RLock
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone
from pydantic import BaseModel, TypeAdapter

from cdss.cases import models
from cdss.cases.remembered import CASES_KEPT, PerCase
from cdss.protocol.alerts import Alert, alerts_of
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol, Protocols
from cdss.protocol.events import Body, Event, Heard
from cdss.protocol.facts import Activity, Reading, Utterance
from cdss.protocol.trail import trail_of

BODY: TypeAdapter[Body] = TypeAdapter(Body)


class Fold:
    """It never changes, so any thread may read it."""

    def __init__(self, events: Sequence[Event], protocols: Protocols, earlier: "Fold | None" = None) -> None:
        self.events, self.protocols = trail_of(events), protocols
        self.seq = events[-1].seq if events else 0
        self.chart: Chart = Chart(self.events, protocols, earlier.chart if earlier else None)
        self.alerts: list[Alert] = alerts_of(self.chart)

    @property
    def uncorrected(self) -> "Fold":
        """Without the events that were made afterwards."""
        seen = self.chart.memo.filter(_was_seen, self.events)
        return self if len(seen) == len(self.events) else self.chart.memo.call(Fold, seen, self.protocols)


def _was_seen(event: Event) -> bool:
    return not event.afterwards


@dataclass
class _Kept:
    fold: Fold | None = None
    lock: RLock = field(default_factory=RLock)

    def keep(self, folded: Fold) -> None:
        with self.lock:
            if self.fold is None or self.fold.seq < folded.seq:
                self.fold = folded


_kept = PerCase(_Kept)


def fold(case: models.Case) -> Fold:
    """The case as of `case.last_seq` or later. It is the same object until the case changes."""
    kept = _kept.of(case)
    with kept.lock:
        if (last := kept.fold) is None:
            folded = Fold(events_after(case, 0) if case.last_seq else [], protocols_of(case))
        elif case.last_seq > last.seq:
            folded = Fold(last.events.plus(*events_after(case, last.seq)), last.protocols, last)
        else:
            return last
        if connection.in_atomic_block:
            # What a transaction has read may yet be rolled back.
            transaction.on_commit(partial(kept.keep, folded))
        else:
            kept.keep(folded)
        return folded


def fold_as_seen(case: models.Case) -> Fold:
    """The case as the team saw it, with no correction and no later recognition."""
    return Fold(events_after(case, 0, as_seen=True), protocols_of(case))


def forget_folds() -> None:
    _kept.clear()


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


def events_after(case: models.Case, seq: int, as_seen: bool = False) -> list[Event]:
    events = case.events.filter(seq__gt=seq)
    text: Any = F("utterance__text")
    if as_seen:
        events = events.filter(afterwards=False)
        text = Coalesce(NullIf("utterance__first_text", Value("")), text, output_field=TextField())
    spoken = [f"utterance__{name}" for name in ("number", "start", "end", "recording__kind", "recording__timed")]
    rows = events.values_list("seq", "command_id", "time", "author", "afterwards", "body", text, *spoken)
    return [Event(seq, id, time, _body(*rest), author or None, later) for seq, id, time, author, later, *rest in rows]


def _body(
    body: Any, text: str, number: int | None, start: float, end: float, source: str | None, timed: bool | None
) -> Body:
    if number is None:
        if body["kind"] == "monitor":
            body["readings"] = [_shared(Reading, **each) for each in body["readings"]]
        return BODY.validate_python(body)
    body["activities"] = [_shared(Activity, **each) for each in body["activities"]]
    has_audio = source in (models.Recording.Kind.STREAM, models.Recording.Kind.MEDIA)
    utterance = Utterance(start=start, end=end, text=text)
    heard = Heard(number=number, utterance=utterance, understanding=body, has_audio=has_audio, timed=timed is not False)
    for model in (heard, utterance, heard.understanding, heard.understanding.outlook):
        # pydantic gives each its own set of field names, which would be over a third of a case's memory.
        object.__setattr__(model, "__pydantic_fields_set__", _field_names(type(model)))
    return heard


@cache
def _field_names(kind: type[BaseModel]) -> set[str]:
    return set(kind.model_fields)


@lru_cache(4096)
def _shared(kind: type[Activity | Reading], /, **fields: Any) -> Activity | Reading:
    """A long case says the same few things over and over, and one copy of each is enough."""
    return kind(**fields)
