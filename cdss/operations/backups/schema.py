"""A database's tables as its migrations left them, which may be behind this release's models."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from cdss.cases.errors import RefusedError

Migration = tuple[str, str]
Tables = dict[str, type[Model]]


def applied(alias: str) -> list[Migration]:
    return sorted(MigrationRecorder(connections[alias]).applied_migrations())


def unknown(migrations: Iterable[Migration]) -> list[str]:
    return [".".join(each) for each in sorted({*migrations} - {*MigrationLoader(None).disk_migrations})]


def refuse_newer(migrations: Iterable[Migration], what: str) -> None:
    if names := unknown(migrations):
        raise RefusedError(f"{what} comes from a newer release: this one lacks the migration {names[-1]}.")


def tables_after(migrations: list[Migration]) -> Tables:
    state = MigrationLoader(None).graph.make_state(migrations)
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.label: model for model in models if model._meta.managed and not model._meta.proxy}


@contextmanager
def snapshot(alias: str) -> Iterator[None]:
    """Every read within it sees one moment, and no writer waits."""
    database: Any = connections[alias]
    if database.vendor == "sqlite":
        database.ensure_connection()
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
    with transaction.atomic(alias), database.cursor() as cursor:
        if database.vendor == "sqlite":
            database.transaction_mode = usual
        else:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


@contextmanager
def rebuilt(migrations: list[Migration]) -> Iterator[Tables]:
    """A transaction in which the database has just the tables of these migrations, all empty."""
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        cascade = " CASCADE" * (connection.vendor == "postgresql")
        # In order of name, a full-text index goes before its own tables, and takes them with it.
        for name in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}")
        # PostgreSQL alters no table that has a check outstanding.
        _check_references("IMMEDIATE")
        executor = MigrationExecutor(connection)
        steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate([], [step for step in steps if (step[0].app_label, step[0].name) in migrations])
        _check_references("DEFERRED")
        tables = tables_after(migrations)
        # A migration may have added rows, such as the first bay.
        for model in tables.values():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        yield tables


def last_id(alias: str, model: type[Model]) -> int | None:
    if not (column := _counter(model)):
        return None
    with connections[alias].cursor() as cursor:
        if connections[alias].vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [model._meta.db_table, column])
        return cursor.fetchone()[0] or None


def set_last_id(model: type[Model], last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last])
        else:
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [model._meta.db_table, _counter(model), last])


def _check_references(when: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET CONSTRAINTS ALL {when}")


def _counter(model: type[Model]) -> str | None:
    return field.column if (field := model._meta.auto_field) else None
