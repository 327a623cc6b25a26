"""Fills an empty installation from parts. Until all of them are verified, it stays as it was."""

import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection
from django.db.models import ProtectedError
from django.utils._os import safe_join

from cdss.accounts import audit
from cdss.cases.actions.log import locked
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.files import keys
from cdss.cases.files.encryption import sync
from cdss.cases.files.storage import delete_case_files
from cdss.cases.models import Case
from cdss.cases.text_models import models_folder
from cdss.data_folder import setup_lock, sync_folder
from cdss.operations.backups import rows, schema
from cdss.operations.backups.parts import CLOSING, FILES, TABLES, Closing, Part
from cdss.operations.backups.source import FOLDERS
from cdss.operations.backups.vacancy import refuse_used_database
from cdss.privacy import erasure

# Among the recordings, which are the bulk and may have a disk of their own.
STAGING = "restoring"


class Target:
    def __init__(self, with_files: bool = True) -> None:
        self.with_files, self._staging = with_files, Path(settings.MEDIA_ROOT, STAGING)
        self._checksums: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self.rows_with_nul = 0

    def fill(
        self, migrations: list[schema.Migration], parts: Iterable[Part], accept: Callable[[Closing], None]
    ) -> Closing:
        """`accept` has the last word before anything is kept. The database is then migrated to this release."""
        with setup_lock():
            refuse_used_database()
            with self._staged(), schema.rebuilt(migrations) as tables:
                closing = self._take(parts, tables)
                self._verify(tables, closing)
                accept(closing)
                self._put_files_in_place()
            call_command("migrate", verbosity=0, skip_checks=True)
        if self.with_files:
            _drop_what_has_no_place(closing)
        return closing

    @contextmanager
    def _staged(self) -> Iterator[None]:
        shutil.rmtree(self._staging, ignore_errors=True)
        if self.with_files and (next(keys.stored_files(), None) or next(models_folder().glob("*"), None)):
            raise RefusedError(f"{settings.DATA} already holds recordings or models. Name a new folder in CDSS_DATA.")
        try:
            yield
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)

    def _take(self, parts: Iterable[Part], tables: schema.Tables) -> Closing:
        for part in parts:
            if part.name.startswith(TABLES):
                self._take_page(part, tables)
            elif part.name.startswith(FILES):
                _write(part, Path(safe_join(self._staging, part.name.removeprefix(FILES))))
            elif part.name == CLOSING:
                closing = Closing.model_validate_json(part.content.read())
        return closing

    def _take_page(self, part: Part, tables: schema.Tables) -> None:
        label, lines = part.name.split("/")[1], rows.lines_in(part.content.read())
        if connection.vendor == "postgresql":
            given, lines = lines, list(map(rows.without_nul, lines))
            self.rows_with_nul += sum(map(str.__ne__, given, lines))
        try:
            rows.insert(tables[label], lines)
        except (DataError, IntegrityError, UnicodeError) as error:
            # Its later lines quote the row.
            cause = str(error).partition("\n")[0]
            raise RefusedError(f"This database refuses a row of {tables[label]._meta.db_table}: {cause}") from None
        self._counts[label] += len(lines)
        self._checksums[label] += rows.checksum(lines)

    def _verify(self, tables: schema.Tables, closing: Closing) -> None:
        for label, model in tables.items():
            stored = rows.checksum(rows.lines_of(DEFAULT_DB_ALIAS, model))
            if (self._counts[label], self._checksums[label]) != (closing.rows[label], stored):
                raise RefusedError(f"The table {model._meta.db_table} does not read back as it was written.")
            if label in closing.last_ids:
                schema.set_last_id(model, closing.last_ids[label])
        connection.check_constraints()

    def _put_files_in_place(self) -> None:
        for name in FOLDERS:
            if (self._staging / name).exists():
                _move_contents(self._staging / name, settings.DATA / name)
                (self._staging / name).rmdir()
        _move_contents(self._staging, settings.DATA)


def _write(part: Part, path: Path) -> None:
    for folder in reversed(path.parents[: len(Path(part.name).parents) - 1]):
        folder.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    digest = hashlib.sha256()
    with path.open("w+b") as file:
        for chunk in part.chunks():
            file.write(chunk)
            digest.update(chunk)
        sync(file)
        file.seek(0)
        if hashlib.file_digest(file, "sha256").digest() != digest.digest():
            raise RefusedError(f"{path} does not read back as it was written.")


def _move_contents(source: Path, target: Path) -> None:
    target.mkdir(mode=0o700, exist_ok=True)
    for path in source.glob("*"):
        shutil.move(path, target / path.name)
    sync_folder(target)


def _drop_what_has_no_place(closing: Closing) -> None:
    """While the files were read, cases were erased and others began."""
    for case_id in map(UUID, closing.erased):
        # Its rows may be from before a hold was lifted or a chart put right. It is then back, like one erased later.
        with suppress(Case.DoesNotExist, ProtectedError, ConflictError), locked(case_id) as case:
            erasure.remove(case)
            audit.record(None, audit.Action.CHANGE, "Erased again: it was erased during the backup", case_id)
    for entry in os.scandir(settings.MEDIA_ROOT):
        with suppress(ValueError):
            if not Case.objects.filter(pk=UUID(entry.name)).exists():
                delete_case_files(UUID(entry.name))
