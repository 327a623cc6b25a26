"""Checks a backup, or restores it."""

from collections.abc import Iterable
from typing import Self

from django.conf import settings

from cdss.accounts import audit
from cdss.cases.errors import RefusedError
from cdss.cases.files import keys
from cdss.operations.backups import schema
from cdss.operations.backups.archive import Archive
from cdss.operations.backups.parts import CLOSING, Closing
from cdss.operations.backups.target import Target
from cdss.privacy import keyring


class KeysAtHand:
    def __init__(self, found: Iterable[bytes], place: str, remedy: str) -> None:
        self._by_id, self._place, self._remedy = {keys.id_of(key): key for key in found}, place, remedy

    @classmethod
    def here(cls) -> Self:
        remedy = "Give the file that `cdss keys backup` wrote with --keys, or name the keys' folder in CDSS_KEYS."
        return cls(keys.all_in(settings.KEYS), str(settings.KEYS), remedy)

    @classmethod
    def from_backup(cls, content: bytes, passphrase: str) -> Self:
        return cls(keyring.opened(content, passphrase), "that backup of keys", "Give a later one.")

    def __contains__(self, key_id: str) -> bool:
        return key_id in self._by_id

    def __getitem__(self, key_id: str) -> bytes:
        if key_id not in self:
            raise RefusedError(f"The key {key_id} is needed, and is not in {self._place}. {self._remedy}")
        return self._by_id[key_id]

    def require(self, closing: Closing) -> None:
        for key_id in closing.key_ids:
            self[key_id]

    def keep(self, closing: Closing) -> None:
        self.require(closing)
        for key_id, key in self._by_id.items():
            # The folder may be mounted read-only, with the keys already in it.
            if not keyring.is_present(key_id):
                keys.keep(key)


def refuse_newer(backup: Archive) -> None:
    schema.refuse_newer(backup.label.migrations, f"This backup, made by cdss {backup.label.release},")


def read_through(backup: Archive, site_key: bytes) -> Closing:
    """Every byte is authenticated on the way."""
    [closing] = [part.content.read() for part in backup.parts(site_key) if part.name == CLOSING]
    return Closing.model_validate_json(closing)


def check(backup: Archive, at_hand: KeysAtHand) -> Closing:
    at_hand.require(closing := read_through(backup, at_hand[backup.label.key_id]))
    return closing


def restore(backup: Archive, at_hand: KeysAtHand, target: Target) -> Closing:
    closing = target.fill(backup.label.migrations, backup.parts(at_hand[backup.label.key_id]), at_hand.keep)
    what = f"Restored the backup of {backup.label.made_at:%Y-%m-%d %H:%M} UTC"
    audit.record(audit.COMMAND_LINE, audit.Action.CHANGE, what)
    return closing
