"""The vital signs measured in the room, and the series that follow from them."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from math import nan
from operator import attrgetter
from typing import NamedTuple

from cdss.protocol.events import Monitored, Noted
from cdss.protocol.facts import GCS_PARTS, Reading
from cdss.protocol.record import Record

VITAL_SIGNS = ("hr", "sbp", "dbp", "spo2", "rr", "temp", "etco2", "gcs", *GCS_PARTS)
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
        return any(
            isinstance(n.event.body, Monitored) and n.fact.name in n.event.body.continuous for n in self.evidence
        )


class Vitals:
    def __init__(self, record: Record) -> None:
        self.readings: dict[str, list[Noted[Reading]]] = defaultdict(list)
        self.offered: dict[str, Noted[Reading]] = {}
        measured = [n for n in record.of(Reading) if n.fact.origin == "team" and n.fact.name in VITAL_SIGNS]
        for noted in _with_gcs_totals(measured, record):
            if noted.fact.sure:
                self.readings[noted.fact.name].append(noted)
                self.offered.pop(noted.fact.name, None)
            else:
                self.offered[noted.fact.name] = noted

    def series(self, name: str) -> list[Point]:
        if name == "gcs_fall":
            return self._gcs_falls()
        if name == "shock_index":
            return self._shock_indexes()
        return [Point(noted.time, noted.fact.value, (noted,)) for noted in self.readings[name]]

    def _gcs_falls(self) -> list[Point]:
        points = []
        best: Noted[Reading] | None = None
        for _, group in groupby(self.readings["gcs"], attrgetter("time")):
            totals = list(group)
            if best:
                points += [Point(total.time, best.fact.value - total.fact.value, (best, total)) for total in totals]
            best = max([*totals, best or totals[0]], key=lambda total: total.fact.value)
        return points

    def _shock_indexes(self) -> list[Point]:
        points = []
        latest: dict[str, Noted[Reading]] = {}
        both = sorted(self.readings["hr"] + self.readings["sbp"], key=attrgetter("time"))
        for time, group in groupby(both, attrgetter("time")):
            latest |= {noted.fact.name: noted for noted in group}
            rate, pressure = latest.get("hr"), latest.get("sbp")
            if rate and pressure and pressure.fact.value and abs(rate.time - pressure.time) <= SHOCK_INDEX_WITHIN_S:
                points.append(Point(time, rate.fact.value / pressure.fact.value, (rate, pressure)))
            else:
                # One of the pair has been superseded, so the last index no longer stands.
                points.append(Point(time, nan, ()))
        return points


def _with_gcs_totals(readings: list[Noted[Reading]], record: Record) -> list[Noted[Reading]]:
    """Adds the sum of three parts spoken close together, unless their total was spoken with them."""
    result = []
    parts: dict[str, Noted[Reading]] = {}
    for noted in readings:
        result.append(noted)
        if noted.fact.name in GCS_PARTS and noted.fact.sure:
            parts = {name: part for name, part in parts.items() if noted.time - part.time <= GCS_PARTS_WITHIN_S}
            parts[noted.fact.name] = noted
            if len(parts) == len(GCS_PARTS):
                total_id = f"{noted.id.partition('/')[0]}/gcs"
                if total_id not in record.facts and total_id not in record.removed:
                    total = Reading(name="gcs", value=sum(part.fact.value for part in parts.values()))
                    result.append(replace(noted, id=total_id, fact=total))
                parts = {}
    return result
