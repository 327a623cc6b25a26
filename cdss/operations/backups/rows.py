"""A table's rows as JSON lines that mean the same to SQLite and to PostgreSQL."""

import gzip
import hashlib
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BinaryField, ExpressionWrapper, F, JSONField, Model

PAGE_BYTES = 2**21
ROWS_A_FETCH = 200
ESCAPE = re.compile(r"\\(?:\\|u0000)")


def lines_of(alias: str, model: type[Model]) -> Iterator[str]:
    # Bytes are read as they are stored: a sealed field stays sealed.
    columns = [
        ExpressionWrapper(F(field.attname), BinaryField()) if isinstance(field, BinaryField) else F(field.attname)
        for field in _fields(model)
    ]
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    return map(encode, model._base_manager.using(alias).order_by("pk").values_list(*columns).iterator(ROWS_A_FETCH))


def pages_of(lines: Iterable[str]) -> Iterator[tuple[int, bytes]]:
    """The number of rows in each, and its bytes."""
    page, size = [], 0
    for line in lines:
        page.append(line)
        if (size := size + len(line)) >= PAGE_BYTES:
            yield _packed(page)
            page, size = [], 0
    if page:
        yield _packed(page)


def lines_in(page: bytes) -> list[str]:
    return gzip.decompress(page).decode().split("\n")


def without_nul(line: str) -> str:
    """PostgreSQL cannot store that character, so the replacement character takes its place."""
    return ESCAPE.sub(lambda found: found[0].replace("u0000", "ufffd"), line) if r"\u0000" in line else line


def insert(model: type[Model], lines: Iterable[str]) -> None:
    """Not through the model, which would set times anew and seal what is sealed."""
    database, fields = connections[DEFAULT_DB_ALIAS], _fields(model)
    table, *columns = map(database.ops.quote_name, [model._meta.db_table, *(field.column for field in fields)])
    readers = [_reader(field, database) for field in fields]
    values = [[read(value) for read, value in zip(readers, json.loads(line), strict=True)] for line in lines]
    with database.cursor() as cursor:
        marks = ", ".join(["%s"] * len(columns))
        cursor.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", values)


def checksum(lines: Iterable[str]) -> int:
    """A sum, since databases order text differently. Nor does PostgreSQL keep the spelling of JSON."""
    decode, encode = json.JSONDecoder(parse_float=_number).decode, json.JSONEncoder(sort_keys=True).encode
    return sum(int.from_bytes(hashlib.sha256(encode(decode(line)).encode()).digest()) for line in lines)


def _fields(model: type[Model]) -> list[Any]:
    return sorted(model._meta.concrete_fields, key=lambda field: field.attname)


def _packed(page: list[str]) -> tuple[int, bytes]:
    return len(page), gzip.compress("\n".join(page).encode(), compresslevel=1)


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: Any, database: Any) -> Callable[[Any], Any]:
    if isinstance(field, BinaryField):
        return lambda value: None if value is None else b64decode(value)
    if isinstance(field, JSONField):
        return lambda value: None if value is None and field.null else json.dumps(value)
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _number(text: str) -> float:
    number = float(text)
    return int(Decimal(text)) if number.is_integer() else number
