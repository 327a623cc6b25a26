"""Links a case to a patient, and asks for it to be sent to the chart."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone
from typing_extensions import TypedDict

from cdss.cases.actions.log import locked
from cdss.cases.background import jobs
from cdss.cases.errors import ConflictError
from cdss.cases.models import Case, Job
from cdss.integration.models import ChartCopy, Charting, FhirServer, Identity

KIND = "chart"
# A running case changes every few seconds, and a reviewer's corrections come in a row.
FOLLOW_RUNNING_AFTER_S, FOLLOW_AFTER_S = 60, 3


class ChartState(TypedDict):
    state: Literal["no_server", "no_identity", "not_sent", "sending", "sent", "failed"]
    sent_at: datetime | None
    error: str


def link(case_id: UUID, record_number: str, encounter: str, author: str) -> Identity:
    with locked(case_id) as case:
        if case.sample:
            raise ConflictError("a sample case has no patient")
        fields = {"record_number": record_number, "encounter": encounter, "linked_by": author}
        identity, _ = Identity.objects.update_or_create(case=case, defaults=fields)
        hurry(Charting.objects.filter(case=case))
        if Case.objects.filter(pk=case_id, review__state="signed_off").exists():
            send_if_automatic(case)
        return identity


def unlink(case_id: UUID) -> None:
    with locked(case_id) as case:
        Identity.objects.filter(case=case).delete()
        hurry(Charting.objects.filter(case=case))


def send(case_id: UUID) -> None:
    with locked(case_id) as case:
        if case.silent:
            raise ConflictError("a case in silent mode is a trial, and is not sent to a chart")
        if not Identity.objects.filter(case=case).exists():
            raise ConflictError("link the case to a patient first")
        if (server := FhirServer.objects.first()) is None:
            raise ConflictError("no FHIR server is set: an administrator sets one under Integrations")
        Charting.objects.get_or_create(case=case, server=server)
        ChartCopy.objects.filter(charting=case.pk).update(digests={})
        hurry(Charting.objects.filter(case=case))


def send_if_automatic(case: Case) -> None:
    automatic = not case.silent and FhirServer.objects.filter(send_on_sign_off=True).exists()
    if automatic and Identity.objects.filter(case=case).exists():
        send(case.pk)


def follow(case: Case) -> None:
    """Once a case is in a chart, its changes go there too."""
    if Charting.objects.filter(case=case).exists():
        delay_s = FOLLOW_RUNNING_AFTER_S if case.live and not case.ended else FOLLOW_AFTER_S
        jobs.request(case, KIND, case.pk, Job.Queue.OUTBOUND, delay_s)


def hurry(chartings: QuerySet[Charting]) -> None:
    for charting in chartings.select_related("case"):
        Charting.objects.filter(pk=charting.pk).update(error="", failures=0)
        Job.objects.filter(kind=KIND, subject=charting.pk).update(error="", due_at=timezone.now())
        jobs.request(charting.case, KIND, charting.pk, Job.Queue.OUTBOUND)


def misplaced() -> QuerySet[ChartCopy]:
    """What still stands in the chart of a patient to whom the case is no longer linked."""
    linked = {name: F(f"charting__case__identity__{name}") for name in ("record_number", "encounter")}
    return ChartCopy.objects.exclude(pk__in=ChartCopy.objects.filter(**linked)).exclude(retractions={})


def state_of(case: Case) -> ChartState:
    # Asked first, so that work which ends in between shows as sending and never as sent too soon.
    job = Job.objects.filter(kind=KIND, subject=case.pk).first()
    if charting := Charting.objects.filter(case=case).first():
        error = charting.error or (job.error if job else "")
        if error and misplaced().filter(charting=charting).exists():
            error = f"The case is still in the chart to which it was linked before. {error}"
        state: ChartState = {"state": "sent", "sent_at": charting.sent_at, "error": error}
        return state | {"state": "failed" if error else "sending" if job and job.due_at else "sent"}
    state = {"state": "not_sent", "sent_at": None, "error": ""}
    if not FhirServer.objects.exists():
        return state | {"state": "no_server"}
    return state if Identity.objects.filter(case=case).exists() else state | {"state": "no_identity"}
