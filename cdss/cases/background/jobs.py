"""The job queue. A job is a row that a worker claims by a conditional update, and holds on a lease."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from cdss.cases import sql
from cdss.cases.actions.log import locked
from cdss.cases.models import Case, Job
from cdss.cases.signals import job_requested

LEASE = timedelta(seconds=8)
MOST_ATTEMPTS = 3
# Delays, retries and lapsed leases send no wake-up call, so beat looks for them.
LOOK_EVERY_S = 0.5
CANCELLED = "it was cancelled before it had finished"

# A job keeps its place in the queue, and after a failure its pause.
_ASK_AGAIN = """
    UPDATE cases_job SET requests = requests + 1, queue = %(queue)s,
        due_at = CASE WHEN due_at < %(wanted)s OR (due_at IS NOT NULL AND error <> '') THEN due_at ELSE %(wanted)s END
    WHERE kind = %(kind)s AND subject = %(subject)s"""
_CLAIM = """
    UPDATE cases_job SET lease = %(lease)s, lease_until = %(until)s, attempts = attempts + 1
    WHERE id = (
        SELECT id FROM cases_job
        WHERE queue = %(queue)s AND due_at <= %(now)s AND (lease_until IS NULL OR lease_until < %(now)s) {unless}
        ORDER BY due_at LIMIT 1 {lock})
    RETURNING *"""
# Jobs that died together take their last attempts in turn, so that only the one at fault fails.
_ANOTHER_ON_TRIAL = f"""
    AND NOT (attempts = {MOST_ATTEMPTS - 1} AND EXISTS (
        SELECT 1 FROM cases_job WHERE queue IN {tuple(map(str, Job.READS_FILES))}
        AND attempts = {MOST_ATTEMPTS} AND due_at IS NOT NULL AND lease_until >= %(now)s))"""
_HELD = "id = %(id)s AND lease = %(lease)s"
_FINISH = f"""
    UPDATE cases_job SET due_at = CASE WHEN requests = %(requests)s THEN %(again)s ELSE %(soon)s END,
        lease = NULL, lease_until = NULL, attempts = 0, error = '', share_done = 0
    WHERE {_HELD}"""


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has taken it over, so this one must write nothing more."""


def request(case: Case | None, kind: str, subject: UUID, queue: str, delay_s: float = 0) -> None:
    wanted = timezone.now() + timedelta(seconds=delay_s)
    first = {"case": case, "queue": queue, "due_at": wanted}
    while not sql.change(_ASK_AGAIN, kind=kind, subject=subject, queue=queue, wanted=wanted):
        # If another has made it meanwhile, it may be running already, and this request must still be counted.
        if Job.objects.get_or_create(kind=kind, subject=subject, defaults=first)[1]:
            break
    if not delay_s:
        transaction.on_commit(partial(job_requested.send, None, queue=queue))


def cancel(kind: str, subject: UUID) -> bool:
    """Whether there was work to stop. A run under way stops at its next write. Asking again takes the job up anew."""
    waiting = Job.objects.filter(kind=kind, subject=subject, due_at__isnull=False)
    return bool(waiting.update(due_at=None, lease=None, lease_until=None, attempts=0, error=CANCELLED))


def claim(queue: str) -> Job | None:
    now = timezone.now()
    statement = _CLAIM.format(unless=_ANOTHER_ON_TRIAL if queue in Job.READS_FILES else "", lock=sql.for_update(True))
    return next(iter(sql.fetch(Job, statement, queue=queue, now=now, lease=uuid4(), until=now + LEASE)), None)


def due_queues() -> set[str]:
    now = timezone.now()
    free = Job.objects.filter(Q(lease_until=None) | Q(lease_until__lt=now), due_at__lte=now)
    return set(free.values_list("queue", flat=True).distinct())


def renew(job: Job) -> None:
    """One at a time: a statement that locked several would deadlock with a job that asks for another."""
    _held(job).update(lease_until=timezone.now() + LEASE)


@contextmanager
def holding(job: Job) -> Iterator[Case]:
    """A transaction under the case's lock, which only the job's present holder can enter."""
    assert job.case_id
    with locked(job.case_id) as case:
        if not sql.fetch(Job, f"SELECT id FROM cases_job WHERE {_HELD} {sql.for_update()}", id=job.pk, lease=job.lease):
            raise LeaseLostError
        yield case


def report(job: Job, share_done: float) -> None:
    """Raises LeaseLostError, which is how a long run learns that it must stop."""
    if not _held(job).update(share_done=share_done):
        raise LeaseLostError


def finish(job: Job, again_in_s: float | None = None, delay_s: float = 0) -> None:
    """`delay_s` is the pause before a request that came during the run is served."""
    now = timezone.now()
    soon = now + timedelta(seconds=delay_s if again_in_s is None else min(delay_s, again_in_s))
    again = None if again_in_s is None else now + timedelta(seconds=again_in_s)
    sql.change(_FINISH, id=job.pk, lease=job.lease, requests=job.requests, again=again, soon=soon)


def fail(job: Job, error: str, rest_s: float | None = None) -> None:
    """Tries again after a pause. After the last attempt it rests with its error, for `rest_s` or until asked again."""
    retry = job.attempts < MOST_ATTEMPTS
    pause_s = job.attempts if retry else rest_s
    due_at = None if pause_s is None else timezone.now() + timedelta(seconds=pause_s)
    _held(job).update(due_at=due_at, lease=None, lease_until=None, attempts=job.attempts if retry else 0, error=error)


def postpone(job: Job, pause_s: float, error: str = "") -> None:
    """For a fault of the site and not of the job, which keeps its attempts and waits for as long as that lasts."""
    due_at = timezone.now() + timedelta(seconds=pause_s)
    _held(job).update(due_at=due_at, lease=None, lease_until=None, attempts=job.attempts - 1, error=error)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)
