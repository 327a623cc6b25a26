"""The readings that were taken in the room, in the vital signs profiles."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest
from math import inf
from typing import Any

from cdss.integration.fhir.codes import HL7, MEASURES, PROFILES, Json, concept, measure, quantity
from cdss.integration.fhir.provenance import Facts
from cdss.integration.fhir.subject import Subject
from cdss.protocol.chart import Chart
from cdss.protocol.events import Noted
from cdss.protocol.facts import GCS_PARTS
from cdss.protocol.vitals import Point

PRESSURES = ("sbp", "dbp")
ONE_SAMPLE_EVERY_S = 60
Taken = tuple[Noted[Any], ...]


def observations(chart: Chart, subject: Subject, more_from: float) -> Iterator[tuple[Json, Facts]]:
    """`more_from` is the time from which more samples may still come."""
    for name in (name for name in MEASURES if name not in PRESSURES):
        readings = _thinned(_of_this_patient(_taken(chart, name), chart), more_from)
        # The same number twice at one moment is one observation, and a person's word for it comes last.
        ordered = sorted(readings, key=lambda taken: (taken[0].time, taken[0].by_person))
        for key, taken in {_key(taken): taken for taken in ordered}.items():
            facts = _resting_on(taken, chart)
            yield _observation(name, key, taken, all(noted.by_person for noted in facts), subject), facts


def _key(taken: Taken) -> str:
    """Confirming a reading keeps its resource, and correcting it makes another."""
    return repr([(noted.fact.name, noted.time, noted.fact.value) for noted in taken])


def _observation(name: str, key: str, taken: Taken, confirmed: bool, subject: Subject) -> Json:
    profile = MEASURES[name].profile
    values = {n.fact.name: {"valueQuantity": quantity(n.fact.value, MEASURES[n.fact.name].unit)} for n in taken}
    absent = {"dataAbsentReason": concept(f"{HL7}data-absent-reason", "unknown")}
    panel = {"component": [{"code": measure(part)} | values.get(part, absent) for part in PRESSURES]}
    return subject.resource(
        "Observation",
        key,
        **({"meta": {"profile": [PROFILES + profile]}} if profile else {}),
        status="final" if confirmed else "preliminary",
        category=[concept(f"{HL7}observation-category", "vital-signs" if profile else "survey")],
        code=measure(name),
        **subject.about,
        effectiveDateTime=subject.moment(taken[0].time),
        **values.get(name, panel),
    )


def _taken(chart: Chart, name: str) -> list[Taken]:
    if name == "weight":
        weights = [n for n in chart.patient.accepted.get(name, []) if n.by_person or n.fact.origin == "team"]
        return [(noted,) for noted in weights[-1:]]
    if name != "bp":
        return [(noted,) for noted in chart.vitals.readings.get(name, [])]
    moments: dict[tuple[float, bool], tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for side, part in enumerate(PRESSURES):
        for noted in chart.vitals.readings.get(part, []):
            moments[noted.time, _is_sample((noted,))][side].append(noted)
    return [tuple(filter(None, pair)) for moment in sorted(moments) for pair in zip_longest(*moments[moment])]


def _of_this_patient(readings: list[Taken], chart: Chart) -> list[Taken]:
    """Before the patient arrives and after they leave, a monitor is connected to someone else or to nobody."""
    departure = chart.progress.starts.get("departure")
    first, last = chart.progress.arrival or 0, departure.time if departure else inf
    return [taken for taken in readings if taken[0].source != "monitor" or first <= taken[0].time <= last]


def _thinned(readings: list[Taken], more_from: float) -> Iterator[Taken]:
    """Of a monitor's continuous signal, the middle sample of each minute: a true reading, and not an artefact."""
    yield from (taken for taken in readings if not _is_sample(taken))
    for minute, samples in groupby(filter(_is_sample, readings), lambda taken: taken[0].time // ONE_SAMPLE_EVERY_S):
        if (minute + 1) * ONE_SAMPLE_EVERY_S <= more_from:
            ordered = sorted(samples, key=lambda taken: taken[0].fact.value)
            yield ordered[len(ordered) // 2]


def _is_sample(taken: Taken) -> bool:
    return Point(0, 0, taken).is_sample


def _resting_on(taken: Taken, chart: Chart) -> Facts:
    """A GCS total that was only summed is as sure as its three parts."""
    if taken[0].id in chart.record.facts:
        return taken
    return [[n for n in chart.vitals.readings[part] if n.time <= taken[0].time][-1] for part in GCS_PARTS]
