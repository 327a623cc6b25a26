"""Which facts of a log still stand, once withdrawals, strikes and corrections have had their say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf
from operator import attrgetter
from typing import Any

from cdss.protocol.corrections import Relabel, Reword, Undo
from cdss.protocol.doses import amount_in
from cdss.protocol.entries import Enter, Mark, Strike, targets_of
from cdss.protocol.events import Event, Heard, Monitored, Noted, Watched, source_of
from cdss.protocol.facts import GCS_PARTS, ItemClaim, Medication, Reading

# A dose that is both tapped and spoken within this time is one dose.
SAME_DOSE_S = 90
# A reading that a reviewer added is one with the same number that a newer model hears this close to it.
SAME_READING_S = 15


class Standing:
    def __init__(self, events: Iterable[Event]) -> None:
        latest: dict[int, tuple[Event, Heard]] = {}
        entries, measured, spoken = [], [], []
        for event in events:
            match event.body:
                case Heard():
                    latest[event.body.number] = (event, event.body)
                    spoken.append(event)
                case Monitored():
                    measured.append(event)
                case body if not isinstance(body, Watched):
                    entries.append(event)
        undone = {event.body.seq for event in entries if isinstance(event.body, Undo)}
        entries = [event for event in entries if not (event.afterwards and event.seq in undone)]
        self.corrections = sorted((event for event in entries if event.afterwards), key=attrgetter("seq"))
        self._relabel(latest)
        # The order in which recognition read them, which is what a withdrawal counts back through.
        self.heard = sorted(latest.values(), key=lambda pair: (pair[1].utterance.start, pair[1].number))
        self.entries = sorted(entries, key=attrgetter("time", "seq"))
        self.facts: dict[str, Noted[Any]] = {}
        # The ids that a person struck or replaced, those of facts worked out from others too.
        self.removed: set[str] = set()
        self._add_heard()
        as_heard = dict(self.facts)
        self.facts.update((noted.id, noted) for event in measured for noted in event.facts)
        self._add_entries()
        self._restore_reworded(spoken, as_heard)

    def _relabel(self, latest: dict[int, tuple[Event, Heard]]) -> None:
        for labels in (event.body for event in self.corrections):
            if isinstance(labels, Relabel) and labels.number in latest:
                event, heard = latest[labels.number]
                changes = {"activities": labels.activities, "intention": labels.intention}
                heard = heard.model_copy(update={"understanding": heard.understanding.model_copy(update=changes)})
                latest[labels.number] = (replace(event, body=heard), heard)

    def _add_heard(self) -> None:
        for turn, (event, _) in enumerate(self.heard):
            for earlier in withdrawn(self.heard, turn):
                self.facts.pop(earlier.id, None)
            for noted in event.facts:
                self.facts[noted.id] = noted

    def _add_entries(self) -> None:
        for event in self.entries:
            self.facts.update((noted.id, noted) for noted in event.facts)
        for event in self.entries:
            if isinstance(event.body, Strike):
                self.removed.update(event.body.targets)
                for target in event.body.targets:
                    self.facts.pop(target, None)
        self._keep_last_rulings()
        self._count_readings_once()
        # Before corrections, so that correcting a dose does not bring its twin back.
        self._count_doses_once()
        # What now stands in the place of each replaced fact, so that of two corrections the later one wins.
        successors: dict[str, list[str]] = {}
        for event in [*(event for event in self.entries if not event.afterwards), *self.corrections]:
            if isinstance(event.body, Enter) and event.body.replaces:
                self._replace(event, event.body.replaces, successors)

    def _restore_reworded(self, spoken: list[Event], as_heard: dict[str, Noted[Any]]) -> None:
        """A value is struck for what its line then said. If later words give another, that one stands."""
        reworded = {f"u{e.body.number}": e.seq for e in self.corrections if isinstance(e.body, Reword)}
        if not reworded:
            return
        removed_at = {t: e.seq for e in sorted(self.entries, key=attrgetter("seq")) for t in targets_of(e.body)}
        versions: dict[str, list[Event]] = defaultdict(list)
        for event in spoken:
            if isinstance(event.body, Heard):
                versions[f"u{event.body.number}"].append(event)
        entered = [noted for noted in self.facts.values() if noted.by_person]
        for target in sorted(self.removed):
            line, seq = source_of(target), removed_at.get(target, inf)
            if seq > reworded.get(line, 0) or not (before := [e for e in versions[line] if e.seq < seq]):
                continue
            now = as_heard.get(target)
            is_new = _stated(versions[line][-1], target) not in ([], _stated(before[-1], target))
            if is_new and not (now and any(_takes_place_of(now, own) for own in entered)):
                self.removed.remove(target)
                self.facts.update({target: now} if now else {})

    def _keep_last_rulings(self) -> None:
        """A reviewer's latest mark of an item sets every other mark of it aside, but for later ticks that agree."""
        marks = [noted for event in self.corrections for noted in event.facts if noted.id in self.facts]
        rulings = {noted.fact.item: noted for noted in marks if isinstance(noted.fact, Mark)}
        for noted in (noted for event in self.entries if isinstance(event.body, Mark) for noted in event.facts):
            if (ruling := rulings.get(noted.fact.item, noted)) is not noted:
                repeats = noted.fact.state == ruling.fact.state == "done" and noted.time > ruling.time
                if noted.event.afterwards or not repeats:
                    self.facts.pop(noted.id, None)

    def _count_readings_once(self) -> None:
        added = (n for event in self.corrections for n in event.facts if isinstance(n.fact, Reading))
        for noted in [noted for noted in added if noted.id in self.facts]:
            for event, _ in self.heard:
                if event.afterwards and abs(event.time - noted.time) <= SAME_READING_S:
                    for twin in (heard for heard in event.facts if heard.fact == noted.fact):
                        self.facts.pop(twin.id, None)

    def _count_doses_once(self) -> None:
        given = [n for n in self.facts.values() if isinstance(n.fact, Medication) and n.fact.status == "given"]
        fulfilled: set[str] = set()
        for tapped in given:
            if not isinstance(entry := tapped.event.body, Enter) or self.facts.keys() & set(entry.replaces):
                continue
            twins = (n for n in given if n.id in self.facts and not n.by_person and same_dose(n, tapped))
            if entry.fulfils in fulfilled:
                del self.facts[tapped.id]
            elif twin := min(twins, key=lambda heard: abs(heard.time - tapped.time), default=None):
                # A confirmed dose comes here once a newer model has heard it in another utterance, and it stays.
                says_more = twin.fact.amount and not tapped.fact.amount and not entry.replaces
                del self.facts[tapped.id if says_more else twin.id]
            fulfilled |= {entry.fulfils} if entry.fulfils else set()

    def _replace(self, event: Event, targets: tuple[str, ...], successors: dict[str, list[str]]) -> None:
        own = [noted.id for noted in event.facts]
        stale, waiting = set[str](), list(targets)
        while waiting:
            if (target := waiting.pop()) not in stale and target not in own:
                stale.add(target)
                waiting += successors.get(target, [])
        self.removed |= stale
        times = [time for target in stale if (time := self._time_of(target)) is not None]
        for target in stale:
            self.facts.pop(target, None)
        for noted in event.facts:
            if noted.id in self.facts:
                self.facts[noted.id] = replace(noted, time=max(times, default=noted.time))
        successors.update(dict.fromkeys(targets, own))

    def _time_of(self, fact_id: str) -> float | None:
        """A GCS total that was only summed has the time of the part that completed it."""
        source = source_of(fact_id)
        siblings = (self.facts.get(f"{source}/{part}") for part in GCS_PARTS)
        noted = self.facts.get(fact_id) or next(filter(None, siblings), None)
        return noted.time if noted else None


