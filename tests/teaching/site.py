"""A site's signed-off cases and models, made without running a model."""

import shutil
from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from cdss.cases.actions.cases import start_case
from cdss.cases.actions.corrections import correct
from cdss.cases.actions.entries import append_once
from cdss.cases.actions.log import locked, pin_model
from cdss.cases.actions.speech import add_utterances, record_understanding
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job
from cdss.protocol.entries import Mark
from cdss.protocol.events import Heard
from cdss.review.state import sign_off
from cdss.teaching import actions, examples
from cdss.teaching.comparison import compare
from cdss.teaching.models import Lesson, SiteModel
from recognition.training.scoring import Counts
from recognition.understanding.model import SHIPPED
from tests.logs import Log
from workers import tasks

VERSION = "0123456789ab"


def stored(log, version=VERSION, **options):
    started_at = timezone.now() - timedelta(days=90) + timedelta(days=Case.objects.count())
    with locked(start_case(uuid4(), started_at, **options).pk) as case:
        pin_model(case, "openai--whisper-tiny.en")
        pin_model(case, version)
        for event in log.events:
            if isinstance(event.body, Heard):
                rows = add_utterances(case, {event.id: event.body.utterance}, Job.Queue.BATCH)
                record_understanding(case, rows, [event.body.understanding])
            else:
                append_once(case, event.id, event.time, event.body, "Nurse")
        case.jobs.filter(queue__in=Job.RECOGNITION).delete()
    return case


def rule(case, time, correction):
    correct(case.pk, uuid4().hex, time, correction, "Pat")


def talk(words=None):
    """The machine ticks the airway rightly and the pelvis falsely, and misses the pupils."""
    log = Log().hear(10, "airway", text="Airway is clear.").hear(20, "pelvis", text="Has anyone done the pelvis?")
    log.hear(30, text="Pupils are equal and reactive.").hear(40, hr=110, text="Heart rate 110.")
    return log.hear(50, text=words or f"The case is {uuid4().hex}.")


def signed(log=None, **options):
    case = stored(log or talk(), **options)
    rule(case, 20, Mark(item="pelvis", state="open"))
    rule(case, 30, Mark(item="pupils", state="done"))
    sign_off(case.pk, "Pat")
    return case


def run(kind, recogniser=None):
    """Runs the jobs of this kind that are waiting, without their delay, until none asks to go on."""
    tasks.prepare()
    Job.objects.filter(kind=kind, due_at__isnull=False).update(due_at=timezone.now())
    while job := claimed(kind):
        tasks.run(job, recogniser)


def claimed(kind):
    job = Job.objects.filter(kind=kind, due_at__lte=timezone.now()).first()
    if job:
        Job.objects.filter(pk=job.pk).update(lease=uuid4(), lease_until=timezone.now() + jobs.LEASE, attempts=1)
        job.refresh_from_db()
    return job


def stocked(count=6):
    cases = [signed() for _ in range(count)]
    run("measure")
    return cases


def counts(found, missed=0, false=0, **own):
    """Of one case. `own` says of further items whether each was found."""
    made = Counts()
    for item, is_found in [*(("airway", n < found) for n in range(found + missed)), *own.items()]:
        made.labelled("tick", item, is_found)
        if is_found:
            made.given("tick", item, True)
    for _ in range(false):
        made.given("tick", "pelvis", False)
    return made


def ready(before=None, after=None):
    """A finished candidate, with a copy of the shipped weights. It needs a stock of cases."""
    model = actions.teach("Sam")
    Job.objects.filter(subject=model.pk).update(due_at=None)
    model.folder.mkdir(parents=True)
    shutil.copy(SHIPPED, model.folder)
    for example in examples.signed_off().filter(erased=False):
        Lesson.objects.create(model=model, case=example.case, apart=example.apart)
    model.comparison = compare(before or [counts(7, 3)] * 10, after or [counts(9, 1)] * 10)
    model.learnt = {"items": [], "unproven_items": [], "phases": False, "video": None}
    model.stage, model.compared_with = SiteModel.Stage.READY, actions.in_use()
    model.version, model.digest = uuid4().hex[:12], model.digest_of_files()
    model.save()
    return model
