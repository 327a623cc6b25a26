"""The vital signs measured in the room, and the series that follow from them."""

from collections.abc import Set
from dataclasses import dataclass, replace
from math import nan
from typing import Any, NamedTuple, get_args

from cdss.protocol.events import Monitored, Noted, source_of
from cdss.protocol.facts import GCS_PARTS, Measure, Reading
from cdss.protocol.record import Record
from cdss.protocol.trail import EMPTY, Trail

GCS = ("gcs", *GCS_PARTS)
VITAL_SIGNS = ("hr", "sbp", "dbp", "spo2", "rr", "temp", "etco2", *GCS)
GCS_PARTS_WITHIN_S = 60
# A heart rate and a pressure further apart than this say nothing about one moment.
SHOCK_INDEX_WITHIN_S = 120


class Point(NamedTuple):
    time: float
    value: float
    evidence: tuple[Noted[Reading], ...]

    @property
    def is_sample(self) -> bool:
        """Whether it rests on a monitor's continuous signal."""
        return any(type(n.event.body) is Monitored and n.fact.name in n.event.body.continuous for n in self.evidence)


class Vitals:
    def __init__(self, record: Record) -> None:
        memo = self._memo = record.memo
        measured = memo.group(_sign, record.of(Reading))
        # The ambulance crew's, which are kept apart.
        self.told = measured["crew"]
        sums = memo.scan(_GcsSums, measured["gcs"]).scores
        scores = memo.group(_name, memo.call(_unless_spoken, sums, self.told, record.removed))
        self.readings: dict[str, Trail[Noted[Reading]]] = dict.fromkeys(get_args(Measure), EMPTY)
        self.offered: dict[str, Noted[Reading]] = {}
        for name in VITAL_SIGNS:
            if stated := (scores if name in GCS else measured)[name]:
                self.readings[name] = memo.filter(_is_sure, stated, of=name)
                if not stated[-1].fact.sure:
                    self.offered[name] = stated[-1]

    def series(self, name: str) -> Trail[Any]:
        """The readings of a measure, or the points of a series that follows from them."""
        if name == "gcs_fall":
            return self._memo.scan(_GcsFalls, self.readings["gcs"]).points
        if name == "shock_index":
            return self._memo.scan(
                _ShockIndex, self._memo.merge(self.readings["hr"], self.readings["sbp"], of=name)
            ).points
        return self.readings[name]


@dataclass
class _GcsSums:
    # The scores as stated, and after each third part their sum, marked as one.
    scores: Trail[tuple[Noted[Reading], bool]] = EMPTY
    parts: tuple[Noted[Reading], ...] = ()

    def take(self, noted: Noted[Reading]) -> None:
        self.scores = self.scores.plus((noted, False))
        if noted.fact.name in GCS_PARTS and noted.fact.sure:
            others = (part for part in self.parts if part.fact.name != noted.fact.name)
            self.parts = (*(part for part in others if noted.time - part.time <= GCS_PARTS_WITHIN_S), noted)
            if len(self.parts) == len(GCS_PARTS):
                total = Reading(name="gcs", value=sum(part.fact.value for part in self.parts))
                self.scores = self.scores.plus((replace(noted, id=f"{source_of(noted.id)}/gcs", fact=total), True))
                self.parts = ()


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
        best = self.best
        if (
            not best
            or total.fact.value > best.fact.value
            or (best is self.before and total.fact.value == best.fact.value)
        ):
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


def _sign(noted: Noted[Reading]) -> str | None:
    name = noted.fact.name
    if name not in VITAL_SIGNS:
        return None
    return "crew" if noted.fact.origin == "crew" else "gcs" if name in GCS else name


def _name(noted: Noted[Reading]) -> str:
    return noted.fact.name


def _is_sure(noted: Noted[Reading]) -> bool:
    return noted.fact.sure


def _unless_spoken(
    scores: Trail[tuple[Noted[Reading], bool]], told: Trail[Noted[Reading]], removed: Set[str]
) -> Trail[Noted[Reading]]:
    """A sum of three parts counts unless their total was spoken with them, or a person struck it."""
    spoken = {noted.id for noted, is_sum in scores if not is_sum} | {noted.id for noted in told} | removed
    return Trail(noted for noted, is_sum in scores if not (is_sum and noted.id in spoken))
