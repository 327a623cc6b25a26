"""Tells a fault that will pass, and after which the same work will succeed, from a mistake."""

import errno
import shutil
import sqlite3
from typing import Literal

from django.conf import settings
from django.db import DatabaseError, DataError, IntegrityError, InterfaceError, OperationalError

from cdss.cases.files.encryption import DamagedFileError

Outage = Literal["database", "disk"]

WORDS: dict[Outage, str] = {"database": "The database is down.", "disk": "The server's disk is full."}
RETRY_AFTER_S = 2
# With less than this, the next frame of sound may not fit.
FULL_BELOW_BYTES = 2**20
POSTGRES_DISK_FULL = "53100"
# The class of errors for a statement or a value that is too large or too complex.
POSTGRES_OVER_LIMIT = "54"
SQLITE_OUT_OF_REACH = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


def outage_of(error: BaseException | None) -> Outage | None:
    if isinstance(error, OSError):
        return "disk" if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    if not isinstance(cause := error.__cause__, sqlite3.Error):
        state = getattr(cause, "sqlstate", None) or ""
        if state.startswith(POSTGRES_OVER_LIMIT):
            return None
        return "disk" if state == POSTGRES_DISK_FULL else "database"
    # The low byte is the kind of error. SQLite calls a mistake in a query operational too.
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    if code in SQLITE_OUT_OF_REACH:
        return "disk" if disk_is_full() else "database"
    return "disk" if code == sqlite3.SQLITE_FULL else None


def may_pass(error: BaseException) -> bool:
    """An outage, or a fault of the site that has no name here, such as a lost volume or a database on standby."""
    if isinstance(error, OperationalError | InterfaceError):
        return outage_of(error) is not None
    is_its_own = isinstance(error, DamagedFileError | DataError | IntegrityError)
    return isinstance(error, OSError | DatabaseError | MemoryError) and not is_its_own


def free_bytes() -> int:
    return min(shutil.disk_usage(folder).free for folder in (settings.DATA, settings.MEDIA_ROOT))


def disk_is_full() -> bool:
    return free_bytes() < FULL_BELOW_BYTES
