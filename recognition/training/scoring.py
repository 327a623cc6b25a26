"""The rules of scoring that training and `cdss evaluate` share.

Everything is a count, so that cases add up. A count may also be an array, with one entry for each resampling.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from cdss.protocol.facts import PHASES
from cdss.protocol.view import ProgressView

# A tick is right if it comes no earlier than its evidence, and found if it comes soon after some evidence.
EARLY_S, LATE_S = 5, 30
# In a confusion matrix, the other side of a label that was only missed or only added.
NOTHING = "(nothing)"

# The start and the phase of each row.
Phases = Sequence[tuple[float, str]]


class Timed(Protocol):
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


class Counts:
    """For each kind of output and each of its classes: how many were given and right, and labelled and found."""

    def __init__(self, parts: Iterable["Counts"] = ()) -> None:
        self.sums: dict[tuple[str, str, str], Any] = defaultdict(int)
        for part in parts:
            for key, count in part.sums.items():
                self.sums[key] += count

    def given(self, kind: str, name: str, is_right: bool) -> None:
        self.sums[kind, name, "given"] += 1
        self.sums[kind, name, "right"] += is_right

    def labelled(self, kind: str, name: str, is_found: bool) -> None:
        self.sums[kind, name, "labelled"] += 1
        self.sums[kind, name, "found"] += is_found

    def compare(self, kind: str, truth: Collection[str], guess: Collection[str]) -> None:
        """Where several labels of one row are wrong, each missed one is confused with each added one."""
        for name in set(guess):
            self.given(kind, name, name in truth)
        for name in set(truth):
            self.labelled(kind, name, name in guess)
        missed, added = set(truth) - set(guess), set(guess) - set(truth)
        pairs = [(name, name) for name in set(truth) - missed]
        if missed or added:
            pairs += [(true, given) for true in missed or [NOTHING] for given in added or [NOTHING]]
        for true, given in pairs:
            self.sums[f"{kind} confusion", true, given] += 1

    def measure(self, kind: str, name: str, amount: float) -> None:
        self.sums[kind, name, "amount"] += amount
        self.sums[kind, name, "measured"] += 1

    def names(self, kind: str) -> list[str]:
        return sorted({name for its_kind, name, _ in self.sums if its_kind == kind})

    def total(self, kind: str, field: str, name: str | None = None) -> Any:
        return sum(self.sums.get((kind, each, field), 0) for each in ([name] if name else self.names(kind)))

    def precision(self, kind: str, name: str | None = None) -> Any:
        return _ratio(self.total(kind, "right", name), self.total(kind, "given", name))

    def recall(self, kind: str, name: str | None = None) -> Any:
        return _ratio(self.total(kind, "found", name), self.total(kind, "labelled", name))

    def mean(self, kind: str, name: str) -> Any:
        return _ratio(self.total(kind, "amount", name), self.total(kind, "measured", name))

    def f1(self, kind: str, name: str) -> Any:
        given, right, labelled, found = (self.total(kind, f, name) for f in ("given", "right", "labelled", "found"))
        harmonic_mean = 2 * right * found / np.maximum(right * labelled + found * given, 1)
        return np.where(given + labelled, harmonic_mean, np.nan)

    def weighted_f1(self, kind: str) -> Any:
        parts = (self.total(kind, "labelled", name) * np.nan_to_num(self.f1(kind, name)) for name in self.names(kind))
        return _ratio(sum(parts), self.total(kind, "labelled"))


def _ratio(part: Any, whole: Any) -> Any:
    """NaN where there was nothing to score."""
    with np.errstate(invalid="ignore"):
        return np.divide(part, whole)


def is_timely(time: float, evidence: Timed, late_s: float = LATE_S) -> bool:
    return evidence.start - EARLY_S <= time <= evidence.end + late_s


def score_tick(counts: Counts, item: str, time: float | None, evidence: Sequence[Timed]) -> tuple[bool, bool]:
    """Counts an item's first tick in a case, if it had one. Returns whether it was false, and whether it was missed."""
    is_right = time is not None and any(is_timely(time, row, late_s=np.inf) for row in evidence)
    is_found = time is not None and any(is_timely(time, row) for row in evidence)
    if time is not None:
        counts.given("tick", item, is_right)
    if evidence:
        counts.labelled("tick", item, is_found)
    return time is not None and not is_right, bool(evidence) and not is_found


def stay(phases: Phases, end: float) -> tuple[float, float]:
    """When the patient arrived and left. Either is the end of the case if the labels never get that far."""
    arrival, departure = (
        next((start for start, phase in phases if phase in PHASES[PHASES.index(reached) :]), end)
        for reached in ("arrival", "departure")
    )
    return arrival, departure


def phase_at(phases: Phases, time: float) -> str:
    return phases[bisect_right(phases, time, key=itemgetter(0)) - 1][1]


def score_progress(counts: Counts, phases: Phases, end: float, seconds: Iterable[ProgressView]) -> None:
    """`seconds` holds what the checklist showed in each second. Only the patient's stay has a completeness."""
    arrival, departure = stay(phases, end)
    for shown in seconds:
        now = shown["time"]
        counts.compare("phase", [phase_at(phases, now)], [shown["phase"]])
        if arrival <= now < departure:
            completeness = (now - arrival) / (departure - arrival)
            counts.measure("error", "completeness", abs(shown["completeness"] - completeness))
            counts.measure("error", "minutes", abs(shown["remaining_s"] - (departure - now)) / 60)
