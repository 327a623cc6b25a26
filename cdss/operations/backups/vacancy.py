"""Whether a database is free to be replaced, or to be moved."""

import sys
from contextlib import suppress
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connection

from cdss.cases.errors import RefusedError
from cdss.operations.backups import schema

OTHER_SESSIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()
"""


def refuse_used_database() -> None:
    """One that was only started has tables and an administrator who never signed in, and counts as empty."""
    if _others_are_connected():
        raise RefusedError("Another program is using this installation's database. Stop the server and the workers.")
    migrations = schema.applied(DEFAULT_DB_ALIAS)
    schema.refuse_newer(migrations, "The database here")
    tables = schema.tables_after(migrations) if migrations else {}
    ours = {model._meta.db_table for model in tables.values()} | {"django_migrations"}
    if foreign := [name for name in connection.introspection.table_names() if name not in ours and not _is_index(name)]:
        raise RefusedError(f"The database holds another program's table, {foreign[0]}. Name an empty database.")
    cases = tables["cases.Case"]._base_manager.count() if "cases.Case" in tables else 0
    users = tables["auth.User"]._base_manager.exclude(username="admin", last_login=None).count() if tables else 0
    if cases or users:
        raise RefusedError(
            f"This installation is not empty (cases: {cases:,}; people, devices and tokens: {users:,}), and nothing is "
            "overwritten. Name a new folder in CDSS_DATA and, on PostgreSQL, a new database."
        )


def is_open_elsewhere(database: Path) -> bool:
    """Each SQLite connection keeps a lock on the file. Asking drops this process's own, so it must have none."""
    if sys.platform != "win32":
        import fcntl

        # On a read-only mount this cannot be asked.
        with suppress(OSError), database.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                return True
    return False


def _others_are_connected() -> bool:
    if connection.vendor == "sqlite":
        connection.close()
        return is_open_elsewhere(Path(connection.settings_dict["NAME"]))
    with connection.cursor() as cursor:
        cursor.execute(OTHER_SESSIONS)
        return bool(cursor.fetchone()[0])


def _is_index(table: str) -> bool:
    return table.startswith("programme_search")
