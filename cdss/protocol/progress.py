"""The phase of a case, how complete it is and how long it has left, at any moment."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from math import exp, inf
from operator import attrgetter
from typing import Any

from cdss.protocol.corrections import Boundaries
from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Mark, SetPhase
from cdss.protocol.events import Heard, Noted, Watched
from cdss.protocol.facts import PHASES, Outlook, Phase, Reading
from cdss.protocol.record import Record
from cdss.protocol.view import ProgressView
from cdss.protocol.vitals import VITAL_SIGNS

ESTIMATE_EVERY_S = 5
# A watcher has heard the speech too, so its word stands. After this long without one, speech alone leads again.
WATCHED_FOR_S = 15
TIME = attrgetter("time")


class Progress:
    def __init__(self, record: Record, protocol: Protocol) -> None:
        self._record, self._protocol = record, protocol
        self._outlooks = list(self._recognised())
        # What the time left rests on after each outlook. A departure that a person overrides says nothing of it.
        self._timings: list[Noted[Outlook] | None] = [None]
        for noted in self._outlooks:
            self._timings.append(self._timings[-1] if noted.fact.phase == "departure" else noted)
        if boundaries := record.boundaries:
            self.changes = list(_reviewed(boundaries))
        else:
            recognised = list(self._recognised_changes())
            # Confirming a tick or a number in review must not move the phases that were heard.
            entered = (noted for noted in self._entered_phases() if not (recognised and noted.event.afterwards))
            self.changes = list(_settled(sorted([*recognised, *entered], key=TIME)))
        # When the patient arrived, as it was known after each change.
        self._arrivals: list[float | None] = [None]
        for change in self.changes:
            known, body = self._arrivals[-1], change.event.body
            began = body.utterance.start if isinstance(body, Heard) else change.time
            self._arrivals.append(None if change.fact == "pre_arrival" else began if known is None else known)

    @property
    def arrival(self) -> float | None:
        """The start of the words, or the tap, that last took the case out of "pre_arrival"."""
        return self._arrivals[-1]

    @property
    def starts(self) -> dict[Phase, Noted[Phase]]:
        """The start of each phase, but for those that were taken back."""
        starts: dict[Phase, Noted[Phase]] = {}
        for change in self.changes:
            starts = {phase: n for phase, n in starts.items() if PHASES.index(phase) <= PHASES.index(change.fact)}
            starts.setdefault(change.fact, change)
        return starts

    def at(self, time: float) -> ProgressView:
        return self._estimate(time, bisect_right(self._outlooks, time, key=TIME))

    def until(self, now: float) -> Iterator[ProgressView]:
        """An estimate after each outlook, and every five seconds between them."""
        tick, times = 0, [noted.time for noted in self._outlooks if noted.time <= now]
        for known, time in enumerate([*times, now]):
            while tick < time:
                yield self._estimate(tick, known)
                tick += ESTIMATE_EVERY_S
            if known < len(times):
                yield self._estimate(time, known + 1)
                tick += ESTIMATE_EVERY_S * (tick == time)

    def _estimate(self, time: float, outlooks_known: int) -> ProgressView:
        changed = bisect_right(self.changes, time, key=TIME)
        phase = self.changes[changed - 1].fact if changed else "pre_arrival"
        if phase == "departure":
            return {"time": time, "phase": phase, "completeness": 1.0, "remaining_s": 0.0}
        arrived = self._arrivals[changed]
        arrival = time if arrived is None else min(arrived, time)
        latest = self._timings[outlooks_known]
        passed = time - max(latest.time if latest else arrival, arrival)
        remaining = _run_down(latest.fact.remaining_s if latest else self._protocol.typical_duration_s, passed)
        completeness = round((time - arrival) / (time - arrival + remaining), 3) if time > arrival else 0.0
        view: ProgressView = {
            "time": time,
            "phase": phase,
            "completeness": completeness,
            "remaining_s": round(remaining),
        }
        if latest and latest.fact.range_s:
            low, high = latest.fact.range_s
            view["range_s"] = (round(max(low - passed, 0)), round(_run_down(high, passed)))
        return view

    def _recognised(self) -> Iterator[Noted[Outlook]]:
        """Speech or the watcher leads. The other must catch up first, so no change of leader takes a phase back."""
        watched = [Noted(f"{event.id}/phase", event.time, body.outlook, event) for event, body in self._record.watched]
        watcher_leads, seen_at, phase = False, -inf, 0
        for noted in sorted([*self._heard(), *watched], key=TIME):
            is_seen, claimed = isinstance(noted.event.body, Watched), PHASES.index(noted.fact.phase)
            if is_seen == watcher_leads or (claimed >= phase and (is_seen or noted.time > seen_at + WATCHED_FOR_S)):
                watcher_leads, seen_at, phase = is_seen, noted.time if is_seen else seen_at, claimed
                yield noted

    def _heard(self) -> Iterator[Noted[Outlook]]:
        """Overlapping speech can end out of order, and knowledge cannot."""
        known = 0.0
        for event, heard in self._record.heard:
            known = max(known, event.time)
            yield Noted(f"u{heard.number}/phase", known, heard.understanding.outlook, event)

    def _recognised_changes(self) -> Iterator[Noted[Phase]]:
        """Only changes count, so that a phase which a person has set back is not pushed on again."""
        phase = "pre_arrival"
        for noted in self._outlooks:
            if noted.fact.phase != phase:
                phase = noted.fact.phase
                yield Noted(noted.id, noted.time, noted.fact.phase, noted.event)

    def _entered_phases(self) -> Iterator[Noted[Any]]:
        for tap in self._record.of(SetPhase):
            yield Noted(tap.id, tap.time, tap.fact.phase, tap.event)
        for reading in self._record.of(Reading):
            if reading.by_person and reading.fact.origin == "team" and reading.fact.name in VITAL_SIGNS:
                yield Noted(reading.id, reading.time, "arrival", reading.event)
        marks = self._record.of(Mark)
        undone = {mark.fact.item: mark.time for mark in marks if mark.fact.state == "open"}
        for mark in marks:
            item = self._protocol.items.get(mark.fact.item)
            if item and item.starts_phase and mark.fact.state == "done" and mark.time > undone.get(item.code, -1):
                yield Noted(mark.id, mark.time, item.starts_phase, mark.event)


def _settled(claims: Iterable[Noted[Phase]]) -> Iterator[Noted[Phase]]:
    """A tap on a phase always holds. Recognition may take back its own word, but never a person's."""
    shown = recognised = entered = 0
    for claim in claims:
        before, claimed = shown, PHASES.index(claim.fact)
        if isinstance(claim.event.body, SetPhase):
            shown = entered = claimed
        elif claim.by_person:
            shown, entered = max(shown, claimed), max(entered, claimed)
        else:
            shown = max(shown, claimed) if claimed > recognised else max(min(shown, claimed), entered)
            recognised = claimed
        if shown != before:
            yield Noted(claim.id, claim.time, PHASES[shown], claim.event)


def _reviewed(boundaries: Noted[Boundaries]) -> Iterator[Noted[Phase]]:
    for phase in PHASES[1:]:
        if phase in boundaries.fact.starts:
            yield Noted(boundaries.id, boundaries.fact.starts[phase], phase, boundaries.event)


def _run_down(remaining: float, passed: float) -> float:
    """Counts down in silence, ever more slowly, since only a departure can finish a case."""
    return remaining * exp(-passed / max(remaining, 1))
