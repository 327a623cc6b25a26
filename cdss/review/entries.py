"""A case's ticks, values and notes as one list, with what a reviewer needs to confirm, correct or strike each."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any, Literal

from typing_extensions import TypedDict

from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Arrive, Mark, Note
from cdss.protocol.events import Heard, Noted, Source
from cdss.protocol.facts import Detail, Finding, ItemClaim, Medication, Reading
from cdss.protocol.wording import describe

Kind = Literal["tick", "reading", "finding", "medication", "detail", "note"]


class Entry(TypedDict):
    id: str
    time: float
    kind: Kind
    label: str
    source: Source
    author: str | None
    # Made in review.
    afterwards: bool
    # The number of the utterance that it was heard in.
    line: int | None
    # Heard, but not well enough to count until a person confirms it.
    doubtful: bool
    # A tick's item.
    item: str | None
    # A tick that follows from a value, and so is no fact that could be struck.
    derived: bool
    # What `enter` takes to confirm it.
    value: dict[str, Any] | None


def entries_of(chart: Chart) -> list[Entry]:
    """A monitor's readings are too many to list: the plots and the checklist have them."""
    return sorted([*_values(chart), *_ticks(chart)], key=itemgetter("time"))


def label_of(fact: object, protocol: Protocol) -> str:
    match fact:
        case Note():
            return f"Note: {fact.text}"
        case Arrive():
            return f"{fact.role} arrived"
        case ItemClaim(item=code) | Mark(item=code):
            return protocol.items[code].label if code in protocol.items else code
        case Detail():
            return f"{fact.name.capitalize()}: {fact.text}"
        case Reading(name="minutes_since_injury"):
            return f"Injured {fact.value:g} min earlier"
        case Reading(name="age" | "weight"):
            return describe(fact, protocol)
        case Reading() | Finding() | Medication():
            denied = ": no" * (isinstance(fact, Finding) and not fact.present)
            ordered = " ordered" * (isinstance(fact, Medication) and fact.status == "ordered")
            return describe(fact, protocol) + denied + ordered + " (crew)" * (fact.origin == "crew")
    return ""


def _values(chart: Chart) -> Iterator[Entry]:
    found = {noted.fact.name for noted in chart.record.of(Finding) if noted.fact.present}
    for noted in chart.standing.values():
        fact = noted.fact
        if isinstance(fact, Note | Arrive):
            yield _entry(noted, "note", label_of(fact, chart.protocol))
        # That a finding is absent matters only if it was once present.
        elif noted.source == "monitor" or (isinstance(fact, Finding) and fact.name not in found):
            continue
        elif isinstance(fact, Reading | Finding | Medication | Detail):
            entry = _entry(noted, fact.kind, label_of(fact, chart.protocol))
            entry["doubtful"] = noted.id in chart.patient.doubted or (isinstance(fact, Reading) and not fact.sure)
            entry["value"] = fact.model_dump(exclude={"sure"})
            yield entry


def _ticks(chart: Chart) -> Iterator[Entry]:
    for code, history in chart.items.items():
        state, noted = history.state(float("inf"))
        if noted is None:
            continue
        label = chart.protocol.items[code].label + ": not applicable" * (state == "not_applicable")
        entry = _entry(noted, "tick", label)
        entry["item"], entry["doubtful"] = code, state == "heard"
        if state == "done":
            entry["time"] = history.ticks[0].time
        if not isinstance(noted.fact, ItemClaim | Mark):
            entry["id"], entry["derived"] = f"{noted.id}>{code}", True
        yield entry


def _entry(noted: Noted[Any], kind: Kind, label: str) -> Entry:
    body = noted.event.body
    return {
        "id": noted.id,
        "time": noted.time,
        "kind": kind,
        "label": label,
        "source": noted.source,
        "author": noted.event.author,
        "afterwards": noted.event.afterwards and noted.by_person,
        "line": body.number if isinstance(body, Heard) else None,
        "doubtful": False,
        "item": None,
        "derived": False,
        "value": None,
    }
