"""What a programme asks of one corrected case. The report, the summary row and so the dashboard all read this."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import inf
from typing import Any, Literal, NamedTuple

from django.utils import timezone

from cdss.cases.models import Case
from cdss.cases.reading import clock, fold
from cdss.programme.standing import Standing
from cdss.protocol.entries import Mark
from cdss.protocol.events import LONGEST_CASE_S, Noted
from cdss.protocol.facts import PHASES, Phase, Reading
from cdss.protocol.orders import ACKNOWLEDGED_WITHIN_S, STALE_AFTER_S
from cdss.review.alerts import Judged, judged_alerts

STEPS = {
    "first_vitals": "First vital signs",
    "first_gcs": "First GCS",
    "primary_end": "End of primary survey",
    "intubation": "Intubation",
    "blood": "Blood",
    "secondary_end": "End of secondary survey",
    "departure": "Departure",
}
BEDSIDE_SIGNS = ("hr", "sbp", "spo2", "rr")
# A, B, C, D. The rest of the primary survey is done alongside them, in no fixed order.
IN_ORDER = ("airway", "breath_sounds", "pulses", "gcs")

# "unsure" was offered for confirmation and never confirmed. Only a reviewer can say "not_done".
Outcome = Literal["heard", "confirmed", "monitor", "unsure", "not_heard", "not_done", "not_applicable"]
DONE: tuple[Outcome, ...] = ("heard", "confirmed", "monitor")


class Moment(NamedTuple):
    time: float
    how: Outcome


class Misplaced(NamedTuple):
    time: float
    label: str
    after: str


@dataclass(frozen=True)
class OrderCount:
    given: int
    acknowledged: int
    # Carried out, though no acknowledgement was heard.
    only_done: int


def how(noted: Noted[Any]) -> Outcome:
    return "confirmed" if noted.by_person else "monitor" if noted.source == "monitor" else "heard"


class Digest:
    def __init__(self, case: Case) -> None:
        self.case, self._fold = case, fold(case)
        self.chart = self._fold.chart
        self.arrival, self.phases = self.chart.progress.arrival, self.chart.progress.starts
        self.length = clock(case, self._fold)

    @property
    def standing(self) -> Standing:
        """By the log alone."""
        case = self.case
        if case.live and not case.ended and case.seconds_at(timezone.now()) < LONGEST_CASE_S:
            return Standing.RUNNING
        if self.arrival is not None:
            return Standing.RECORDED
        entered = any(event.body.kind in ("heard", "mark", "enter", "monitor") for event in self._fold.events)
        return Standing.NO_ARRIVAL if entered else Standing.EMPTY

    @property
    def arrival_source(self) -> Outcome | Literal["inferred"] | None:
        """It is inferred where the first sign of the patient is already an examination or a vital sign."""
        if self.arrival is None:
            return None
        start = self.phases.get("arrival")
        by_care = start and any((noted := self.first(name)) and noted.event is start.event for name in BEDSIDE_SIGNS)
        return "inferred" if start is None or by_care else how(start)

    @cached_property
    def alerts(self) -> list[Judged]:
        return judged_alerts(self.case, self._fold)

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Of each item that every case needs, in the checklist's order."""
        required = (item.code for group in self.chart.protocol.groups if group.required for item in group.items)
        return {code: self._outcome(code) for code in required}

    @property
    def completion(self) -> tuple[int, int]:
        """How many items were done, of how many that applied."""
        outcomes = list(self.outcomes.values())
        return sum(outcome in DONE for outcome in outcomes), len(outcomes) - outcomes.count("not_applicable")

    @cached_property
    def steps(self) -> dict[str, Moment]:
        signs = [noted for name in BEDSIDE_SIGNS if (noted := self.first(name))]
        firsts = {
            "first_vitals": min(signs, key=lambda noted: noted.time, default=None),
            "first_gcs": self.first("gcs"),
            "primary_end": self._end_of("primary"),
            "secondary_end": self._end_of("secondary"),
            "departure": self.phases.get("departure"),
        }
        found = {name: Moment(noted.time, how(noted)) for name, noted in firsts.items() if noted}
        found |= {code: moment for code in ("intubation", "blood") if (moment := self.done(code))}
        return {name: found[name] for name in STEPS if name in found}

    def done(self, code: str) -> Moment | None:
        """A person may confirm an item long after it was first heard."""
        ticks = self.chart.ticks(code)
        return Moment(ticks[0].time, how(next((n for n in ticks if n.by_person), ticks[0]))) if ticks else None

    def readings(self, name: str) -> list[Noted[Reading]]:
        """Until the patient arrives, a monitor is connected to someone else or to nobody."""
        since = self.arrival or 0
        return [noted for noted in self.chart.vitals.readings[name] if noted.source != "monitor" or noted.time >= since]

    def first(self, name: str) -> Noted[Reading] | None:
        return next(iter(self.readings(name)), None)

    def since_arrival(self, time: float) -> float | None:
        return None if self.arrival is None or not self.chart.timed else round(max(time - self.arrival, 0), 1)

    @property
    def misplaced(self) -> list[Misplaced]:
        items, found = self.chart.protocol.items, {}
        times = {code: moment.time for code in self.outcomes if (moment := self.done(code))}
        for earlier, later in combinations([code for code in IN_ORDER if code in times], 2):
            if times[earlier] > times[later]:
                found[earlier] = Misplaced(times[earlier], items[earlier].label, items[later].label)
        if secondary := self.phases.get("secondary"):
            for code, time in times.items():
                if items[code].starts_phase == "primary" and time > secondary.time:
                    found[code] = Misplaced(time, items[code].label, "the secondary survey began")
        return sorted(found.values())

    @property
    def orders(self) -> OrderCount:
        orders = self.chart.orders
        # Work that starts once an order has been closed belongs to a later order.
        unanswered = [o for o in orders if o.acknowledged_at > max(o.closed_at, o.noted.time + ACKNOWLEDGED_WITHIN_S)]
        only_done = sum(order.closed_at < order.noted.time + STALE_AFTER_S for order in unanswered)
        return OrderCount(len(orders), len(orders) - len(unanswered), only_done)

    def _end_of(self, phase: Phase) -> Noted[Phase] | None:
        later = (start for name, start in self.phases.items() if PHASES.index(name) > PHASES.index(phase))
        return next(later, None) if phase in self.phases else None

    def _outcome(self, code: str) -> Outcome:
        state, _ = self.chart.items[code].state(inf)
        if state == "not_applicable":
            return state
        if moment := self.done(code):
            return moment.how
        if any(mark.fact.item == code and mark.event.afterwards for mark in self.chart.record.of(Mark)):
            return "not_done"
        return "unsure" if state == "heard" else "not_heard"
