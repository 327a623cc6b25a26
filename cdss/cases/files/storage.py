"""Django's storage, encrypted. All of a case's files lie in one folder, named for its id."""

import io
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, default_storage
from django.utils._os import safe_join
from django.utils.deconstruct import deconstructible

from cdss.cases.files.encryption import Blocks, Plain, sync
from cdss.data_folder import sync_folder

# Files are written here, each under a name that begins with its case's id.
UNFINISHED = "unfinished"
ABANDONED_AFTER_S = 6 * 3600


def case_file(case_id: UUID, name: str) -> str:
    return f"{case_id}/{name}"


def delete_case_files(case_id: UUID) -> None:
    """A file that is still being written goes too, and then never takes its name."""
    for path in on_disk(UNFINISHED).glob(f"{case_id}*"):
        path.unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.rmtree(on_disk(str(case_id)))


def delete_abandoned_files() -> None:
    """What a crash left half written may hold a stretch that has been redacted since."""
    for path in on_disk(UNFINISHED).glob("*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - ABANDONED_AFTER_S:
                path.unlink()


@contextmanager
def staged(case_id: UUID, content: "File[bytes]") -> Iterator[str]:
    """Stores a file among the unfinished ones, where a crash cannot leave it for good, until `settle` moves it."""
    name = default_storage.save(f"{UNFINISHED}/{case_id}-{uuid4()}", content)
    try:
        yield name
    finally:
        default_storage.delete(name)


def settle(staged_name: str, name: str) -> None:
    """Quick whatever the file's size, so it may be done under a lock."""
    path = on_disk(name)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    _move(on_disk(staged_name), path)


def _move(source: Path, target: Path) -> None:
    source.replace(target)
    sync_folder(target.parent)
    # The case's folder may be new too.
    sync_folder(target.parent.parent)


def on_disk(name: str) -> Path:
    """Where the encrypted bytes lie."""
    return Path(safe_join(settings.MEDIA_ROOT, name))


class NewFile(File[bytes]):
    """It takes its name when it is closed, unless an error ended the writing."""

    def __init__(self, name: str, **layout: int) -> None:
        self._path = on_disk(name)
        folder, prefix = on_disk(UNFINISHED), name.partition("/")[0]
        for needed in (folder, self._path.parent):
            needed.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._stored = tempfile.NamedTemporaryFile(dir=folder, prefix=prefix, delete=False)  # noqa: SIM115
        try:
            self._plain = Plain(Blocks.create(self._stored, **layout))
        except Exception:
            self._discard()
            raise
        super().__init__(io.BufferedRandom(self._plain), name)

    def __exit__(self, error_type: Any, *_: Any) -> None:
        try:
            super().close() if error_type else self.close()
        finally:
            self._discard()

    def close(self) -> None:
        if not self.closed:
            self.flush()
            self._plain.flush()
            sync(self._stored)
            super().close()
            _move(Path(self._stored.name), self._path)

    def _discard(self) -> None:
        Path(self._stored.name).unlink(missing_ok=True)


@deconstructible
class EncryptedStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        if mode == "wb":
            return NewFile(name)
        if mode != "rb":
            raise ValueError('an encrypted file opens as "rb" or "wb"')
        stored = on_disk(name).open("rb")
        try:
            blocks = Blocks.open(stored)
        except Exception:
            stored.close()
            raise
        file = File(io.BufferedReader(Plain(blocks)), name)
        file.size, file.mode = blocks.size(), mode
        return file

    def _save(self, name: str, content: File[bytes]) -> str:
        with NewFile(name) as file:
            for chunk in content.chunks():
                file.write(chunk)
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def delete(self, name: str) -> None:
        on_disk(name).unlink(missing_ok=True)

    def exists(self, name: str) -> bool:
        return on_disk(name).exists()

    def size(self, name: str) -> int:
        with self.open(name) as file:
            return file.size

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        return FileSystemStorage().listdir(path)


def scratch_file() -> IO[bytes]:
    """It has no name, and its key is never stored, so nothing of it outlives the process."""
    stored = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    return io.BufferedRandom(Plain(Blocks.for_now(stored)))
