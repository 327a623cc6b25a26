"""The pages of the tables come first, then the files, and last the closing part."""

import io
from collections.abc import Iterator
from typing import IO, NamedTuple

from pydantic import BaseModel

TABLES, FILES, CLOSING = "tables/", "files/", "closing.json"
CHUNK_BYTES = 2**20


class Part(NamedTuple):
    """Its content can be read only until the next part is asked for."""

    name: str
    size: int
    content: IO[bytes]

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, CHUNK_BYTES):
            yield self.content.read(min(self.size - start, CHUNK_BYTES))


def part_of(name: str, content: bytes) -> Part:
    return Part(name, len(content), io.BytesIO(content))


class Closing(BaseModel):
    # By model: the number of rows, and the last id that was given out, which a deleted row may have had.
    rows: dict[str, int] = {}
    last_ids: dict[str, int] = {}
    files: int = 0
    # The keys that the files need, and those that they need but the site had already lost.
    key_ids: set[str] = set()
    lost_key_ids: set[str] = set()
    # Cases that were erased after their rows were read, and whose files may therefore be missing.
    erased: list[str] = []
    # Cases whose sound should have been on the disk, and was not.
    soundless: set[str] = set()

    def __str__(self) -> str:
        cases = self.rows["cases.Case"]
        return f"{cases:,} case{'s' * (cases != 1)}, {sum(self.rows.values()):,} rows and {self.files:,} files"
