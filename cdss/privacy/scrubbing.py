"""Takes deleted words out of SQLite's file.

Its `secure_delete` misses the stale copies that moving a row within a page leaves behind. Only rewriting the file
removes those, and writers wait meanwhile.
"""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from cdss.cases.models import Case, Job, Recording
from cdss.cases.reading import forget_folds
from cdss.cases.tasks import task

QUICK_BYTES = 32 * 2**20
ASK_AGAIN_S = 60
# A live case that is older than this and has no microphone was forgotten.
LONGEST_RESUSCITATION = timedelta(hours=3)


def listening() -> QuerySet[Recording]:
    return Recording.objects.filter(closed=False, fed_at__gt=timezone.now() - timedelta(seconds=30))


@task("scrub", Job.Queue.CHORES, delay_s=2)
def scrub_database(job: Job) -> float | None:
    forget_folds()
    if connection.vendor != "sqlite":
        return None
    return None if (_is_quick() or not _bays_are_busy()) and _rewrite() else ASK_AGAIN_S


def scrub_if_quick() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block and _is_quick():
        # Should it fail, the job tries again and reports why.
        with suppress(OperationalError):
            _rewrite()


def _is_quick() -> bool:
    return Path(connection.settings_dict["NAME"]).stat().st_size <= QUICK_BYTES


def _bays_are_busy() -> bool:
    recent = timezone.now() - LONGEST_RESUSCITATION
    return listening().exists() or Case.objects.filter(live=True, ended=False, started_at__gt=recent).exists()


def _rewrite() -> bool:
    """Whether the log was emptied too, which a long read can prevent."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not cursor.fetchone()[0]
