"""An uploaded file's way through recognition: its state, and stopping or restarting it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from django.db.models import Count, Q
from django.utils import timezone
from typing_extensions import TypedDict

from cdss.cases.actions.log import announce, locked
from cdss.cases.background import jobs
from cdss.cases.errors import ConflictError
from cdss.cases.models import Case, Job, Recording, Utterance

State = Literal["waiting", "transcribing", "recognising", "ready", "failed", "cancelled"]


class Upload(TypedDict):
    id: UUID
    case: UUID
    name: str
    state: State
    # Of the step under way, from 0 to 1.
    share_done: float
    # Why it failed, or what is wrong with a file that was read in part.
    problem: str
    # Another case holds the very same file.
    duplicate: bool


def uploads_of(recordings: Sequence[Recording]) -> list[Upload]:
    cases = {recording.case_id for recording in recordings}
    work = defaultdict(list)
    for job in Job.objects.filter(case__in=cases, queue__in=Job.RECOGNITION):
        work[job.subject].append(job)
    # Read after the jobs, so that a job which ends meanwhile cannot hide its problem.
    problems = dict(Recording.objects.filter(case__in=cases).values_list("pk", "problem"))
    spoken = (
        Utterance.objects.filter(case__in=[case for case in cases if any(job.due_at for job in work[case])])
        .order_by()
        .values_list("case")
    )
    counts = spoken.annotate(read=Count("pk", filter=Q(understood=True)), total=Count("pk"))
    understood = {case: read / total for case, read, total in counts}
    same = Recording.objects.filter(sha256__in={each.sha256 for each in recordings} - {""}).order_by()
    repeated = set(same.values_list("sha256").annotate(n=Count("pk")).filter(n__gt=1).values_list("sha256", flat=True))
    uploads: list[Upload] = []
    for each in recordings:
        state, share, error = _progress(work[each.pk], work[each.case_id], understood.get(each.case_id, 0))
        problem = problems.get(each.pk, "")
        uploads.append(
            {
                "id": each.pk,
                "case": each.case_id,
                "name": each.name,
                "state": "failed" if state == "ready" and problem else state,
                "share_done": round(share, 3),
                "problem": error or problem,
                "duplicate": each.sha256 in repeated,
            }
        )
    return uploads


def cancel(recording: Recording) -> None:
    with locked(recording.case_id) as case:
        stopped = [jobs.cancel(job.kind, job.subject) for job in _jobs(case, recording)]
        if not any(stopped):
            raise ConflictError("there is nothing to cancel: the work on this file has already stopped")
        announce(case)


def retry(recording: Recording) -> None:
    with locked(recording.case_id) as case:
        recording.refresh_from_db(fields=["problem"])
        stopped = [
            job
            for job in _jobs(case, recording)
            if not job.due_at and (job.error or (recording.problem and job.subject == recording.pk))
        ]
        if not stopped:
            raise ConflictError("there is nothing to retry: the work on this file has not failed or been cancelled")
        for job in stopped:
            case.jobs.filter(pk=job.pk).update(error="", share_done=0)
            jobs.request(case, job.kind, job.subject, job.queue)


def _jobs(case: Case, recording: Recording) -> list[Job]:
    """Speech that is coming in live has its own queue, which is left alone."""
    return list(case.jobs.filter(queue=Job.Queue.BATCH, subject__in=(recording.pk, case.pk)))


def _progress(of_file: list[Job], of_case: list[Job], understood: float) -> tuple[State, float, str]:
    if stopped := next((job for job in (*of_file, *of_case) if job.error and not job.due_at), None):
        return ("cancelled", 0, "") if stopped.error == jobs.CANCELLED else ("failed", 0, stopped.error)
    if reading := next((job for job in of_file if job.due_at), None):
        running = reading.lease_until and reading.lease_until > timezone.now()
        return ("transcribing", reading.share_done, "") if running else ("waiting", 0, "")
    return ("recognising", understood, "") if any(job.due_at for job in of_case) else ("ready", 1, "")
