"""The format of an encrypted file, which can be read and written at any place.

A header holds the file's own key, wrapped by the site's (RFC 3394), so rotation rewrites headers alone. Blocks of
AES-256-GCM follow, each bound to its number, with a new random nonce whenever it is written.
"""

import io
import os
import secrets
import struct
from typing import IO, Any, Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from cdss.cases.files import keys

MAGIC = b"cdssenc1"
HEADER = struct.Struct(f"<8sI{keys.ID_BYTES}s40s")
NONCE_BYTES = 12
OVERHEAD = NONCE_BYTES + 16
BLOCK_BYTES = 2**16


class DamagedFileError(OSError):
    def __init__(self) -> None:
        self.strerror = "a stored file is damaged or was altered"
        super().__init__(self.strerror)


def key_id_of(file: IO[bytes]) -> str:
    return _header(file)[1]


def rewrap(file: IO[bytes]) -> None:
    """Puts the file under the current key. The header lies within one sector, so it changes whole or not at all."""
    _write_header(file, *_unwrap(file))
    sync(file)


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


class Blocks:
    def __init__(self, file: IO[bytes], block_bytes: int, key: bytes) -> None:
        self.file, self.block_bytes, self._cipher = file, block_bytes, AESGCM(key)

    @classmethod
    def create(cls, file: IO[bytes], block_bytes: int = BLOCK_BYTES) -> Self:
        key = AESGCM.generate_key(256)
        _write_header(file, block_bytes, key)
        return cls(file, block_bytes, key)

    @classmethod
    def open(cls, file: IO[bytes]) -> Self:
        return cls(file, *_unwrap(file))

    @classmethod
    def for_now(cls, file: IO[bytes]) -> Self:
        return cls(file, BLOCK_BYTES, AESGCM.generate_key(256))

    def size(self) -> int:
        whole, rest = divmod(max(self.file.seek(0, os.SEEK_END) - HEADER.size, 0), self.block_bytes + OVERHEAD)
        return whole * self.block_bytes + max(rest - OVERHEAD, 0)

    def read(self, number: int, sparse: bool = False) -> bytes:
        """With `sparse`, a block that was never written reads as zeros."""
        self._seek(number)
        stored = self.file.read(self.block_bytes + OVERHEAD)
        if not stored or (sparse and not stored.strip(b"\0")):
            return bytes(self.block_bytes if stored else 0)
        try:
            return self._cipher.decrypt(stored[:NONCE_BYTES], stored[NONCE_BYTES:], number.to_bytes(8))
        except (InvalidTag, ValueError) as error:
            raise DamagedFileError from error

    def write(self, number: int, content: bytes | bytearray) -> None:
        nonce = secrets.token_bytes(NONCE_BYTES)
        self._seek(number)
        self.file.write(nonce + self._cipher.encrypt(nonce, content, number.to_bytes(8)))

    def drop_torn_end(self) -> None:
        """In a file of whole blocks. A last one that a crash or a full disk cut short must not end up in the middle."""
        end = self.file.seek(0, os.SEEK_END)
        if torn := (end - HEADER.size) % (self.block_bytes + OVERHEAD):
            self.file.truncate(end - torn)

    def _seek(self, number: int) -> None:
        self.file.seek(HEADER.size + number * (self.block_bytes + OVERHEAD))


class Plain(io.RawIOBase):
    """Blocks as an ordinary file, one of them in memory at a time."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._size, self._position = blocks, blocks.size(), 0
        self._number, self._block, self._changed = -1, bytearray(), False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def writable(self) -> bool:
        return self._blocks.file.writable()

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("a position cannot be negative")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        offset = self._turn_to(self._position)
        part = self._block[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def write(self, content: Any) -> int:
        while self._size < self._position:
            self._put(self._size, bytes(min(self._position - self._size, self._blocks.block_bytes)))
        written = self._put(self._position, content)
        self._position += written
        return written

    def flush(self) -> None:
        if self._changed:
            self._changed = False
            self._blocks.write(self._number, self._block)

    def close(self) -> None:
        with self._blocks.file:
            super().close()

    def _put(self, position: int, content: Any) -> int:
        offset = self._turn_to(position)
        part = content[: self._blocks.block_bytes - offset]
        self._block[offset : offset + len(part)] = part
        self._size, self._changed = max(self._size, position + len(part)), True
        return len(part)

    def _turn_to(self, position: int) -> int:
        number, offset = divmod(position, self._blocks.block_bytes)
        if number != self._number:
            self.flush()
            self._number, self._block = number, bytearray(self._blocks.read(number))
        return offset


def _header(file: IO[bytes]) -> tuple[int, str, bytes]:
    file.seek(0)
    header = file.read(HEADER.size)
    if len(header) < HEADER.size or not header.startswith(MAGIC):
        raise DamagedFileError
    _, block_bytes, key_id, wrapped = HEADER.unpack(header)
    return block_bytes, key_id.hex(), wrapped


def _unwrap(file: IO[bytes]) -> tuple[int, bytes]:
    block_bytes, key_id, wrapped = _header(file)
    try:
        return block_bytes, aes_key_unwrap(keys.load(key_id), wrapped)
    except InvalidUnwrap as error:
        raise DamagedFileError from error


def _write_header(file: IO[bytes], block_bytes: int, key: bytes) -> None:
    key_id = keys.current_id()
    file.seek(0)
    file.write(HEADER.pack(MAGIC, block_bytes, bytes.fromhex(key_id), aes_key_wrap(keys.load(key_id), key)))
    file.flush()
