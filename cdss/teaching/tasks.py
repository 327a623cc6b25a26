import shutil
from contextlib import suppress
from typing import Any

from cdss.cases.background.tasks import task
from cdss.cases.models import Case, Job
from cdss.teaching import examples, measuring
from cdss.teaching.models import SiteModel

CASES_A_TURN = 10
TEACH, ACTIVATE = "teach", "activate"


@task("measure", Job.Queue.CHORES, delay_s=1, every_s=3600)
def measure(job: Job) -> float | None:
    waiting = list(examples.unmeasured().select_related("review")[: CASES_A_TURN + 1])
    for case in waiting[:CASES_A_TURN]:
        with suppress(Case.DoesNotExist):
            measuring.measure(case)
    if len(waiting) > CASES_A_TURN:
        return 0
    measuring.refresh_accuracy()
    return None


@task("tidy_models", Job.Queue.CHORES, delay_s=3, every_s=3600)
def tidy(job: Job) -> None:
    """Removes the files of deleted models, and of trainings that will not go on."""
    under_way = Job.objects.filter(kind=TEACH, due_at__isnull=False).values("subject")
    for model in SiteModel.objects.exclude(stage=SiteModel.Stage.READY).exclude(pk__in=under_way).only("id"):
        if model.folder.exists():
            shutil.rmtree(model.folder)


def measure_soon(**_: Any) -> None:
    measure.request()
