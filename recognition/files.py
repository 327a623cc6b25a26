from contextlib import AbstractContextManager
from typing import IO, Literal, Protocol


class Openable(Protocol):
    """A path, or a stored file that has none. Each opening is a seekable file of its own."""

    def open(self, mode: Literal["rb"], /) -> AbstractContextManager[IO[bytes]]: ...
