"""The keys of the recordings. They lie outside the data folder, which says only which of them is current."""

import hashlib
import secrets
from pathlib import Path

from django.conf import settings

from cdss.data_folder import replace_private, setup_lock

ID_BYTES = 8
KEY_BYTES = 32
CURRENT = "current-key.txt"


class KeyProblemError(Exception):
    """A key is missing or wrong. The message says what to do, and holds no secret."""


def id_of(key: bytes) -> str:
    return hashlib.sha256(key).digest()[:ID_BYTES].hex()


def path_of(key_id: str) -> Path:
    return Path(settings.KEYS) / f"{key_id}.key"


def load(key_id: str) -> bytes:
    path = path_of(key_id)
    remedy = "Set CDSS_KEYS to the folder that holds it, or bring it back with `cdss keys restore BACKUP`."
    try:
        key = path.read_bytes()
    except OSError as error:
        raise KeyProblemError(f"The recordings' key {path} cannot be read: {error.strerror}. {remedy}") from error
    if id_of(key) != key_id:
        raise KeyProblemError(f"{path} is not the key that the recordings were encrypted with. {remedy}")
    return key


def current_id() -> str:
    """The first key is made here, and only while there is no file that could need another."""
    pointer = Path(settings.MEDIA_ROOT) / CURRENT
    if not pointer.exists():
        with setup_lock():
            if not pointer.exists():
                if any(path.is_file() and path.stat().st_size for path in pointer.parent.glob("*/**/*")):
                    raise KeyProblemError(f"There are recordings, but {pointer} is gone. Run `cdss keys rotate`.")
                make_current()
    return pointer.read_text().strip()


def make_current() -> str:
    key_id = keep(secrets.token_bytes(KEY_BYTES))
    replace_private(Path(settings.MEDIA_ROOT) / CURRENT, key_id.encode())
    return key_id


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