def withdrawn(heard: Sequence[tuple[Event, Heard]], turn: int) -> Iterator[Noted[Any]]:
    """The values that the utterance at `turn` takes back."""
    for withdrawal in heard[turn][1].understanding.withdrawals:
        if withdrawal.turns_back <= turn:
            stated = heard[turn - withdrawal.turns_back][0].facts
            yield from (noted for noted in stated if getattr(noted.fact, "name", None) == withdrawal.name)


def _stated(line: Event, fact_id: str) -> list[dict[str, Any]]:
    """The value of that id, and for a GCS total its parts, however surely they were heard."""
    ids = {fact_id, *(fact_id.removesuffix("gcs") + part for part in GCS_PARTS)}
    values = (noted.fact for noted in line.facts if noted.id in ids and not isinstance(noted.fact, ItemClaim))
    return [value.model_dump(exclude={"sure"}) for value in values]


def _takes_place_of(heard: Noted[Any], entered: Noted[Any]) -> bool:
    if entered.time == heard.time:
        return bool(getattr(entered.fact, "name", None) == heard.fact.name)
    return bool(entered.fact == heard.fact) and abs(entered.time - heard.time) <= SAME_READING_S


def same_dose(one: Noted[Medication], other: Noted[Medication]) -> bool:
    a, b = one.fact, other.fact
    agree = not a.amount or not b.amount or amount_in(b.unit or "", a, None) == b.amount
    return (a.name, a.origin) == (b.name, b.origin) and agree and abs(one.time - other.time) <= SAME_DOSE_S
