"""The state of each checklist item."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Mark
from cdss.protocol.events import Noted
from cdss.protocol.facts import ItemClaim, Medication, Reading
from cdss.protocol.patient import Patient
from cdss.protocol.record import Record
from cdss.protocol.trail import EMPTY, TIME, Trail
from cdss.protocol.view import ItemState
from cdss.protocol.vitals import Vitals

# Talk of an item just after its undo is likely about the same thing, so it is offered and not ticked.
DOUBT_AFTER_UNDO_S = 15
# An item that nobody has spoken of for this long is no longer shown as requested or in progress.
UNDER_WAY_FOR_S = 300
EXHALED_CO2 = 10
# An offer this sure is more likely done than not, so no alert says that it was not heard.
LIKELY = 0.5


class Offer(NamedTuple):
    """A reading that suggests an item, but does not tick it."""

    time: float
    noted: Noted[Any]


Signal = Noted[Any] | Offer


@dataclass
class ItemHistory:
    ticks: Trail[Noted[Any]] = EMPTY
    first_by_person: Noted[Any] | None = None
    set_aside: Noted[Mark] | None = None
    offer: Noted[Any] | None = None
    under_way: Noted[ItemClaim] | None = None
    likely_at: float = inf
    doubt_until: float = -1

    @property
    def settled_at(self) -> float:
        return min(self.ticks[0].time if self.ticks else inf, self.set_aside.time if self.set_aside else inf)

    def state(self, now: float) -> tuple[ItemState, Noted[Any] | None]:
        if self.set_aside:
            return "not_applicable", self.set_aside
        if self.ticks:
            return "done", self.first_by_person or self.ticks[0]
        if self.offer:
            return "heard", self.offer
        if self.under_way and now - self.under_way.time < UNDER_WAY_FOR_S:
            return self.under_way.fact.state, self.under_way
        return "open", None

    def take(self, signal: Signal) -> None:
        state, time, noted = _state_of(signal), signal.time, signal.noted if isinstance(signal, Offer) else signal
        if state == "open":
            vars(self).update(vars(ItemHistory(doubt_until=time + DOUBT_AFTER_UNDO_S)))
        elif state == "not_applicable":
            vars(self).update(vars(ItemHistory(set_aside=noted, doubt_until=self.doubt_until)))
        elif state == "done" and noted.by_person:
            self.ticks, self.set_aside = self.ticks.plus(noted), None
            self.first_by_person = self.first_by_person or noted
        elif state == "done" and time > self.doubt_until and not self.set_aside:
            self.ticks = self.ticks.plus(noted)
        elif state in ("done", "heard"):
            self.offer = noted
            if isinstance(noted.fact, ItemClaim) and noted.fact.confidence >= LIKELY and time > self.doubt_until:
                self.likely_at = min(self.likely_at, time)
        else:
            self.under_way = noted


def item_histories(record: Record, protocol: Protocol, vitals: Vitals, patient: Patient) -> dict[str, ItemHistory]:
    memo = record.memo
    claims, marks = by_item(record, ItemClaim), by_item(record, Mark)
    rulings = memo.group(_item_ruled, record.of(Mark))

    def signals(code: str) -> Trail[Signal]:
        """A person's marks come last, so that they win over anything of the same moment."""
        item, readings, doses = protocol.items.get(code), EMPTY, EMPTY
        if item and item.measure:
            known = patient.accepted.get(item.measure)
            readings = Trail(known) if known else vitals.readings[item.measure]
        if item and item.medication:
            doses = memo.filter(_gives, record.of(Medication), item.medication, of=code)
        return memo.merge(claims[code], readings, doses, marks[code], of=("signals", code))

    def history(code: str) -> ItemHistory:
        told = signals(code)
        if code == "tube_confirmed" and (tubes := memo.scan(ItemHistory, signals("intubation")).ticks):
            told = memo.merge(told, memo.scan(_Exhaled, vitals.readings["etco2"], tubes[0].time).signals, of="exhaled")
        for ruling in rulings[code]:
            told = memo.call(_as_ruled, told, ruling, of=code)
        return memo.scan(ItemHistory, told, of=code)

    return {code: history(code) for code in protocol.items}


def by_item(record: Record, kind: type[ItemClaim | Mark]) -> Mapping[str, Trail[Noted[Any]]]:
    return record.memo.group(_item, record.of(kind), of=kind)


@dataclass
class _Exhaled:
    """A carbon dioxide reading through a new tube is its confirmation. From speech, the model has to agree."""

    intubated_at: float
    signals: Trail[Signal] = EMPTY

    def take(self, noted: Noted[Reading]) -> None:
        if noted.time >= self.intubated_at and noted.fact.value >= EXHALED_CO2:
            self.signals = self.signals.plus(noted if noted.by_person else Offer(noted.time, noted))


def _state_of(signal: Signal) -> ItemState:
    if isinstance(signal, Offer):
        return "heard"
    if type(signal.fact) is Medication:
        # Only the model's judgement ticks from speech: a drug's name beside "given" is too little.
        return "done" if signal.by_person else "heard"
    return "done" if type(signal.fact) is Reading else signal.fact.state


def _as_ruled(signals: Trail[Signal], ruling: Noted[Mark]) -> Trail[Signal]:
    """A reviewer knows the whole case: the item was first done at the ruling's time, or else never."""
    since = ruling.time if ruling.fact.state == "done" else inf
    own: list[Signal] = [] if ruling.fact.state == "open" else [ruling]
    kept = [each for each in signals if each.time > since or _state_of(each) in ("requested", "in_progress")]
    return Trail(sorted(own + kept, key=TIME))


def _item(noted: Noted[ItemClaim | Mark]) -> str:
    return noted.fact.item


def _item_ruled(mark: Noted[Mark]) -> str | None:
    return mark.fact.item if mark.event.afterwards else None


def _gives(dose: Noted[Medication], medication: str) -> bool:
    given = dose.fact
    return given.status == "given" and given.origin == "team" and medication in (given.name, given.category)
