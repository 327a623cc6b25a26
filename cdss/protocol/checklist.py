"""The state of each checklist item."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Mark
from cdss.protocol.events import Noted
from cdss.protocol.facts import ItemClaim, Medication
from cdss.protocol.patient import Patient
from cdss.protocol.record import Record
from cdss.protocol.view import ItemState
from cdss.protocol.vitals import Vitals

# Talk of an item just after its undo is likely about the same thing, so it is offered and not ticked.
DOUBT_AFTER_UNDO_S = 15
# An item that nobody has spoken of for this long is no longer shown as requested or in progress.
UNDER_WAY_FOR_S = 300
EXHALED_CO2 = 10
# An offer this sure is more likely done than not, so no alert says that it was not heard.
LIKELY = 0.5

Signal = tuple[float, ItemState, Noted[Any]]


@dataclass
class ItemHistory:
    ticks: list[Noted[Any]] = field(default_factory=list)
    set_aside: Noted[Mark] | None = None
    offer: Noted[Any] | None = None
    under_way: Noted[ItemClaim] | None = None
    likely_at: float = float("inf")

    @property
    def settled_at(self) -> float:
        return min((noted.time for noted in (*self.ticks[:1], self.set_aside) if noted), default=float("inf"))

    def state(self, now: float) -> tuple[ItemState, Noted[Any] | None]:
        if self.set_aside:
            return "not_applicable", self.set_aside
        if self.ticks:
            return "done", next((tick for tick in self.ticks if tick.by_person), self.ticks[0])
        if self.offer:
            return "heard", self.offer
        if self.under_way and now - self.under_way.time < UNDER_WAY_FOR_S:
            return self.under_way.fact.state, self.under_way
        return "open", None


def item_histories(record: Record, protocol: Protocol, vitals: Vitals, patient: Patient) -> dict[str, ItemHistory]:
    signals: dict[str, list[Signal]] = defaultdict(list)
    for code, state, noted in _signals(record, protocol, vitals, patient):
        signals[code].append((noted.time, state, noted))
    # A carbon dioxide reading through a new tube is its confirmation. From speech, the model has to agree.
    if intubated := _history(signals["intubation"]).ticks:
        exhaled = (n for n in vitals.readings["etco2"] if n.time >= intubated[0].time and n.fact.value >= EXHALED_CO2)
        signals["tube_confirmed"] += [(n.time, "done" if n.by_person else "heard", n) for n in exhaled]
    for ruling in (mark for mark in record.of(Mark) if mark.event.afterwards):
        signals[ruling.fact.item] = _as_ruled(signals[ruling.fact.item], ruling)
    return {code: _history(signals[code]) for code in protocol.items}


def _signals(
    record: Record, protocol: Protocol, vitals: Vitals, patient: Patient
) -> Iterator[tuple[str, ItemState, Noted[Any]]]:
    """A person's marks come last, so that they win over anything of the same moment."""
    yield from ((claim.fact.item, claim.fact.state, claim) for claim in record.of(ItemClaim))
    given = [n for n in record.of(Medication) if n.fact.status == "given" and n.fact.origin == "team"]
    for item in protocol.items.values():
        if item.measure:
            readings = patient.accepted.get(item.measure) or vitals.readings[item.measure]
            yield from ((item.code, "done", reading) for reading in readings)
        if item.medication:
            # Only the model's judgement ticks from speech: a drug's name beside "given" is too little.
            doses = (dose for dose in given if item.medication in (dose.fact.name, dose.fact.category))
            yield from ((item.code, "done" if dose.by_person else "heard", dose) for dose in doses)
    yield from ((mark.fact.item, mark.fact.state, mark) for mark in record.of(Mark))


def _as_ruled(signals: list[Signal], ruling: Noted[Mark]) -> list[Signal]:
    """A reviewer knows the whole case: the item was first done at the ruling's time, or else never."""
    since = ruling.time if ruling.fact.state == "done" else float("inf")
    own: list[Signal] = [] if ruling.fact.state == "open" else [(ruling.time, ruling.fact.state, ruling)]
    return own + [
        (time, state, noted) for time, state, noted in signals if time > since or state in ("requested", "in_progress")
    ]


def _history(signals: list[Signal]) -> ItemHistory:
    history, doubt_until = ItemHistory(), -1.0
    for time, state, noted in sorted(signals, key=itemgetter(0)):
        if state == "open":
            history, doubt_until = ItemHistory(), time + DOUBT_AFTER_UNDO_S
        elif state == "not_applicable":
            history = ItemHistory(set_aside=noted)
        elif state == "done" and noted.by_person:
            history.ticks.append(noted)
            history.set_aside = None
        elif state == "done" and time > doubt_until and not history.set_aside:
            history.ticks.append(noted)
        elif state in ("done", "heard"):
            history.offer = noted
            if isinstance(noted.fact, ItemClaim) and noted.fact.confidence >= LIKELY and time > doubt_until:
                history.likely_at = min(history.likely_at, time)
        else:
            history.under_way = noted
    return history
