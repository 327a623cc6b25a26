"""Writes a backup, and reads it back before it takes its name."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error
from django.utils import timezone

from cdss.accounts import audit
from cdss.cases.errors import RefusedError
from cdss.cases.files import keys
from cdss.cases.files.encryption import sync
from cdss.data_folder import replace_private, sync_folder
from cdss.operations.backups import archive
from cdss.operations.backups.parts import Closing, Part
from cdss.operations.backups.restoring import read_through
from cdss.operations.backups.source import Source
from cdss.operations.readiness import TOO_LITTLE_BYTES
from cdss.privacy import keyring

LAST_BACKUP = "last-backup.txt"


def back_up(path: Path, passphrase: str | None) -> tuple[Closing, set[str]]:
    """With a passphrase the keys go in too. Returns what it holds, and the keys that it needs which have no copy."""
    if path.exists():
        raise RefusedError(f"{path} exists, and is not overwritten.")
    if not path.parent.is_dir():
        raise RefusedError(f"{path.parent} is not a folder.")
    source = Source(DEFAULT_DB_ALIAS, settings.DATA, settings.KEYS)
    label = archive.Label(
        release=version("cdss"),
        made_at=timezone.now(),
        migrations=source.migrations,
        key_id=keys.current_id(),
        keys="" if passphrase is None else keyring.backup(passphrase).hex(),
    )
    _write(path, label, source)
    # A full data disk is a reason to back up, and must not make it fail.
    with suppress(Error, OSError):
        if not source.closing.soundless:
            replace_private(settings.DATA / LAST_BACKUP, label.made_at.isoformat().encode())
        audit.record(audit.COMMAND_LINE, audit.Action.EXPORT, "Wrote a backup of the site")
    backups = source.tables["privacy.KeyBackup"]._base_manager.values_list("pk", flat=True)
    return source.closing, {label.key_id, *source.closing.key_ids}.difference(keys.history() if label.keys else backups)


def last_backup() -> datetime | None:
    with suppress(OSError, ValueError):
        return datetime.fromisoformat((settings.DATA / LAST_BACKUP).read_text()).astimezone(UTC)
    return None


def _leaving_room(parts: Iterable[Part], folder: Path) -> Iterator[Part]:
    """A backup must not fill the disk that a running case records to."""
    is_shared = folder.stat().st_dev in {Path(each).stat().st_dev for each in (settings.DATA, settings.MEDIA_ROOT)}
    for part in parts:
        if is_shared and shutil.disk_usage(folder).free - part.size < TOO_LITTLE_BYTES:
            raise RefusedError(f"{folder} is on the site's own disk, which the backup would fill. Choose another disk.")
        yield part


def _write(path: Path, label: archive.Label, source: Source) -> None:
    key = keys.load(label.key_id)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".unfinished")
    try:
        with os.fdopen(descriptor, "w+b") as file:
            archive.write(file, label, key, _leaving_room(source.parts(), path.parent))
            sync(file)
            file.seek(0)
            read_through(archive.Archive(file), key)
        if keys.current_id() != label.key_id:
            raise RefusedError("The key was rotated during the backup. Back up the new key, and try again.")
        Path(name).replace(path)
        sync_folder(path.parent)
    finally:
        Path(name).unlink(missing_ok=True)
