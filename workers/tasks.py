"""Runs one claimed job, whichever runner claimed it."""

import logging
from collections.abc import Callable

from django.utils.module_loading import autodiscover_modules

from cdss.camera import watching
from cdss.cases import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job
from cdss.cases.tasks import DECLARED
from cdss.teaching.tasks import ACTIVATE, TEACH
from recognition.errors import ModelUnavailableError
from recognition.recogniser import Recogniser
from workers.listen import listen
from workers.read_upload import read_upload
from workers.teach import teach
from workers.teach_activation import activate
from workers.understand import understand
from workers.watch import watch_live, watch_upload

logger = logging.getLogger(__name__)

# The tasks that need models. Each returns the seconds after which it wants to run again, if it does.
TASKS: dict[str, Callable[[Job, Recogniser], float | None]] = {
    Job.Kind.LISTEN: listen,
    Job.Kind.READ_UPLOAD: read_upload,
    Job.Kind.UNDERSTAND: understand,
    watching.LIVE: watch_live,
    watching.UPLOAD: watch_upload,
    TEACH: teach,
    ACTIVATE: activate,
}


def prepare() -> None:
    """Finds the apps' tasks, and sets the periodic ones going."""
    autodiscover_modules("tasks")
    for task in DECLARED.values():
        if task.every_s:
            task.request()


def run(job: Job, recogniser: Recogniser) -> None:
    task = DECLARED.get(job.kind)
    every_s, name = task.every_s if task else None, "recognition" if job.queue in Job.RECOGNITION else "the work"
    if job.attempts > jobs.MOST_ATTEMPTS:
        jobs.fail(job, f"{name} was interrupted {jobs.MOST_ATTEMPTS} times, and has stopped", every_s)
        return
    try:
        again_in_s = task.work(job) if task else TASKS[job.kind](job, recogniser)
        jobs.finish(job, every_s if again_in_s is None else again_in_s, task.delay_s if task else 0)
    except jobs.LeaseLostError:
        logger.warning("The job %s was cancelled, or taken over by another worker", job)
    except (ModelUnavailableError, RefusedError) as error:
        jobs.fail(job, str(error), every_s)
    except Exception as error:
        logger.exception("The job %s failed", job)
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        jobs.fail(job, f"{name} failed ({cause}); the server's log says where", every_s)
