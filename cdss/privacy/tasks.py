from contextlib import suppress

from django.contrib.sessions.models import Session
from django.utils import timezone

from cdss.cases.models import Case, Job
from cdss.cases.storage import delete_abandoned_files
from cdss.cases.tasks import task
from cdss.privacy.erasure import expire, sweep_erased
from cdss.privacy.keyring import rewrap_files
from cdss.privacy.models import Retention
from cdss.privacy.retention import PARTS, due
from cdss.privacy.scrubbing import scrub_database

__all__ = ["apply_retention", "rewrap_files", "scrub_database"]

# A first choice of periods may find years of cases, and other chores must get their turn.
CASES_A_TURN = 50


@task("retention", Job.Queue.CHORES, every_s=3600)
def apply_retention(job: Job) -> float | None:
    if policy := Retention.objects.first():
        for part in PARTS:
            ids = list(due(policy, part).values_list("pk", flat=True)[:CASES_A_TURN])
            for case_id in ids:
                with suppress(Case.DoesNotExist):
                    expire(case_id, part)
            if len(ids) == CASES_A_TURN:
                return 1
    sweep_erased()
    delete_abandoned_files()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    return None
