"""The keys of the recordings. They lie outside the data folder, which holds only their ids."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from cdss.data_folder import replace_private, setup_lock

ID_BYTES = 8
KEY_BYTES = 32
# The ids of the keys that the site has had, the current one last.
HISTORY = "key-ids.txt"
REMEDY = (
    "Set CDSS_KEYS to the folder that holds it, or bring it back with `cdss keys restore BACKUP`. "
    "If it is gone for good, `cdss keys rotate --lost` goes on without what it encrypted."
)


class KeyProblemError(OSError):
    """A key is missing or wrong. The message says what to do, and holds no secret."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.strerror = message


def id_of(key: bytes) -> str:
    return hashlib.sha256(key).digest()[:ID_BYTES].hex()


def path_of(key_id: str) -> Path:
    return Path(settings.KEYS) / f"{key_id}.key"


def load(key_id: str) -> bytes:
    path = path_of(key_id)
    try:
        key = path.read_bytes()
    except OSError as error:
        raise KeyProblemError(f"The recordings' key {path} cannot be read: {error.strerror}. {REMEDY}") from error
    if id_of(key) != key_id:
        raise KeyProblemError(f"{path} is not the key that the recordings were encrypted with. {REMEDY}")
    return key


def all_in(folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in folder.glob("*.key")]


def history(recordings: Path | None = None) -> list[str]:
    path = Path(recordings or settings.MEDIA_ROOT, HISTORY)
    return path.read_text().split() if path.exists() else []


def current_id() -> str:
    """The first key is made here, and only while there is no file that could need another."""
    if known := history():
        return known[-1]
    with setup_lock():
        if known := history():
            return known[-1]
        if any(path.stat().st_size for path in stored_files()):
            lost = Path(settings.MEDIA_ROOT, HISTORY)
            raise KeyProblemError(f"There are recordings, but {lost} is gone. Put it back, or run `cdss keys rotate`.")
        return make_current()


def make_current() -> str:
    """Call it under `setup_lock`."""
    key_id = keep(secrets.token_bytes(KEY_BYTES))
    replace_private(Path(settings.MEDIA_ROOT, HISTORY), "\n".join([*history(), key_id, ""]).encode())
    return key_id


def stored_files() -> Iterator[Path]:
    for folder, _, names in os.walk(settings.MEDIA_ROOT):
        if Path(folder) != Path(settings.MEDIA_ROOT):
            yield from (Path(folder, name) for name in names)


def keep(key: bytes) -> str:
    folder = Path(settings.KEYS)
    if folder.is_relative_to(settings.MEDIA_ROOT):
        raise KeyProblemError("CDSS_KEYS must name a folder apart from the recordings.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_private(path_of(id_of(key)), key)
    except OSError as error:
        raise KeyProblemError(f"No key can be kept in {folder}: {error.strerror}. CDSS_KEYS names it.") from error
    return id_of(key)
