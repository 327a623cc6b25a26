"""Moves an embedded installation into this one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, connections

from cdss.accounts import audit
from cdss.cases.errors import RefusedError
from cdss.cases.files import keys
from cdss.operations.backups.parts import Closing
from cdss.operations.backups.restoring import KeysAtHand
from cdss.operations.backups.source import Source
from cdss.operations.backups.target import Target
from cdss.operations.backups.vacancy import is_open_elsewhere

DATABASE, ITS_LOG = "cdss.sqlite3", "cdss.sqlite3-wal"
ALIAS = "source"
STILL_RUNNING = "The embedded server is running, and what it stores from now on would be left behind. Stop it first."


def move(folder: Path, key_folder: Path, target: Target) -> Closing:
    if connection.vendor != "postgresql":
        raise RefusedError("Set CDSS_DATABASE_URL to the PostgreSQL database that is to take the data.")
    if not (folder / DATABASE).is_file():
        raise RefusedError(f"{folder} is not an embedded installation's data folder: it has no {DATABASE}.")
    if is_open_elsewhere(folder / DATABASE):
        raise RefusedError(STILL_RUNNING)
    before, at_hand = _state_of(folder), _keys_of(folder, key_folder)

    def accept(closing: Closing) -> None:
        if _state_of(folder) != before:
            raise RefusedError(STILL_RUNNING)
        at_hand.keep(closing)

    with _copy_of_database(folder):
        source = Source(ALIAS, folder, key_folder)
        closing = target.fill(source.migrations, source.parts(target.with_files), accept)
    audit.record(audit.COMMAND_LINE, audit.Action.CHANGE, "Moved the site from SQLite to PostgreSQL")
    return closing


def _keys_of(folder: Path, key_folder: Path) -> KeysAtHand:
    at_hand = KeysAtHand(keys.all_in(key_folder), str(key_folder), "Name the old installation's with --keys.")
    at_hand.require(Closing(key_ids=set(keys.history(folder / "recordings")[-1:])))
    return at_hand


def _state_of(folder: Path) -> list[tuple[int, int]]:
    paths = [folder / name for name in (DATABASE, ITS_LOG)]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()]


@contextmanager
def _copy_of_database(folder: Path) -> Iterator[None]:
    """SQLite writes beside a database even to read it, and the source must stay untouched."""
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        for name in (DATABASE, ITS_LOG):
            if (folder / name).exists():
                shutil.copyfile(folder / name, Path(scratch, name))
        copy = {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(scratch, DATABASE), "OPTIONS": {}}
        connections.settings[ALIAS] = {**connection.settings_dict, **copy}
        try:
            yield
        finally:
            connections[ALIAS].close()
