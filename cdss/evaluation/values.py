"""Matches the values and findings that were charted with those that are labelled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple, get_args

from cdss.evaluation.timeline import Timeline
from cdss.evaluation.truth import LabelledCase
from cdss.protocol.chart import Chart
from cdss.protocol.events import Heard
from cdss.protocol.facts import Measure
from cdss.protocol.result import Json
from recognition.training.labelled import UNLABELLED_FINDINGS
from recognition.training.scoring import EARLY_S, LATE_S, is_timely

SCORED_MEASURES = frozenset(get_args(Measure)) - {"minutes_since_injury"}
# Converted units are rounded.
TOLERANCES = {"temp": 0.15, "weight": 0.6, "age": 0.1}
TIMELESS = ("age", "weight")
READ_BACK_S = 60


class Stated(NamedTuple):
    kind: str
    name: str
    value: float
    start: float
    end: float

    def __str__(self) -> str:
        return self.name if self.kind == "finding" else f"{self.name} {self.value:g}"

    def agrees_with(self, label: "Stated", late_s: float) -> bool:
        is_same = self.name == label.name and abs(self.value - label.value) <= TOLERANCES.get(self.name, 0)
        return is_same and (self.name in TIMELESS or is_timely(self.end, label, late_s))


def judge_given(case: LabelledCase, chart: Chart, result: Json) -> Iterator[tuple[Stated, bool]]:
    """Each charted value, and whether it is right. `chart` is the fold of the labels."""
    # The checklist adds up the parts of a GCS, which is right though nobody spoke the total.
    totals = [
        Stated("value", "gcs", total.fact.value, total.event.body.utterance.start, total.time)
        for total in chart.vitals.readings["gcs"]
        if isinstance(total.event.body, Heard)
    ]
    allowed = _by_time([*_labelled_values(case), *totals])
    for value in _given_values(result):
        near = allowed[value.name].touching(*_window(value, READ_BACK_S, EARLY_S))
        yield value, any(value.agrees_with(label, READ_BACK_S) for label in near)


def judge_labelled(case: LabelledCase, result: Json) -> Iterator[tuple[Stated, bool]]:
    """Each labelled value, and whether it was found."""
    charted = _by_time(list(_given_values(result)))
    for label in _labelled_values(case):
        near = charted[label.name].touching(*_window(label, EARLY_S, LATE_S))
        yield label, any(value.agrees_with(label, LATE_S) for value in near)


def _given_values(result: Json) -> Iterator[Stated]:
    for value in result["values"]:
        if value["name"] in SCORED_MEASURES:
            yield Stated("value", value["name"], value["value"], value["time"], value["time"])
        elif value["name"] == "finding" and value["value"] not in UNLABELLED_FINDINGS:
            yield Stated("finding", value["value"], 1, value["time"], value["time"])


def _labelled_values(case: LabelledCase) -> Iterator[Stated]:
    for row in case.rows:
        span = row.utterance.start, row.utterance.end
        yield from (Stated("value", name, value, *span) for name, value in row.numbers if name in SCORED_MEASURES)
        yield from (Stated("finding", value, 1, *span) for name, value in row.statements if name == "finding")


def _by_time(values: Sequence[Stated]) -> dict[str, Timeline[Stated]]:
    def of(name: str | None) -> Timeline[Stated]:
        return Timeline((value for value in values if value.name == name), lambda value: (value.start, value.end))

    return defaultdict(lambda: of(None), {name: of(name) for name in {value.name for value in values}})


def _window(value: Stated, before_s: float, after_s: float) -> tuple[float, float]:
    return (-inf, inf) if value.name in TIMELESS else (value.start - before_s - 1, value.end + after_s + 1)
