"""A case as one FHIR R4 transaction."""

from base64 import b64encode
from math import inf
from typing import NamedTuple

from cdss.cases.reading import clock, fold
from cdss.integration.fhir.codes import ITEMS, LOINC, Json, concept
from cdss.integration.fhir.observations import observations
from cdss.integration.fhir.provenance import Vouching
from cdss.integration.fhir.subject import Subject
from cdss.integration.fhir.treatment import administrations, confirmed_tick, procedures
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Item
from cdss.review.state import review_of

PROCEDURE_NOTE = "28570-0"


class Contents(NamedTuple):
    # The Patient, the Encounter and the Device, to which the others point.
    frame: list[Json]
    # Each resource with its Provenance.
    pairs: list[tuple[Json, Json]]


def bundle_of(subject: Subject) -> Json:
    frame, pairs = contents_of(subject)
    return subject.transaction([*frame, *(resource for pair in pairs for resource in pair)])


def contents_of(subject: Subject) -> Contents:
    folded = fold(subject.case)
    chart, now = folded.chart, clock(subject.case, folded)
    vouching = Vouching(subject, review_of(subject.case))
    over = chart.record.ended or not subject.case.live
    readings = observations(chart, subject, inf if over else now)
    facts = [*readings, *procedures(chart, subject), *administrations(chart, subject)]
    pairs = [(resource, vouching.of_facts(resource, noted)) for resource, noted in facts]
    pairs += [(whole, vouching.of_whole(whole)) for whole in (_checklist(chart, vouching), _report(vouching))]
    encounter = subject.encounter(min(chart.progress.arrival or 0, now), now if over else None)
    return Contents([subject.patient(), encounter, vouching.device()], pairs)


def retraction_of(resource: Json) -> Json:
    """What replaces a resource that should not have been sent. It keeps no value, tick or document."""
    kept = (
        "resourceType",
        "id",
        "subject",
        "category",
        "type",
        "code",
        "effectiveDateTime",
        "medicationCodeableConcept",
    )
    retraction = {name: resource[name] for name in kept if name in resource} | {"status": "entered-in-error"}
    if resource["resourceType"] == "DocumentReference":
        retraction["content"] = [{"attachment": {"title": "Withdrawn"}}]
    return retraction


def _checklist(chart: Chart, vouching: Vouching) -> Json:
    subject, treated = vouching.subject, chart.protocol.treatments
    groups = []
    for group in chart.protocol.groups:
        shown = (item for item in group.items if item not in treated or confirmed_tick(chart, item.code))
        if items := [_item(chart, subject, item) for item in shown]:
            groups.append({"linkId": f"group-{group.code}", "text": group.title, "item": items})
    return subject.resource(
        "QuestionnaireResponse",
        "checklist",
        status="completed" if vouching.signed_off else "in-progress",
        **subject.about,
        authored=subject.moment(0),
        author=subject.reference("device"),
        **({"item": groups} if groups else {}),
    )


def _item(chart: Chart, subject: Subject, item: Item) -> Json:
    history = chart.items[item.code]
    if history.set_aside:
        code, display = "not_applicable", "Not applicable"
    elif confirmed_tick(chart, item.code):
        code, display = "done", "Done"
    elif history.ticks:
        code, display = "unconfirmed", "Recorded by machine, not confirmed"
    else:
        code, display = "not_recorded", "Not recorded"
    answer: Json = {"valueCoding": {"system": ITEMS, "code": code, "display": display}}
    if history.ticks:
        when = {"valueDateTime": subject.moment(history.ticks[0].time)}
        answer["item"] = [{"linkId": f"{item.code}-time", "text": "When", "answer": [when]}]
    return {"linkId": item.code, "text": item.label, "answer": [answer]}


def _report(vouching: Vouching) -> Json:
    # Or every worker would load the PDF library, which only one of them uses.
    from cdss.programme.report import report_pdf

    subject, title = vouching.subject, "Trauma resuscitation report"
    attachment = {
        "contentType": "application/pdf",
        "title": title,
        "data": b64encode(report_pdf(subject.case, for_chart=True)).decode(),
    }
    return subject.resource(
        "DocumentReference",
        "report",
        status="current",
        docStatus="final" if vouching.signed_off else "preliminary",
        type=concept(LOINC, PROCEDURE_NOTE, text=title),
        subject=subject.reference("patient"),
        author=[subject.reference("device")],
        content=[{"attachment": attachment}],
        context={"encounter": [subject.reference("encounter")]},
    )
