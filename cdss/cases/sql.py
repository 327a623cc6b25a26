"""For the statements that run with every utterance or chunk of sound, which the ORM is slower to write than to run.

They must mean the same to SQLite and PostgreSQL.
"""

from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)


def fetch(model: type[Row], statement: str, **values: Any) -> list[Row]:
    return list(model._default_manager.raw(statement, _adapted(values)))


def change(statement: str, **values: Any) -> int:
    """Returns the number of rows that it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return int(cursor.rowcount)


def for_update(skip_locked: bool = False) -> str:
    """SQLite locks no rows: its writers take turns."""
    if not connection.features.has_select_for_update:
        return ""
    return connection.ops.for_update_sql(skip_locked=skip_locked)


def _adapted(values: dict[str, Any]) -> dict[str, Any]:
    return {name: _as_stored(value) for name, value in values.items()}


def _as_stored(value: Any) -> Any:
    if isinstance(value, UUID):
        return value.hex
    return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value
