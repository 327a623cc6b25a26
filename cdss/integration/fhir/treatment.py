"""What was done and given. Nothing that was only heard is stated in a chart as having happened."""

from collections.abc import Iterator
from typing import Any

from cdss.integration.fhir.codes import DOSE_UNITS, ITEMS, OUTCOMES, PROCEDURES, SNOMED, Json, concept, quantity
from cdss.integration.fhir.provenance import Facts
from cdss.integration.fhir.subject import Subject
from cdss.protocol.chart import Chart
from cdss.protocol.events import Noted
from cdss.protocol.facts import Medication


def confirmed_tick(chart: Chart, code: str) -> Noted[Any] | None:
    return next((tick for tick in chart.items[code].ticks if tick.by_person), None)


def procedures(chart: Chart, subject: Subject) -> Iterator[tuple[Json, Facts]]:
    for item in chart.protocol.treatments:
        tick = confirmed_tick(chart, item.code)
        if tick and not item.medication and not item.measure and item.code not in OUTCOMES:
            code = concept(ITEMS, item.code, text=item.label)
            if item.code in PROCEDURES:
                code["coding"].insert(0, {"system": SNOMED, "code": PROCEDURES[item.code]})
            fields = {"status": "completed", "code": code, "performedDateTime": subject.moment(tick.time)}
            yield subject.resource("Procedure", f"procedure {item.code}", **subject.about, **fields), [tick]


def administrations(chart: Chart, subject: Subject) -> Iterator[tuple[Json, Facts]]:
    stated = (n for n in chart.record.of(Medication) if (n.fact.status, n.fact.origin) == ("given", "team"))
    doses = [dose for dose in stated if dose.by_person]
    for dose in doses:
        label = chart.protocol.medication_label(dose.fact.name)
        yield _administration(subject, dose, label) | _dosage(dose.fact), [dose]
    for item in chart.protocol.treatments:
        tick = confirmed_tick(chart, item.code)
        if tick and item.medication and not any(item.medication in (n.fact.name, n.fact.category) for n in doses):
            yield _administration(subject, tick, item.label), [tick]


def _administration(subject: Subject, noted: Noted[Any], label: str) -> Json:
    return subject.resource(
        "MedicationAdministration",
        f"dose {noted.id} {noted.fact!r}",
        status="completed",
        medicationCodeableConcept={"text": label.strip() or "Unnamed"},
        subject=subject.reference("patient"),
        context=subject.reference("encounter"),
        effectiveDateTime=subject.moment(noted.time),
    )


def _dosage(dose: Medication) -> Json:
    if dose.amount is None or dose.unit is None:
        return {}
    per = "/kg" * dose.per_kg
    return {"dosage": {"dose": quantity(dose.amount, DOSE_UNITS[dose.unit] + per, dose.unit + per)}}
