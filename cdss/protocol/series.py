"""What a rule can hold against a threshold: a measure's readings, or the points of a series that follows from them."""

from dataclasses import dataclass
from math import nan
from typing import Any

from cdss.protocol.chart import Chart
from cdss.protocol.events import Noted
from cdss.protocol.facts import Reading
from cdss.protocol.rules import Series
from cdss.protocol.trail import EMPTY, Trail
from cdss.protocol.vitals import Point

# A heart rate and a pressure further apart than this say nothing about one moment.
SHOCK_INDEX_WITHIN_S = 120


def series_of(name: Series, chart: Chart) -> Trail[Any]:
    readings = chart.vitals.readings
    if name == "gcs_fall":
        return chart.memo.scan(_GcsFalls, readings["gcs"]).points
    if name == "shock_index":
        return chart.memo.scan(_ShockIndex, chart.memo.merge(readings["hr"], readings["sbp"], of=name)).points
    return readings[name]


@dataclass
class _GcsFalls:
    points: Trail[Point] = EMPTY
    # The best before the present moment, and the best with it.
    before: Noted[Reading] | None = None
    best: Noted[Reading] | None = None
    time: float = nan

    def take(self, total: Noted[Reading]) -> None:
        if total.time != self.time:
            self.before, self.time = self.best, total.time
        if self.before:
            fall = self.before.fact.value - total.fact.value
            self.points = self.points.plus(Point(total.time, fall, (self.before, total)))
        # Of equal totals, the first of the latest moment.
        if not self.best or (total.fact.value, total.time) > (self.best.fact.value, self.best.time):
            self.best = total


@dataclass
class _ShockIndex:
    """One point for each moment at which either was measured."""

    points: Trail[Point] = EMPTY
    rate: Noted[Reading] | None = None
    pressure: Noted[Reading] | None = None

    def take(self, noted: Noted[Reading]) -> None:
        rate = self.rate = noted if noted.fact.name == "hr" else self.rate
        pressure = self.pressure = noted if noted.fact.name == "sbp" else self.pressure
        if rate and pressure and pressure.fact.value and abs(rate.time - pressure.time) <= SHOCK_INDEX_WITHIN_S:
            point = Point(noted.time, rate.fact.value / pressure.fact.value, (rate, pressure))
        else:
            # One of the pair has been superseded, so the last index no longer stands.
            point = Point(noted.time, nan, ())
        same_moment = bool(self.points) and self.points[-1].time == noted.time
        self.points = self.points.cut(len(self.points) - same_moment, [point])
