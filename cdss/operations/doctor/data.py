"""The database, the keys and the recordings."""

import os
import random
from collections import Counter
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from cdss.cases.background.tasks import THE_SITE
from cdss.cases.files import keys, sound
from cdss.cases.files.encryption import Blocks, DamagedFileError
from cdss.cases.files.storage import UNFINISHED, on_disk
from cdss.cases.models import Case, Job, Recording
from cdss.operations import queues
from cdss.operations.backups import schema
from cdss.operations.backups.making import last_backup
from cdss.operations.checks import State, Verdict, cause_of
from cdss.privacy.models import KeyBackup

CASES_TRIED = 1000
BACKUP_EVERY = timedelta(days=2)
LONG_WAIT_S = 600
RESTORE = "Restore the last backup into a new folder with `cdss restore`."


def migrations() -> Verdict:
    applied = schema.applied(DEFAULT_DB_ALIAS)
    if newer := schema.unknown(applied):
        remedy = "Install that release, or restore the backup from before the upgrade."
        return Verdict(State.FAILED, f"The database is from a later release: it has {newer[-1]}.", remedy)
    if pending := {*MigrationLoader(None).graph.nodes} - {*applied}:
        remedy = "Back up, then run `cdss migrate`." if applied else "Run `cdss migrate`, or name the right database."
        return Verdict(State.FAILED, f"Migrations that are not applied: {len(pending)}.", remedy)
    return Verdict(State.OK, "The tables fit this release.")


def integrity() -> Verdict:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            try:
                found = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
            except DatabaseError as error:
                found = cause_of(error)
            if found == "ok":
                return Verdict(State.OK, "The database's file is sound.")
            return Verdict(State.FAILED, f"The database's file is damaged: {' '.join(found.split())}", RESTORE)
        for setting, wrong in (("fsync", "off"), ("synchronous_commit", "off"), ("autovacuum", "off")):
            cursor.execute(f"SHOW {setting}")
            if cursor.fetchone()[0] == wrong:
                return Verdict(State.WARNING, f"PostgreSQL runs with {setting} off.", "Turn it on in postgresql.conf.")
    if (old := settings.DATA / "cdss.sqlite3").exists():
        return Verdict(State.WARNING, f"{old} is not in use, and no erasure reaches it.", "Delete it.")
    return Verdict(State.OK, "PostgreSQL keeps what it has acknowledged.")


def recordings() -> Verdict:
    folders = [entry.path for entry in os.scandir(settings.MEDIA_ROOT) if entry.is_dir() and entry.name != UNFINISHED]
    tried = random.sample(folders, min(len(folders), CASES_TRIED))
    outcomes = Counter(_opening(path) for folder in tried for path in Path(folder).glob("*.*"))
    if count := outcomes[keys.KeyProblemError]:
        return Verdict(State.FAILED, f"The keys do not open {count:,} of {outcomes.total():,} files.", keys.REMEDY)
    if count := outcomes[DamagedFileError]:
        return Verdict(
            State.FAILED, f"{count:,} of {outcomes.total():,} files are damaged.", f"Check the disk. {RESTORE}"
        )
    kept = Recording.objects.filter(kind=Recording.Kind.STREAM, length_s__gt=0, case__expiry__recordings_at=None)
    if (latest := kept.order_by("created_at").last()) and not on_disk(sound.name_of(latest)).exists():
        remedy = "Every process must have the same volume in CDSS_DATA."
        return Verdict(State.FAILED, f"The sound of case {latest.case_id} is not in {settings.MEDIA_ROOT}.", remedy)
    return Verdict(State.OK, f"The keys open every file that was tried: {outcomes.total():,}.")


def jobs() -> Verdict:
    standings = queues.standings()
    # These have no case's page to tell their cause on.
    of_the_site = Job.objects.filter(subject=THE_SITE).exclude(error="").values_list("kind", "error")
    troubles = [
        *(f"Jobs that fail on {each.queue}: {each.failing:,}." for each in standings if each.failing),
        *(f"The job {kind}: {error.rstrip('.')}." for kind, error in of_the_site),
        *(
            f"A job on {each.queue} has waited {each.longest_wait_s / 60:,.0f} minutes."
            for each in standings
            if each.longest_wait_s > LONG_WAIT_S
        ),
    ]
    if troubles:
        return Verdict(
            State.WARNING, " ".join(troubles), "The workers' log names each case, whose page gives the cause."
        )
    return Verdict(State.OK, "None fails or waits long.")


def backups() -> Verdict:
    current, made_at = keys.history()[-1:], last_backup()
    if current and not KeyBackup.objects.filter(pk__in=current).exists():
        remedy = "Run `cdss keys backup FILE`, and keep that file away from the server."
        return Verdict(State.WARNING, "The current key has no backup of its own, and every backup needs it.", remedy)
    text = f"The last backup was made on {made_at:%Y-%m-%d at %H:%M} UTC." if made_at else "No backup has been made."
    if Case.objects.exists() and (not made_at or timezone.now() - made_at > BACKUP_EVERY):
        return Verdict(State.WARNING, text, "Run `cdss backup FOLDER` every day.")
    return Verdict(State.OK, text)


def _opening(path: Path) -> type[Exception] | None:
    try:
        with path.open("rb") as file:
            Blocks.open(file).read(0, sparse=True)
    except (keys.KeyProblemError, DamagedFileError) as error:
        return type(error)
    except FileNotFoundError:
        pass
    return None
