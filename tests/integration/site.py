"""Cases with no model in between, and the jobs that follow from them."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from cdss.accounts.models import Bay
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import append_once
from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import record_understanding
from cdss.cases.background import jobs
from cdss.cases.background.tasks import DECLARED
from cdss.cases.models import Case, Job, Utterance
from cdss.integration import tasks  # noqa: F401
from tests.logs import Log

KINDS = ("announce_alerts", "deliver", "chart")


def new_case(ago_s=0, bay=None, **fields):
    bay_id = bay and Bay.objects.get_or_create(name=bay)[0].pk
    return start_case(uuid4(), timezone.now() - timedelta(seconds=ago_s), bay_id=bay_id, live=bool(bay), **fields)


def hear(case, time, *facts, text="private words", **readings):
    heard = Log().hear(time, *facts, **readings).events[0].body
    with locked(case.pk) as case:
        number = case.utterances.count() + 1
        row = Utterance.objects.create(case=case, number=number, key=number, start=time - 1, end=time, text=text)
        record_understanding(case, [row], [heard.understanding])
    return f"u{number}"


def tap(case, time, entry, afterwards=False):
    with locked(case.pk) as case:
        append_once(case, name := str(uuid4()), time, entry, "Nurse", afterwards)
    return name


def fresh(case):
    return Case.objects.get(pk=case.pk)


def work(kinds=KINDS):
    """Runs each waiting job once, however long it wished to wait."""
    for kind in kinds:
        for job in Job.objects.filter(kind=kind).exclude(due_at=None):
            Job.objects.filter(pk=job.pk).update(lease=(lease := uuid4()))
            job.lease = lease
            jobs.finish(job, DECLARED[kind].work(job))


def send(client, method, path, body=None, **options):
    return getattr(client, method)(f"/api/v1/{path}", body, content_type="application/json", **options)
