from functools import partial
from uuid import UUID

from django.contrib.sessions.models import Session
from django.utils import timezone

from cdss.cases.background.tasks import task
from cdss.cases.files.storage import delete_abandoned_files
from cdss.cases.models import Job
from cdss.privacy.erasure import expire, failures_of, report, sweep_erased
from cdss.privacy.keyring import rewrap_files
from cdss.privacy.models import Retention
from cdss.privacy.retention import PARTS, due
from cdss.privacy.scrubbing import scrub_database

__all__ = ["apply_retention", "rewrap_files", "scrub_database", "sweep_erased"]

# A first choice of periods may find years of cases, and other chores must get their turn.
CASES_A_TURN = 50


@task("retention", Job.Queue.CHORES, every_s=3600)
def apply_retention(job: Job) -> float | None:
    failures: dict[UUID, OSError] = {}
    if policy := Retention.objects.first():
        for part in PARTS:
            ids = list(due(policy, part).values_list("pk", flat=True)[:CASES_A_TURN])
            failures |= (failed := failures_of(partial(expire, part=part), ids))
            if len(failed) < len(ids) == CASES_A_TURN:
                return 1
    delete_abandoned_files()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    if Job.objects.filter(kind=scrub_database.kind, error__gt="").exists():
        scrub_database.request()
    report(failures)
    return None


def deletion_problem() -> str | None:
    """Why something that should be gone is still here."""
    kinds = [each.kind for each in (apply_retention, sweep_erased, scrub_database)]
    return Job.objects.filter(kind__in=kinds, error__gt="").values_list("error", flat=True).first()
