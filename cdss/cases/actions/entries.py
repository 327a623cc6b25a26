"""A person's taps."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from cdss.cases.actions.log import append, locked
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case, Event
from cdss.cases.reading import clock, fold, protocols_of
from cdss.protocol.entries import End, Enter, Entry, Mark, Note, Strike
from cdss.protocol.events import LONGEST_CASE_S, Body, Monitored, Noted
from cdss.protocol.facts import Detail, Finding, ItemClaim, Medication, Reading


def enter(case_id: UUID, command_id: str, at: datetime, entry: Entry | Monitored, author: str) -> int:
    """Returns the entry's sequence number, which is the same when the command is sent again."""
    with locked(case_id) as case:
        return append_once(case, command_id, time_of(case, at), entry, author)


@transaction.atomic
def move(source_id: UUID, target_id: UUID, command_id: str, at: datetime, facts: list[str], author: str) -> int:
    """Strikes facts from one case and enters them in another, each at the true moment at which it was said."""
    if source_id == target_id:
        raise RefusedError("an entry cannot be moved to its own case")
    # Locked in one order, so that two moves in opposite directions cannot wait for each other.
    cases = {
        case.pk: case for case in Case.objects.filter(pk__in=[source_id, target_id]).order_by("pk").select_for_update()
    }
    source, target = cases[source_id], cases[target_id]
    if done := source.events.filter(command_id=command_id).first():
        return done.seq
    standing = fold(source).chart.standing
    if not all(fact in standing for fact in facts):
        raise RefusedError("the entry is no longer in this case")
    moved = [standing[fact] for fact in facts]
    for number, entry in enumerate(_as_entries(moved)):
        said_at = source.started_at + timedelta(seconds=moved[0].time)
        append_once(target, f"{command_id}.{number}", time_of(target, said_at), entry, author)
    return append_once(source, command_id, time_of(source, at), Strike(targets=tuple(facts)), author)


def time_of(case: Case, at: datetime) -> float:
    """A device's word for when something happened is taken, unless it lies in the future."""
    if not case.live:
        return clock(case)
    now = timezone.now()
    # Posted utterances can run a live case's clock ahead of the wall's, and a tap then belongs after them.
    spoken = case.utterances.filter(recording=None, end__gt=case.seconds_at(now)).aggregate(end=Max("end", default=0))
    return round(min(max(case.seconds_at(min(at, now)), float(spoken["end"])), LONGEST_CASE_S), 3)


def append_once(case: Case, command_id: str, time: float, entry: Body, author: str, afterwards: bool = False) -> int:
    """`case` comes from `locked`."""
    if stored := case.events.filter(command_id=command_id).first():
        return stored.seq
    if isinstance(entry, Mark) and not protocols_of(case).has_item(entry.item):
        raise RefusedError(f"this case's protocol has no item {entry.item}")
    body = entry.model_dump(mode="json")
    event = Event(command_id=command_id, time=time, kind=entry.kind, body=body, author=author, afterwards=afterwards)
    append(case, [event])
    if isinstance(entry, End):
        case.ended = case.events.filter(kind="end").latest("time", "seq").body["ended"]
        case.save(update_fields=["ended"])
    return event.seq


def _as_entries(moved: list[Noted[Any]]) -> list[Entry]:
    entries: list[Entry] = []
    values = []
    for fact in (noted.fact for noted in moved):
        if isinstance(fact, Reading | Finding | Medication | Detail):
            values.append(fact)
        elif isinstance(fact, Mark | Note):
            entries.append(fact)
        elif isinstance(fact, ItemClaim) and fact.state == "done":
            entries.append(Mark(item=fact.item, state="done"))
        else:
            raise RefusedError("only a tick, a value or a note can be moved")
    return [*entries, Enter(values=tuple(values))] if values else entries
