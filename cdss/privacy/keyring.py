"""Backs up, restores and rotates the keys of the recordings."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from cdss.cases.background.tasks import task
from cdss.cases.errors import RefusedError
from cdss.cases.files import keys
from cdss.cases.files.encryption import key_id_of, rewrap
from cdss.cases.files.storage import UNFINISHED, on_disk
from cdss.cases.models import Job
from cdss.data_folder import setup_lock
from cdss.privacy.models import KeyBackup

MAGIC = b"cdsskey1"
SALT_BYTES = 16
# Each backup has its own salt, and so its own key, which is used once.
NONCE = bytes(12)
SHORTEST_PASSPHRASE = 12


@dataclass(frozen=True)
class Key:
    id: str
    current: bool
    present: bool
    backed_up_at: datetime | None


@dataclass(frozen=True)
class KeyStatus:
    keys: list[Key]
    rotating: bool
    problem: str


def status() -> KeyStatus:
    job = Job.objects.filter(kind=rewrap_files.kind).first()
    problem = job.error if job else ""
    try:
        keys.load(keys.current_id())
    except keys.KeyProblemError as error:
        problem = str(error)
    backups = dict(KeyBackup.objects.values_list("key_id", "made_at"))
    known = [Key(id, not age, is_present(id), backups.get(id)) for age, id in enumerate(keys.history()[::-1])]
    return KeyStatus(known, bool(job and job.due_at), problem)


def backup(passphrase: str) -> bytes:
    """The current key and every earlier one that is still here."""
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise RefusedError(f"The passphrase needs at least {SHORTEST_PASSPHRASE} characters.")
    ids, salt = {keys.current_id(), *filter(is_present, keys.history())}, secrets.token_bytes(SALT_BYTES)
    return MAGIC + salt + _cipher(passphrase, salt).encrypt(NONCE, b"".join(map(keys.load, ids)), MAGIC)


def note_backup() -> None:
    for key_id in filter(is_present, keys.history()):
        KeyBackup(key_id).save()


def restore(content: bytes, passphrase: str) -> list[str]:
    return [keys.keep(key) for key in opened(content, passphrase)]


def opened(content: bytes, passphrase: str) -> list[bytes]:
    if not content.startswith(MAGIC):
        raise RefusedError("This file is not a backup of keys.")
    body = content.removeprefix(MAGIC)
    try:
        joined = _cipher(passphrase, body[:SALT_BYTES]).decrypt(NONCE, body[SALT_BYTES:], MAGIC)
    except InvalidTag:
        raise RefusedError("The passphrase is wrong, or the backup is damaged.") from None
    return [joined[start : start + keys.KEY_BYTES] for start in range(0, len(joined), keys.KEY_BYTES)]


def rotate(old_key_is_lost: bool = False) -> str:
    """New files use the new key at once, and a job brings the rest under it. Stopping halfway loses nothing."""
    with setup_lock():
        if keys.history() and not old_key_is_lost:
            keys.load(keys.current_id())
        key_id = keys.make_current()
    rewrap_files.request()
    return key_id


@task("rewrap", Job.Queue.MEDIA)
def rewrap_files(job: Job) -> None:
    rewrap_all()


def rewrap_all() -> None:
    current, unreadable = keys.current_id(), 0
    # Those that are being written come first, since each moves when it is finished.
    for path in chain(on_disk(UNFINISHED).glob("*"), keys.stored_files()):
        try:
            with suppress(FileNotFoundError), path.open("r+b") as file:
                if path.stat().st_size and key_id_of(file) != current:
                    rewrap(file)
        except OSError:
            unreadable += 1
    if unreadable:
        raise RefusedError(f"Files that are damaged, or whose key is missing, stay as they were: {unreadable:,}.")


def is_present(key_id: str) -> bool:
    with suppress(keys.KeyProblemError):
        return bool(keys.load(key_id))
    return False


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    return AESGCM(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(passphrase.encode()))
