"""The parts of a view that list what is charted."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, cast

from cdss.protocol import view
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Item, Protocol
from cdss.protocol.doses import total
from cdss.protocol.entries import Mark
from cdss.protocol.events import Event, Heard, Noted
from cdss.protocol.facts import Detail, Finding, Medication, Origin, Reading
from cdss.protocol.patient import stated_value
from cdss.protocol.screen.evidence import evidence_of
from cdss.protocol.vitals import VITAL_SIGNS
from cdss.protocol.wording import FINDINGS

TREND_READINGS = 12


def groups(chart: Chart, now: float, recognised: Collection[str]) -> list[view.GroupView]:
    def item_view(item: Item) -> view.ItemView:
        state, noted = chart.items[item.code].state(now)
        return {
            "code": item.code,
            "label": item.label,
            "state": state,
            "evidence": evidence_of(noted) if noted else None,
            "reason": noted.fact.reason if noted and isinstance(noted.fact, Mark) else "",
            "by_hand_only": item.code not in recognised and not item.measure and not item.medication,
        }

    return [
        {
            "code": group.code,
            "title": group.title,
            "phases": list(group.phases),
            "required": group.required,
            "items": [item_view(item) for item in group.items],
        }
        for group in chart.protocol.groups
    ]


def vitals(chart: Chart) -> dict[str, view.VitalView]:
    age = chart.patient.number("age")
    normal: dict[str, tuple[float, float] | None] = {
        name: next(((band.low, band.high) for band in bands if band.holds(age)), None)
        for name, bands in chart.protocol.normal_ranges.items()
    }
    return {
        name: {
            "readings": chart.memo.call(_trend, chart.vitals.readings[name], of=name),
            "offered": _reading(chart.vitals.offered[name]) if name in chart.vitals.offered else None,
            "normal": normal.get(name),
        }
        for name in VITAL_SIGNS
    }


def patient(chart: Chart, asks: list[str]) -> view.PatientView:
    def field(noted: Noted[Reading | Detail]) -> view.PatientField:
        return {"value": stated_value(noted), "evidence": evidence_of(noted)}

    return {
        "known": {name: field(history[-1]) for name, history in chart.patient.accepted.items()},
        "offered": {name: field(noted) for name, noted in chart.patient.offered.items()},
        "asks": asks,
    }


def findings(chart: Chart, origin: Origin = "team") -> list[view.FindingView]:
    return chart.memo.call(
        _findings, chart.memo.group(_origin, chart.record.of(Finding), of=Finding)[origin], of=origin
    )


def medications(chart: Chart, origin: Origin) -> list[view.MedicationView]:
    given = chart.memo.filter(
        _is_given, chart.memo.group(_origin, chart.record.of(Medication), of=Medication)[origin], of=origin
    )
    return chart.memo.each(_medication, chart.memo.call(_by_drug, given, of=origin), chart.protocol, of=origin)


def crew(chart: Chart) -> view.CrewView:
    return {
        "readings": chart.memo.call(_latest_of_each, chart.vitals.told),
        "findings": findings(chart, "crew"),
        "medications": medications(chart, "crew"),
    }


def timers(chart: Chart, now: float) -> view.Timers:
    arrest = next((span.start for span in chart.arrests if span.holds_at(now)), None)
    measured = (noted.time for name in ("hr", "sbp", "spo2", "rr") for noted in chart.vitals.readings[name][-1:])
    return {
        "arrival": chart.progress.arrival,
        "last_vitals": max(measured, default=None),
        "tourniquet": next((tick.time for tick in chart.ticks("tourniquet")), None),
        "arrest": arrest,
        "cpr_cycle": None
        if arrest is None
        else max([arrest, *(tick.time for tick in chart.ticks("cpr") if tick.by_person)]),
        "cpr_cycle_s": chart.protocol.cpr_cycle_s,
    }


def transcript(heard: Iterable[tuple[Event, Heard]]) -> list[view.Line]:
    return [spoken_line(event) for event, _ in heard]


def spoken_line(event: Event) -> view.Line:
    heard = cast(Heard, event.body)
    return line(heard.utterance.text, Noted(f"u{heard.number}", event.time, heard, event))


def line(text: str, noted: Noted[Any]) -> view.Line:
    return {"text": text, "evidence": evidence_of(noted)}


def choices(protocol: Protocol) -> view.Choices:
    return {
        "roles": list(protocol.roles),
        "reasons": list(protocol.reasons),
        "findings": [{"name": name, "label": label} for name, label in FINDINGS.items()],
        "medications": [
            {"name": drug.name, "label": drug.label, "category": drug.category, "unit": drug.unit}
            for drug in protocol.drugs
        ],
    }


def _origin(noted: Noted[Finding | Medication]) -> Origin:
    return noted.fact.origin


def _findings(stated: Sequence[Noted[Finding]]) -> list[view.FindingView]:
    found = {noted.fact.name for noted in stated if noted.fact.present}
    latest = {noted.fact.name: noted for noted in stated if noted.fact.name in found}
    return [
        {"name": n.fact.name, "label": FINDINGS[n.fact.name], "present": n.fact.present, "evidence": evidence_of(n)}
        for n in latest.values()
    ]


def _is_given(dose: Noted[Medication]) -> bool:
    return dose.fact.status == "given"


def _by_drug(given: Iterable[Noted[Medication]]) -> list[tuple[Noted[Medication], ...]]:
    doses: dict[str, list[Noted[Medication]]] = {}
    for noted in given:
        doses.setdefault(noted.fact.name, []).append(noted)
    return [*map(tuple, doses.values())]


def _medication(doses: tuple[Noted[Medication], ...], protocol: Protocol) -> view.MedicationView:
    return {
        "name": doses[0].fact.name,
        "label": protocol.medication_label(doses[0].fact.name),
        "category": doses[0].fact.category,
        "total": total(dose.fact for dose in doses),
        "doses": [
            {"amount": d.fact.amount, "unit": d.fact.unit, "per_kg": d.fact.per_kg, "evidence": evidence_of(d)}
            for d in doses
        ],
    }


def _trend(readings: Sequence[Noted[Reading]]) -> list[view.ReadingView]:
    return [_reading(noted) for noted in readings[-TREND_READINGS:]]


def _latest_of_each(readings: Iterable[Noted[Reading]]) -> list[view.ReadingView]:
    return [_reading(noted) for noted in {noted.fact.name: noted for noted in readings if noted.fact.sure}.values()]


def _reading(noted: Noted[Reading]) -> view.ReadingView:
    return {"name": noted.fact.name, "value": noted.fact.value, "evidence": evidence_of(noted)}
