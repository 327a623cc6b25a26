"""Reads a site, which may be running, as parts."""

import hashlib
import io
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import IO, Any

from django.utils import timezone

from cdss.cases.errors import RefusedError
from cdss.cases.files import keys, sound
from cdss.cases.files.encryption import DamagedFileError, key_id_of
from cdss.cases.files.storage import UNFINISHED
from cdss.operations.backups import rows, schema
from cdss.operations.backups.parts import CLOSING, FILES, TABLES, Closing, Part, part_of

SECRETS = ("secret.key", "authority.pem", "authority.crt")
FOLDERS = ("models", "recordings")
# Generous, since another machine's clock may have set the time.
RECENT = timedelta(minutes=10)
MOST_COPIES = 5


class Source:
    """The rows are read first. Sound is stored before its row counts it, so the files then hold all that rows name."""

    def __init__(self, alias: str, folder: Path, key_folder: Path) -> None:
        self._alias, self._folder, self._key_folder = alias, folder, key_folder
        self.migrations, self.closing = schema.applied(alias), Closing()
        if not self.migrations:
            raise RefusedError(f"There is no installation in {folder}.")
        schema.refuse_newer(self.migrations, "The database")
        self.tables = schema.tables_after(self.migrations)

    def parts(self, with_files: bool = True) -> Iterator[Part]:
        began = timezone.now()
        yield from self._pages()
        for path in self._paths() if with_files else ():
            yield from self._copies(path)
        self._close(began)
        yield part_of(CLOSING, self.closing.model_dump_json().encode())

    def _pages(self) -> Iterator[Part]:
        with schema.snapshot(self._alias):
            if schema.applied(self._alias) != self.migrations:
                raise RefusedError("The database is being migrated. Try again when that has finished.")
            for label, model in self.tables.items():
                self.closing.rows[label] = 0
                for count, page in rows.pages_of(rows.lines_of(self._alias, model)):
                    yield part_of(f"{TABLES}{label}/{self.closing.rows[label]}.jsonl.gz", page)
                    self.closing.rows[label] += count
                if last := schema.last_id(self._alias, model):
                    self.closing.last_ids[label] = last

    def _paths(self) -> Iterator[Path]:
        yield from (self._folder / name for name in SECRETS)
        for top in FOLDERS:
            for folder, inner, names in os.walk(self._folder / top, onerror=_unless_gone, followlinks=True):
                inner[:] = [name for name in inner if name not in (UNFINISHED, "lost+found")]
                yield from (Path(folder, name) for name in names)

    def _copies(self, path: Path) -> Iterator[Part]:
        """A file that a redaction changed while it was read may be torn. It comes again, and the last copy counts."""
        name = path.relative_to(self._folder)
        with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
            self.closing.files += 1
            for _ in range(MOST_COPIES):
                copy = _Prefix(file, os.fstat(file.fileno()).st_size)
                yield Part(f"{FILES}{name.as_posix()}", copy.size, io.BufferedReader(copy))
                if os.fstat(file.fileno()).st_mtime < copy.began - RECENT.total_seconds() or copy.is_unchanged():
                    with suppress(DamagedFileError):
                        self.closing.key_ids.add(key_id_of(file))
                    return
            raise RefusedError(f"{path} keeps changing while it is read. Try again.")

    def _close(self, began: datetime) -> None:
        closing = self.closing
        closing.lost_key_ids = closing.key_ids - {*map(keys.id_of, keys.all_in(self._key_folder))}
        closing.key_ids -= closing.lost_key_ids
        soundless = set(self._soundless_cases())
        erased = self.tables["privacy.ErasedCase"]._base_manager.using(self._alias)
        closing.erased = list(map(str, erased.filter(erased_at__gt=began - RECENT).values_list("pk", flat=True)))
        closing.soundless = soundless - {*closing.erased}

    def _soundless_cases(self) -> Iterator[str]:
        """A volume that is not mounted looks like an empty folder. A video with no sound has only its upload."""
        recordings: Any = self.tables["cases.Recording"]._base_manager.using(self._alias).exclude(kind="transcript")
        for each in (
            recordings.filter(length_s__gt=0, case__expiry__recordings_at=None).only("case", "upload").iterator()
        ):
            names = filter(None, (sound.name_of(each), str(each.upload)))
            if not any((self._folder / "recordings" / name).exists() for name in names):
                yield str(each.case_id)


class _Prefix(io.RawIOBase):
    """The first bytes of a file that may be growing. Should it shrink, zeros make up the size."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self.size, self._left, self._digest, self.began = file, size, size, hashlib.sha256(), time.time()
        file.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self._left)
        content = self._file.read(wanted) or bytes(wanted)
        buffer[: len(content)] = content
        self._digest.update(content)
        self._left -= len(content)
        return len(content)

    def is_unchanged(self) -> bool:
        again = hashlib.file_digest(_Prefix(self._file, self.size), "sha256")
        return again.digest() == self._digest.digest() and os.fstat(self._file.fileno()).st_size >= self.size


def _unless_gone(error: OSError) -> None:
    """A folder that cannot be read must never be left out in silence."""
    if not isinstance(error, FileNotFoundError):
        raise error
