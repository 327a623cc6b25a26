"""Takes deleted words out of PostgreSQL's tables. Its own vacuum only marks their space as free."""

import time
from collections.abc import Callable

from django.apps import apps
from django.db import OperationalError, connection
from django.db.models import Model
from psycopg.errors import LockNotAvailable

from cdss.cases.models import Case, Job

# Readers and writers of a table wait while it is rewritten.
LARGEST_BYTES = 512 * 2**20
WAIT_FOR_LOCK = "200ms"
LOOKS, PAUSE_S = 10, 0.1
# Such as a backup's. A rewrite keeps the rows that it may still read.
OLDER_TRANSACTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND greatest(age(backend_xmin), age(backend_xid)) > age(%s::xid)
"""


def rewrite_tables(may_hold_up: Callable[[int], bool]) -> bool:
    """Whether it is done. A table's size is put to `may_hold_up` just before its turn, since a case may have begun."""
    if not _older_transactions_end():
        return False
    with connection.cursor() as cursor:
        sql = "SELECT name, pg_total_relation_size(name::regclass) FROM unnest(%s::text[]) AS name ORDER BY 2 DESC"
        cursor.execute(sql, [[model._meta.db_table for model in apps.get_models() if _belongs_to_a_case(model)]])
        sizes = cursor.fetchall()
    # The largest comes first, so that a try that has to wait has held nobody up.
    return all(may_hold_up(size) and _rewrite(name) for name, size in sizes if size <= LARGEST_BYTES)


def _rewrite(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = '{WAIT_FOR_LOCK}'")
        try:
            cursor.execute(f"VACUUM FULL {connection.ops.quote_name(table)}")
        except OperationalError as error:
            if not isinstance(error.__cause__, LockNotAvailable):
                raise
            return False
        finally:
            cursor.execute("RESET lock_timeout")
    return True


def _older_transactions_end() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::xid::text")
        now = cursor.fetchone()
        for _ in range(LOOKS):
            cursor.execute(OLDER_TRANSACTIONS, now)
            if not cursor.fetchone()[0]:
                return True
            time.sleep(PAUSE_S)
    return False


def _belongs_to_a_case(model: type[Model]) -> bool:
    owners = {field.related_model for field in model._meta.concrete_fields if field.related_model} - {model}
    # Jobs hold no words, and every worker would wait for them.
    return model is not Job and any(owner is Case or _belongs_to_a_case(owner) for owner in owners)
