from cdss.cases.models import Case, Job
from cdss.cases.tasks import task
from cdss.programme import index
from cdss.programme.summaries import SUMMARISE, summarise

WHILE_RUNNING_S = 30


@task(SUMMARISE, Job.Queue.CHORES, delay_s=3)
def summarise_case(job: Job) -> float | None:
    try:
        return None if summarise(job.subject, job.requests) else WHILE_RUNNING_S
    except Case.DoesNotExist:
        return None


@task("scrub_index", Job.Queue.CHORES)
def scrub_index(job: Job) -> None:
    index.scrub()
