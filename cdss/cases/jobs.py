"""The job queue. A job is a row that a worker claims by a conditional update, and holds on a lease."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Case as Choose
from django.db.models import DateTimeField, Exists, F, Q, QuerySet, Value, When
from django.utils import timezone

from cdss.cases.actions.log import locked
from cdss.cases.models import Case, Job
from cdss.cases.signals import job_requested

LEASE = timedelta(seconds=8)
MOST_ATTEMPTS = 3
# Delays, retries and lapsed leases send no wake-up call, so beat looks for them.
LOOK_EVERY_S = 0.5
CANCELLED = "it was cancelled before it had finished"


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has taken it over, so this one must write nothing more."""


def request(case: Case | None, kind: str, subject: UUID, queue: str, delay_s: float = 0) -> None:
    wanted = timezone.now() + timedelta(seconds=delay_s)
    # A job keeps its place in the queue, and after a failure its pause.
    keeps = Q(due_at__lt=wanted) | Q(due_at__gte=wanted, error__gt="")
    due_at = Choose(When(keeps, then="due_at"), default=Value(wanted))
    asked = Job.objects.filter(kind=kind, subject=subject)
    if not asked.update(requests=F("requests") + 1, due_at=due_at, queue=queue):
        asked.get_or_create(kind=kind, subject=subject, defaults={"case": case, "queue": queue, "due_at": wanted})
    if not delay_s:
        transaction.on_commit(partial(job_requested.send, None, queue=queue))


def cancel(kind: str, subject: UUID) -> bool:
    """Whether there was work to stop. A run under way stops at its next write. Asking again takes the job up anew."""
    waiting = Job.objects.filter(kind=kind, subject=subject, due_at__isnull=False)
    return bool(waiting.update(due_at=None, lease=None, lease_until=None, attempts=0, error=CANCELLED))


def claim(queue: str) -> Job | None:
    now = timezone.now()
    free = _free(now).filter(queue=queue)
    if queue in Job.READS_FILES:
        # Jobs that died together take their last attempts in turn, so that only the one at fault fails.
        on_trial = Job.objects.filter(queue__in=Job.READS_FILES, due_at__isnull=False, lease_until__gte=now)
        free = free.exclude(Exists(on_trial.filter(attempts=MOST_ATTEMPTS)), attempts=MOST_ATTEMPTS - 1)
    for pk in free.order_by("due_at").values_list("pk", flat=True)[:10]:
        lease = uuid4()
        if free.filter(pk=pk).update(lease=lease, lease_until=now + LEASE, attempts=F("attempts") + 1):
            return Job.objects.filter(pk=pk, lease=lease).first()
    return None


def due_queues() -> set[str]:
    return set(_free(timezone.now()).values_list("queue", flat=True).distinct())


def renew(jobs: Iterable[Job]) -> None:
    if leases := [job.lease for job in jobs]:
        Job.objects.filter(lease__in=leases, due_at__isnull=False).update(lease_until=timezone.now() + LEASE)


@contextmanager
def holding(job: Job) -> Iterator[Case]:
    """A transaction under the case's lock, which only the job's present holder can enter."""
    assert job.case_id
    with locked(job.case_id) as case:
        if not _held(job).select_for_update().exists():
            raise LeaseLostError
        yield case


def report(job: Job, share_done: float) -> None:
    """Raises LeaseLostError, which is how a long run learns that it must stop."""
    if not _held(job).update(share_done=share_done):
        raise LeaseLostError


def finish(job: Job, again_in_s: float | None = None, delay_s: float = 0) -> None:
    """`delay_s` is the pause before a request that came during the run is served."""
    now = timezone.now()
    soon = Value(now + timedelta(seconds=delay_s if again_in_s is None else min(delay_s, again_in_s)))
    again = None if again_in_s is None else now + timedelta(seconds=again_in_s)
    due_at = Choose(When(requests=job.requests, then=Value(again)), default=soon, output_field=DateTimeField())
    _held(job).update(due_at=due_at, lease=None, lease_until=None, attempts=0, error="", share_done=0)


def fail(job: Job, error: str, rest_s: float | None = None) -> None:
    """Tries again after a pause. After the last attempt it rests with its error, for `rest_s` or until asked again."""
    retry = job.attempts < MOST_ATTEMPTS
    pause_s = job.attempts if retry else rest_s
    due_at = None if pause_s is None else timezone.now() + timedelta(seconds=pause_s)
    _held(job).update(due_at=due_at, lease=None, lease_until=None, attempts=job.attempts if retry else 0, error=error)


def postpone(job: Job, pause_s: float, error: str = "") -> None:
    """For a fault of the site and not of the job, which therefore keeps its attempts and waits for as long as it lasts."""
    due_at = timezone.now() + timedelta(seconds=pause_s)
    _held(job).update(due_at=due_at, lease=None, lease_until=None, attempts=job.attempts - 1, error=error)


def _free(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(lease_until=None) | Q(lease_until__lt=now), due_at__lte=now)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)
