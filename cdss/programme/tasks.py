from cdss.cases.background.tasks import task
from cdss.cases.models import Case, Job
from cdss.programme import index
from cdss.programme.summaries import SUMMARISE, summarise

WHILE_RUNNING_S = 30
EVENTS_OF_A_USUAL_CASE = 300


def pause_while_running_s(case: Case) -> float:
    """A summary reads the whole case, so a long one is summarised more seldom."""
    return WHILE_RUNNING_S * max(case.last_seq / EVENTS_OF_A_USUAL_CASE, 1)


@task(SUMMARISE, Job.Queue.CHORES, delay_s=3)
def summarise_case(job: Job) -> float | None:
    try:
        if summarise(job.subject, job.requests):
            return None
        return pause_while_running_s(Case.objects.get(pk=job.subject))
    except Case.DoesNotExist:
        return None


@task("scrub_index", Job.Queue.CHORES)
def scrub_index(job: Job) -> None:
    index.scrub()
