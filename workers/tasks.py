"""Runs one claimed job, whichever runner claimed it."""

import logging
import time

from django.utils.module_loading import autodiscover_modules, import_string

from cdss import logs
from cdss.camera import watching
from cdss.cases.background import jobs, outages
from cdss.cases.background.tasks import DECLARED
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job
from cdss.operations import tallies
from cdss.teaching.tasks import ACTIVATE, TEACH
from recognition.errors import ModelUnavailableError
from recognition.recogniser import Recogniser

logger = logging.getLogger(__name__)

# The tasks that need models, by name, so that other queues' workers never import torch.
# Each takes the job and the recogniser, and returns the seconds after which it wants to run again, if it does.
TASKS: dict[str, str] = {
    Job.Kind.LISTEN: "workers.listen.listen",
    Job.Kind.READ_UPLOAD: "workers.read_upload.read_upload",
    Job.Kind.UNDERSTAND: "workers.understand.understand",
    watching.LIVE: "workers.watch.watch_live",
    watching.UPLOAD: "workers.watch.watch_upload",
    TEACH: "workers.teaching.candidate.teach",
    ACTIVATE: "workers.teaching.activation.activate",
}


def load(recogniser: Recogniser) -> None:
    """Everything that a case needs, so that the first one is not kept waiting."""
    recogniser.load()
    for kind in Job.Kind:
        import_string(TASKS[kind])


def prepare() -> None:
    """Finds the apps' tasks, and sets the periodic ones going."""
    autodiscover_modules("tasks")
    for task in DECLARED.values():
        if task.every_s:
            task.request()


def run(job: Job, recogniser: Recogniser) -> None:
    began = time.monotonic()
    with logs.context(job=job.kind, job_id=job.pk, queue=job.queue, case=job.case_id):
        try:
            succeeded = _attempt(job, recogniser)
        except jobs.LeaseLostError:
            logger.warning("The job was cancelled, or taken over by another worker")
        else:
            tallies.note_job(job, failed=not succeeded, seconds=time.monotonic() - began)


def _attempt(job: Job, recogniser: Recogniser) -> bool:
    task = DECLARED.get(job.kind)
    every_s, name = task.every_s if task else None, "recognition" if job.queue in Job.RECOGNITION else "the work"
    if job.attempts > jobs.MOST_ATTEMPTS:
        hint = ". The file may be damaged, or too large for the memory" if job.queue in Job.READS_FILES else ""
        jobs.fail(job, f"{name} was interrupted {jobs.MOST_ATTEMPTS} times, and has stopped{hint}", every_s)
        return False
    try:
        again_in_s = task.work(job) if task else import_string(TASKS[job.kind])(job, recogniser)
        jobs.finish(job, every_s if again_in_s is None else again_in_s, task.delay_s if task else 0)
        return True
    except (jobs.LeaseLostError, KeyboardInterrupt, SystemExit):
        raise
    except (ModelUnavailableError, RefusedError) as error:
        jobs.fail(job, str(error), every_s)
    except BaseException as error:  # The panic of a library that is written in Rust is no Exception.
        logger.exception("The job failed")
        if outage := outages.outage_of(error):
            jobs.postpone(job, outages.RETRY_AFTER_S, f"{name} is waiting: {outages.WORDS[outage]}")
        else:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
            jobs.fail(job, f"{name} failed ({cause}); the server's log says where", every_s)
    return False
