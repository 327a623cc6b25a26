"""Whether the site can do all its work now."""

import tempfile

from django.conf import settings
from django.db import Error, connection
from redis import Redis

from cdss.cases.background import presence
from cdss.cases.background.outages import free_bytes
from cdss.cases.files import keys
from cdss.cases.models import Job
from cdss.operations import checks
from cdss.operations.checks import Check, Finding, State, Verdict, cause_of

WITHIN_S = 2
FRESH_S = 2
GIGABYTE = 10**9
# About four hours of sound, and about forty.
TOO_LITTLE_BYTES, LITTLE_BYTES = GIGABYTE // 2, 5 * GIGABYTE

WITHOUT = {
    Job.Queue.LIVE: "live speech is not recognised",
    Job.Queue.BATCH: "uploads are not analysed",
    Job.Queue.MEDIA: "videos are not converted or redacted",
    Job.Queue.TRAINING: "no model is taught",
    Job.Queue.OUTBOUND: "nothing is sent to other systems",
    Job.Queue.CHORES: "retention and the case list fall behind",
    presence.BEAT: "retries and timed work do not start",
}
POSTGRES_REMEDY = "Start PostgreSQL, and check CDSS_DATABASE_URL, the network and its disk."
SQLITE_REMEDY = "Check CDSS_DATA, its owner and its disk. If the file is damaged, restore a backup into a new folder."
DISK_REMEDY = "Free some space or enlarge the volume. Shorter retention frees space too."


def findings() -> list[Finding]:
    return checks.run(CHECKS, WITHIN_S, FRESH_S)


def _database() -> Verdict:
    is_postgres = connection.vendor == "postgresql"
    try:
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only" if is_postgres else "SELECT count(*) FROM sqlite_master")
            if cursor.fetchone()[0] == "on":
                return Verdict(State.FAILED, "PostgreSQL is read-only.", "Name the primary in CDSS_DATABASE_URL.")
    except Error as error:
        return Verdict(
            State.FAILED, f"It is down: {cause_of(error)}", POSTGRES_REMEDY if is_postgres else SQLITE_REMEDY
        )
    return Verdict(State.OK, f"{connection.display_name} answers.")


def _broker() -> Verdict:
    if not settings.REDIS_URL:
        return Verdict(State.OK, "The embedded set-up needs none.")
    with Redis.from_url(settings.REDIS_URL, socket_timeout=WITHIN_S, socket_connect_timeout=WITHIN_S) as redis:
        # A write, since Redis that is out of memory still answers a ping.
        redis.set("cdss:ready", 1, ex=60)
    return Verdict(State.OK, "Redis answers.")


def _workers() -> Verdict:
    served = presence.served_queues()
    if not (missing := [queue for queue in WITHOUT if queue not in served]):
        return Verdict(State.OK, "Every queue has a worker, and beat is running.")
    commands = ", ".join("`cdss beat`" if queue == presence.BEAT else f"`cdss worker {queue}`" for queue in missing)
    remedy = f"Start {commands if settings.REDIS_URL else '`cdss serve`'}, or read in its log why it stopped."
    if not served:
        return Verdict(State.FAILED, "No worker is running, so no speech is recognised.", remedy)
    return Verdict(
        State.FAILED, " ".join(f"No {queue} worker is running, so {WITHOUT[queue]}." for queue in missing), remedy
    )


def _disk() -> Verdict:
    free = free_bytes()
    text = f"{free / GIGABYTE:,.1f} GB are free for recordings."
    if free < TOO_LITTLE_BYTES:
        return Verdict(State.FAILED, f"Only {text}", DISK_REMEDY)
    for folder in (settings.DATA, settings.MEDIA_ROOT):
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b".")
    return Verdict(State.WARNING, f"Only {text}", DISK_REMEDY) if free < LITTLE_BYTES else Verdict(State.OK, text)


def site_keys() -> Verdict:
    if not (known := keys.history()):
        if next(keys.stored_files(), None):
            remedy = f"Put {keys.HISTORY} back among the recordings, or run `cdss keys rotate`."
            return Verdict(State.FAILED, "There are recordings, but no list of their keys.", remedy)
        return Verdict(State.OK, "The first key is made at the first start.")
    try:
        keys.load(known[-1])
    except keys.KeyProblemError as error:
        return Verdict(State.FAILED, str(error).removesuffix(keys.REMEDY).strip(), keys.REMEDY)
    return Verdict(State.OK, f"The current key, {known[-1]}, is in {settings.KEYS}.")


CHECKS = (
    Check("Database", _database, "Check that the database and its disk are running, and that it can be reached."),
    Check("Broker", _broker, "Start Redis, and check CDSS_REDIS_URL, the network and its memory."),
    Check("Workers", _workers, "Workers report through the database: check that first."),
    Check("Disk", _disk, "Check that the volume named in CDSS_DATA is mounted, and that this user may write to it."),
    Check("Keys", site_keys, "Check that CDSS_KEYS is mounted, and that this user may read it."),
)
