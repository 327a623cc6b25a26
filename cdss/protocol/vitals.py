"""The vital signs measured in the room."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from cdss.protocol.events import Monitored, Noted, source_of
from cdss.protocol.facts import GCS_PARTS, Measure, Reading
from cdss.protocol.record import Record
from cdss.protocol.trail import EMPTY, Trail

GCS = ("gcs", *GCS_PARTS)
VITAL_SIGNS = ("hr", "sbp", "dbp", "spo2", "rr", "temp", "etco2", *GCS)
GCS_PARTS_WITHIN_S = 60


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
        memo = record.memo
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
