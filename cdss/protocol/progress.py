"""The phase of a case, how complete it is and how long it has left, at any moment."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import exp, inf

from cdss.protocol.corrections import Boundaries
from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Mark, SetPhase
from cdss.protocol.events import Event, Heard, Noted, Watched
from cdss.protocol.facts import PHASES, Outlook, Phase, Reading
from cdss.protocol.record import Record
from cdss.protocol.trail import EMPTY, TIME, Trail
from cdss.protocol.view import ProgressView
from cdss.protocol.vitals import VITAL_SIGNS

ESTIMATE_EVERY_S = 5
# A watcher has heard the speech too, so its word stands. After this long without one, speech alone leads again.
WATCHED_FOR_S = 15


class Progress:
    def __init__(self, record: Record, protocol: Protocol) -> None:
        memo, self._protocol = record.memo, protocol
        heard = memo.scan(_HeardOutlooks, record.heard).outlooks
        recognised = memo.scan(_Recognised, memo.merge(heard, record.watched, of="outlooks"))
        self._outlooks, self._timings = recognised.outlooks, recognised.timings
        if boundaries := record.boundaries:
            self.changes = list(_reviewed(boundaries))
        else:
            measured = memo.filter(_is_entered_vital, record.of(Reading))
            entered = memo.call(_entered_phases, record.of(SetPhase), measured, record.of(Mark), protocol)
            self.changes = memo.call(_changes, recognised.changes, entered)
        self._arrivals = memo.call(_arrivals, self.changes)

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


@dataclass
class _HeardOutlooks:
    outlooks: Trail[Noted[Outlook]] = EMPTY
    known_at: float = 0.0

    def take(self, line: tuple[Event, Heard]) -> None:
        event, heard = line
        # Overlapping speech can end out of order, and knowledge cannot.
        self.known_at = max(self.known_at, event.time)
        outlook = Noted(f"u{heard.number}/phase", self.known_at, heard.understanding.outlook, event)
        self.outlooks = self.outlooks.plus(outlook)


@dataclass
class _Recognised:
    """Speech or the watcher leads. The other must catch up first, so no change of leader takes a phase back."""

    outlooks: Trail[Noted[Outlook]] = EMPTY
    # What the time left rests on after each outlook. A departure that a person overrides says nothing of it.
    timings: Trail[Noted[Outlook] | None] = EMPTY.plus(None)  # noqa: RUF009
    # Only changes count, so that a phase which a person has set back is not pushed on again.
    changes: Trail[Noted[Phase]] = EMPTY
    watcher_leads: bool = False
    seen_at: float = -inf
    phase: Phase = "pre_arrival"

    def take(self, noted: Noted[Outlook]) -> None:
        is_seen, phase = type(noted.event.body) is Watched, noted.fact.phase
        caught_up = PHASES.index(phase) >= PHASES.index(self.phase)
        if is_seen == self.watcher_leads or (caught_up and (is_seen or noted.time > self.seen_at + WATCHED_FOR_S)):
            self.outlooks = self.outlooks.plus(noted)
            self.timings = self.timings.plus(self.timings[-1] if phase == "departure" else noted)
            if phase != self.phase:
                self.changes = self.changes.plus(Noted(noted.id, noted.time, phase, noted.event))
            self.watcher_leads, self.seen_at, self.phase = is_seen, noted.time if is_seen else self.seen_at, phase


def _is_entered_vital(reading: Noted[Reading]) -> bool:
    return reading.by_person and reading.fact.origin == "team" and reading.fact.name in VITAL_SIGNS


def _entered_phases(
    taps: Trail[Noted[SetPhase]], readings: Trail[Noted[Reading]], marks: Trail[Noted[Mark]], protocol: Protocol
) -> list[Noted[Phase]]:
    entered: list[Noted[Phase]] = [Noted(tap.id, tap.time, tap.fact.phase, tap.event) for tap in taps]
    entered += [Noted(reading.id, reading.time, "arrival", reading.event) for reading in readings]
    undone = {mark.fact.item: mark.time for mark in marks if mark.fact.state == "open"}
    for mark in marks:
        item = protocol.items.get(mark.fact.item)
        if item and item.starts_phase and mark.fact.state == "done" and mark.time > undone.get(item.code, -1):
            entered.append(Noted(mark.id, mark.time, item.starts_phase, mark.event))
    return entered


def _changes(recognised: Trail[Noted[Phase]], entered: list[Noted[Phase]]) -> list[Noted[Phase]]:
    # Confirming a tick or a number in review must not move the phases that were heard.
    counted = (noted for noted in entered if not (recognised and noted.event.afterwards))
    return list(_settled(sorted([*recognised, *counted], key=TIME)))


def _arrivals(changes: list[Noted[Phase]]) -> list[float | None]:
    """When the patient arrived, as it was known after each change."""
    arrivals: list[float | None] = [None]
    for change in changes:
        known, body = arrivals[-1], change.event.body
        began = body.utterance.start if isinstance(body, Heard) else change.time
        arrivals.append(None if change.fact == "pre_arrival" else began if known is None else known)
    return arrivals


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
