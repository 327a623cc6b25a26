"""Stored cases with known facts, made with no model."""

import csv
import io
from datetime import datetime
from uuid import uuid4

import pypdfium2
from django.db.models import Q
from django.utils import timezone

from benchmarks.everything.cases import add_speech
from cdss.cases.actions import corrections
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import append_once
from cdss.cases.actions.log import locked
from cdss.cases.background import jobs
from cdss.cases.models import Job
from cdss.protocol.events import Heard, Monitored
from cdss.protocol.facts import Medication, Reading
from cdss.review.models import Verdict
from cdss.review.state import worked_on
from tests.logs import Log, order
from workers import tasks


def stored(log=None, at=None, **details):
    case = start_case(uuid4(), datetime.fromisoformat(at) if at else timezone.now(), **details)
    events = log.events if log else []
    if heard := [event.body for event in events if isinstance(event.body, Heard)]:
        add_speech(case, [(body.utterance, body.understanding) for body in heard])
    with locked(case.pk) as case:
        for event in events:
            if not isinstance(event.body, Heard):
                append_once(case, event.id, event.time, event.body, event.author or "")
    return case


def saying(*texts, **details):
    log = Log()
    for number, text in enumerate(texts, 1):
        log.hear(10 * number, text=text, phase="arrival")
    return stored(log, **details)


def usual(age=40):
    """The patient arrives at 59 s, as the second utterance starts."""
    log = Log().hear(10, "roles", age=age, weight=80, text="He takes warfarin")
    log.hear(60, phase="arrival", text="Coming in now")
    log.hear(70, "breath_sounds", phase="primary", text="Equal air entry")
    log.hear(80, "airway", text="Airway is clear")
    log.hear(89, hr=120, sbp=80, dbp=50, text="Pulse one twenty, eighty over fifty")
    log.hear(100, gcs_e=4, gcs_v=4, gcs_m=6, text="Eyes four, verbal four, motor six")
    log.hear(110, order("fentanyl", 50, "mcg"), intention="DIR", text="Fentanyl fifty")
    log.hear(113, intention="ACK", text="Fifty of fentanyl")
    log.hear(130, Medication(name="fentanyl", amount=50, unit="mcg"), text="Fentanyl is in")
    log.hear(150, order("txa", 1, "g"), intention="DIR", text="A gram of TXA")
    log.hear(179, "blood", sbp=115, hr=95, text="Blood is running, pressure one fifteen")
    log.hear(239, "head", phase="secondary", text="Scalp is intact")
    log.hear(250, "pupils", text="Pupils equal")
    log.hear(299, phase="departure", text="Off to the scanner")
    return log.mark(120, "pulses").mark(125, "oxygen", "not_applicable", "Room air")


def monitored(log, time, **readings):
    return log.tap(
        time, Monitored(readings=[Reading(name=n, value=v) for n, v in readings.items()], continuous=[*readings])
    )


def correct(case, time, correction):
    corrections.correct(case.pk, uuid4().hex, time, correction, "Pat")
    # There is no model here to read reworded speech.
    case.jobs.filter(kind=Job.Kind.UNDERSTAND).update(due_at=None)
    case.refresh_from_db()


def judge(case, rule, time, judgement):
    Verdict.objects.create(case=case, rule=rule, time=time, judgement=judgement, author="Pat")
    worked_on(case, unsettles=True)


def run_chores(kinds=("summarise",)):
    """At once, whatever their delay."""
    tasks.prepare()
    Job.objects.filter(~Q(kind__in=kinds), queue=Job.Queue.CHORES).update(due_at=None)
    Job.objects.filter(kind__in=kinds, due_at__isnull=False).update(due_at=timezone.now())
    while job := jobs.claim(Job.Queue.CHORES):
        tasks.run(job, None)
    assert not Job.objects.filter(kind__in=kinds).exclude(error="").exists()


def table(response):
    assert response.status_code == 200
    return list(csv.DictReader(io.StringIO(response.content.decode(), newline="")))


def pages_of(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def two_hours():
    log = usual()
    log.events = [event for event in log.events if event.time < 290]
    log.phase = "post_secondary"
    for minute in range(5, 120):
        dose = Medication(name=f"drug_{minute % 70}", amount=minute, unit="mg")
        log.hear(60 * minute, dose, sbp=70 + minute * 37 % 60, dbp=45 + minute % 20, spo2=85 + minute * 7 % 15)
    for second in range(60, 7200, 20):
        monitored(log, second, hr=100 + second // 200 % 30, etco2=30 + second // 300 % 12)
    return log.hear(7200, phase="departure")
