"""Django's PostgreSQL backend, with a pool that gets over a restart of the server at once."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: Any) -> Any:
        connection, pool = super().get_new_connection(conn_params), self.pool
        if pool is None:
            return connection
        try:
            pool.check_connection(connection)
        except psycopg.OperationalError:
            # Its fellows died with it. The pool's own check finds them one at a time, pausing longer after each.
            pool.putconn(connection)
            pool.drain()
            return super().get_new_connection(conn_params)
        return connection
