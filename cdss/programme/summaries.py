"""Writes a case's summary row."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet

from cdss.cases.actions.log import locked
from cdss.cases.models import Case, Job
from cdss.programme import index
from cdss.programme.digest import STEPS, Digest, Outcome
from cdss.programme.models import Summary
from cdss.programme.standing import Standing
from cdss.review.state import being_recognised

SUMMARISE = "summarise"
# National Trauma Data Standard names. It has none for the diastolic pressure or end-tidal CO2.
FIRST_READINGS = {
    "sbp": "Sbp", "hr": "PulseRate", "temp": "Temperature", "rr": "RespiratoryRate", "spo2": "PulseOximetry",
    "gcs_e": "GcsEye", "gcs_v": "GcsVerbal", "gcs_m": "GcsMotor", "gcs": "TotalGcs", "dbp": "dbp", "etco2": "etco2",
}  # fmt: skip


def summarise(case_id: UUID, requests: int) -> bool:
    """Returns whether the case has settled. `requests` must have been read before the call."""
    case = Case.objects.get(pk=case_id)
    recognising = being_recognised(case)
    fields = summary_fields(Digest(case))
    if recognising and fields["by_log"] != Standing.RUNNING:
        # These are the figures of a part, and they stay so for a moment after recognition has finished.
        fields["by_log"] = Standing.PROCESSING
    settled = fields["by_log"] not in (Standing.RUNNING, Standing.PROCESSING)
    with locked(case_id) as case:
        # A slower run that began earlier must not overwrite a newer one.
        if not Summary.objects.filter(case=case, requests__gt=requests).exists():
            Summary.objects.update_or_create(case=case, defaults=fields | {"requests": requests, "settled": settled})
            index.update(case)
    return settled


def behind() -> QuerySet[Job]:
    """The jobs of the cases that have changed since their summary was written."""
    waiting = Job.objects.filter(Q(due_at__isnull=False) | Q(error__gt=""), kind=SUMMARISE)
    return waiting.exclude(requests=F("case__summary__requests"), case__summary__settled=True)


def just_finished() -> QuerySet[Job]:
    """Those behind whose case has come to rest, the latest first."""
    recognising = Job.objects.filter(queue__in=Job.RECOGNITION, due_at__isnull=False).values("case")
    resting = behind().filter(error="").exclude(case__summary__by_log=Standing.RUNNING).exclude(case__in=recognising)
    return resting.order_by("-due_at")


def catch_up(waiting: QuerySet[Job]) -> None:
    """For a reader who must neither wait for a worker nor be given stale figures."""
    for case_id, requests in list(waiting.values_list("subject", "requests")):
        with suppress(Case.DoesNotExist):
            summarise(case_id, requests)


def summary_fields(digest: Digest) -> dict[str, Any]:
    def items(*outcomes: Outcome) -> str:
        return _codes(code for code, outcome in digest.outcomes.items() if outcome in outcomes)

    def judged(judgement: str) -> str:
        return _codes(each.alert.rule.code for each in raised if each.verdict and each.verdict.judgement == judgement)

    raised, (done, applying), steps = [each for each in digest.alerts if each.seen], digest.completion, digest.steps
    return {
        "by_log": digest.standing,
        "started_s": digest.case.started_at.timestamp(),
        "age": digest.chart.patient.number("age"),
        "arrival_s": digest.arrival if digest.chart.timed else None,
        **{f"{name}_s": digest.since_arrival(steps[name].time) if name in steps else None for name in STEPS},
        "items_done": done,
        "items_applying": applying,
        "items": _codes(digest.outcomes),
        "confirmed": items("confirmed", "monitor"),
        "missing": items("unsure", "not_heard", "not_done"),
        "not_applicable": items("not_applicable"),
        "alerts": _codes(each.alert.rule.code for each in digest.alerts if each.stands),
        "raised": _codes(each.alert.rule.code for each in raised),
        **{judgement: judged(judgement) for judgement in ("right", "wrong", "unsure")},
        "open_follow_ups": digest.case.follow_ups.filter(done_at=None).count(),
        "cells": _cells(digest),
    }


def _cells(digest: Digest) -> dict[str, float | str | None]:
    firsts, orders = {column: digest.first(name) for name, column in FIRST_READINGS.items()}, digest.orders
    return {
        **{column: noted.fact.value for column, noted in firsts.items() if noted},
        "Weight": digest.chart.patient.number("weight"),
        "arrival_source": digest.arrival_source,
        "steps_out_of_order": len(digest.misplaced),
        "orders": orders.given,
        # An acknowledgement counts only within a time.
        "orders_acknowledged": orders.acknowledged if digest.chart.timed else None,
    }


def _codes(codes: Iterable[str]) -> str:
    return " ".join(["", *codes, ""])
