"""The file of a backup. Every later release must read it, so a change to it is a new format beside this one.

Three lines in clear: the format, a JSON label, and the label's SHA-256. Then a tar stream of the parts, in chunks of
AES-256-GCM under a key derived from the site's key and the label. Each chunk is bound to its number, and the last is
the only short one, so a byte that is altered, moved, added or missing is noticed.
"""

import hashlib
import io
import secrets
import tarfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count
from typing import IO, Any, cast

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from pydantic import BaseModel, Field

from cdss.cases.errors import RefusedError
from cdss.operations.backups.parts import Part

KIND, FORMAT = b"cdss backup, format ", b"1\n"
SEALED_BYTES = 2**18
TAG_BYTES = 16
LONGEST_LABEL = 2**20


class Label(BaseModel):
    release: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    key_id: str
    # A backup of the keys, under its passphrase, in hexadecimal.
    keys: str = ""
    salt: str = Field(default_factory=secrets.token_hex)


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        first, line, checksum = (file.readline(LONGEST_LABEL) for _ in range(3))
        if not first.startswith(KIND):
            raise RefusedError("This file is not one that `cdss backup` wrote.")
        if first != KIND + FORMAT:
            raise RefusedError("This backup is in a newer format. Restore it with the release that made it.")
        if checksum != _checksum(line):
            raise RefusedError("The backup is damaged: its label does not match its checksum.")
        self.label, self._file, self._line = Label.model_validate_json(line), file, line

    def parts(self, site_key: bytes) -> Iterator[Part]:
        plain = io.BufferedReader(_Opening(self._file, _cipher(site_key, self._line)), SEALED_BYTES)
        with tarfile.open(fileobj=plain, mode="r|", bufsize=2**16) as tar:
            while member := tar.next():
                yield Part(member.name, member.size, cast(IO[bytes], tar.extractfile(member)))
                _forget_members(tar)
        plain.read()


def write(file: IO[bytes], label: Label, site_key: bytes, parts: Iterable[Part]) -> None:
    line = f"{label.model_dump_json()}\n".encode()
    file.write(KIND + FORMAT + line + _checksum(line))
    sealing = _Sealing(file, _cipher(site_key, line))
    with tarfile.TarFile(fileobj=cast(IO[bytes], sealing), mode="w", copybufsize=SEALED_BYTES) as tar:
        for part in parts:
            member = tarfile.TarInfo(part.name)
            member.size, member.mode = part.size, 0o600
            tar.addfile(member, part.content)
            _forget_members(tar)
    sealing.seal_chunk()


class _Sealing:
    def __init__(self, file: IO[bytes], cipher: AESGCM) -> None:
        self._file, self._cipher, self._waiting, self._number = file, cipher, bytearray(), 0

    def tell(self) -> int:
        return self._number * SEALED_BYTES + len(self._waiting)

    def write(self, content: bytes) -> None:
        self._waiting += content
        while len(self._waiting) >= SEALED_BYTES:
            self.seal_chunk()

    def seal_chunk(self) -> None:
        self._file.write(self._cipher.encrypt(self._number.to_bytes(12), self._waiting[:SEALED_BYTES], None))
        del self._waiting[:SEALED_BYTES]
        self._number += 1


class _Opening(io.RawIOBase):
    def __init__(self, file: IO[bytes], cipher: AESGCM) -> None:
        self._chunks, self._chunk = _opened(file, cipher), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if read := self._chunk.readinto(buffer):
            return read
        self._chunk = io.BytesIO(next(self._chunks, b""))
        return self._chunk.readinto(buffer)


def _opened(file: IO[bytes], cipher: AESGCM) -> Iterator[bytes]:
    for number in count():
        place = file.tell()
        try:
            chunk = cipher.decrypt(number.to_bytes(12), file.read(SEALED_BYTES + TAG_BYTES), None)
        except InvalidTag:
            raise RefusedError(f"The backup is damaged or cut short, after byte {place:,}.") from None
        yield chunk
        if len(chunk) < SEALED_BYTES:
            return


def _forget_members(tar: Any) -> None:
    """It would keep an object for each, and a camera makes a file every second."""
    tar.members.clear()


def _checksum(line: bytes) -> bytes:
    return f"{hashlib.sha256(line).hexdigest()}\n".encode()


def _cipher(site_key: bytes, label: bytes) -> AESGCM:
    return AESGCM(HKDF(SHA256(), 32, salt=label, info=KIND + FORMAT).derive(site_key))
