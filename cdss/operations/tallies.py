"""Counts what workers do: in memory, and every few seconds into the database, where all processes add up."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from math import inf
from threading import Lock
from time import monotonic

from django.db import Error, transaction
from django.db.models import Case as Choose
from django.db.models import F, When
from django.utils import timezone

from cdss.cases.models import Case, Job, Utterance
from cdss.operations.models import Tally

logger = logging.getLogger(__name__)

DELAY_BOUNDS_S = (0.1, 0.2, 0.3, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 60.0, inf)
SAVE_EVERY_S = 5

_lock = Lock()
_unsaved: defaultdict[str, float] = defaultdict(float)
_saved_at = -inf


def note_understood(job: Job, case: Case, rows: Iterable[Utterance]) -> None:
    """Call it once their events are committed. Posted text has waited since its job fell due."""
    if job.queue != Job.Queue.LIVE or job.due_at is None:
        return
    now = timezone.now()
    for row in rows:
        if not row.understood:
            source = "sound" if row.recording_id else "text"
            delay_s = max(case.seconds_at(now) - row.end if row.recording_id else (now - job.due_at).total_seconds(), 0)
            bound = next(bound for bound in DELAY_BOUNDS_S if delay_s <= bound)
            _add({f"delay {source} {bound}": 1, f"delay {source} sum": delay_s})


def note_job(job: Job, failed: bool, seconds: float) -> None:
    _add({f"job {job.queue} {job.kind} {'failed' if failed else 'done'}": 1, f"busy {job.queue}": seconds})
    level, outcome = (logging.WARNING, "failed") if failed else (logging.INFO, "ended")
    logger.log(level, "Attempt %d at the job %s after %.3f s", job.attempts, outcome, seconds)


def save_if_due() -> None:
    """Each process that runs jobs calls it often, outside any transaction."""
    if _unsaved and monotonic() - _saved_at >= SAVE_EVERY_S:
        save()


def save() -> None:
    """What the database does not take waits for the next time."""
    global _saved_at
    with _lock:
        amounts, _saved_at = dict(_unsaved), monotonic()
        _unsaved.clear()
    with suppress(Error):
        with transaction.atomic():
            Tally.objects.bulk_create([Tally(name) for name in sorted(amounts)], ignore_conflicts=True)
            rows = Tally.objects.filter(pk__in=amounts)
            # Locked in order, so that two processes cannot each wait for the other.
            list(rows.order_by("pk").select_for_update().values_list("pk"))
            rows.update(value=F("value") + Choose(*(When(pk=name, then=more) for name, more in amounts.items())))
        amounts = {}
    _add(amounts)


def _add(amounts: dict[str, float]) -> None:
    with _lock:
        for name, amount in amounts.items():
            _unsaved[name] += amount
