"""Takes deleted words out of the database's files.

SQLite's `secure_delete` misses the stale copies that moving a row within a page leaves behind. Only rewriting the file
removes those, and writers wait meanwhile.
"""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from cdss.cases.background.tasks import task
from cdss.cases.models import Case, Event, Job, Recording
from cdss.cases.remembered import forget_outdated
from cdss.privacy import vacuum

QUICK_BYTES = 32 * 2**20
ASK_AGAIN_S = 60
# A live case that is older than this and has no microphone was forgotten.
LONGEST_RESUSCITATION = timedelta(hours=3)
QUIET_AFTER = timedelta(minutes=5)
WAIT_FOR_READERS_MS = 200


def listening() -> QuerySet[Recording]:
    return Recording.objects.filter(closed=False, fed_at__gt=timezone.now() - timedelta(seconds=30))


@task("scrub", Job.Queue.CHORES, delay_s=2)
def scrub_database(job: Job) -> float | None:
    forget_outdated()
    if connection.vendor == "postgresql":
        return None if vacuum.rewrite_tables(lambda size: size <= QUICK_BYTES or not _is_busy()) else ASK_AGAIN_S
    return None if (_is_quick() or not _is_busy()) and _rewrite() else ASK_AGAIN_S


def scrub_if_quick() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block and _is_quick():
        # Should it fail, the job tries again and reports why.
        with suppress(OperationalError):
            _rewrite()


def empty_log() -> bool:
    """Whether it could. Writers wait for as long as this waits for a reader, so it soon gives up."""
    with connection.cursor() as cursor:
        usual_ms = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute(f"PRAGMA busy_timeout={WAIT_FOR_READERS_MS}")
        try:
            return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_ms}")


def _is_quick() -> bool:
    return Path(connection.settings_dict["NAME"]).stat().st_size <= QUICK_BYTES


def _is_busy() -> bool:
    """With a case in a bay, or with one that the API or an upload feeds."""
    now, latest = timezone.now(), Event.objects.filter(afterwards=False).order_by("-pk").values("pk")[:1]
    signs: list[QuerySet[Any]] = [
        listening(),
        Case.objects.filter(live=True, ended=False, started_at__gt=now - LONGEST_RESUSCITATION),
        Event.objects.filter(pk__in=latest, created_at__gt=now - QUIET_AFTER),
        Job.objects.filter(queue__in=Job.RECOGNITION, due_at__isnull=False),
    ]
    return any(sign.exists() for sign in signs)


def _rewrite() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return empty_log()
