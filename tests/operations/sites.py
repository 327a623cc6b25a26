"""Fills a site and describes it. Another installation is another process, which runs this as a program."""

import hashlib
import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID, uuid4

from benchmarks.server import CDSS

PASSPHRASE = "a long enough passphrase"
NAME = "zebulon"
LIVE, POSTED, STREAM = (UUID(int=number) for number in (1, 2, 3))
# Without bytecode, compiling takes most of each command's time.
BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


class Site:
    def __init__(self, folder, **environment):
        self.data, self.keys = folder / "data", folder / "keys"
        own = {"CDSS_DATA": str(self.data), "CDSS_KEYS": str(self.keys), "CDSS_PASSPHRASE": PASSPHRASE}
        self.environment = os.environ | own | {"DJANGO_SETTINGS_MODULE": "cdss.settings"} | BYTECODE | environment

    def cdss(self, *arguments, status=0):
        return self._run([*CDSS, *arguments], status)

    def call(self, *functions):
        """What each of these functions of this module returns there."""
        return json.loads(self._run([sys.executable, "-m", __name__, *functions], 0).splitlines()[-1])

    def _run(self, command, status):
        ran = subprocess.run(
            command, env=self.environment, text=True, capture_output=True, cwd=Path(__file__).parents[2], timeout=300
        )
        assert ran.returncode == status and "Traceback" not in ran.stderr, ran.stdout + ran.stderr
        return ran.stderr + ran.stdout


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def chunk(number):
    return (number + 1).to_bytes(2, "little") * 1600


def fill():
    from django.contrib.sessions.backends.db import SessionStore
    from django.core.files.base import ContentFile
    from django.core.files.storage import default_storage

    from cdss.accounts import audit
    from cdss.accounts.credentials import new_token
    from cdss.accounts.models import Bay
    from cdss.cases.actions.cases import start_case
    from cdss.cases.actions.streams import open_stream, store_chunks
    from cdss.cases.text_models import models_folder
    from cdss.integration.models import Webhook
    from cdss.integration.sealing import seal
    from cdss.programme.summaries import summarise

    began = datetime(2024, 2, 29, 23, 59, 59, 123457, UTC)
    live = start_case(LIVE, began, bay_id=Bay.objects.get_or_create(name="Bay 1")[0].pk, live=True)
    open_stream(LIVE, STREAM, began, "A tablet")
    store_chunks(LIVE, STREAM, 0, b"".join(map(chunk, range(5))))
    live.recordings.update(state=b"in mid-sentence")
    say(live, 1, "sats 84")
    say(start_case(POSTED, began), 2, f'This is {NAME}, née Ünal 🙂 \\u0000 "sats" 84')
    default_storage.save(f"{POSTED}/frames/1.jpg", ContentFile(b"a picture"))
    summarise(POSTED, 1)
    models_folder().mkdir(mode=0o700)
    (models_folder() / "taught").mkdir()
    (models_folder() / "taught" / "weights.safetensors").write_bytes(b"weights")
    Webhook.objects.create(url="https://receiver.invalid/", events=[], sealed_secret=seal("the receiver's secret"))
    new_token("A registry")
    session = SessionStore()
    session["signed"] = "in"
    session.create()
    audit.record(None, audit.Action.CHANGE, "Stays")
    Bay.objects.create(name="Had the last id").delete()


def say(case, time, text):
    from cdss.cases.actions.log import locked
    from cdss.cases.actions.speech import post_utterance, record_understanding
    from tests.logs import Log

    heard = Log().hear(time, "airway", text=text, spo2=84).events[0].body
    with locked(case.pk) as held:
        record_understanding(held, [post_utterance(held, str(time), heard.utterance)], [heard.understanding])


def describe():
    """What a user of the site would find, read as the product reads it."""
    from django.contrib.sessions.models import Session
    from django.core.files.storage import default_storage

    from cdss.accounts.models import AuditEntry, Token
    from cdss.cases.analysis import analysis_of
    from cdss.cases.files import sound
    from cdss.cases.models import Case, Job, Recording
    from cdss.cases.text_models import models_folder
    from cdss.integration.models import Webhook
    from cdss.integration.sealing import unseal
    from cdss.programme.models import Summary
    from cdss.programme.search import Search

    stream, live = Recording.objects.get(pk=STREAM), Case.objects.get(pk=LIVE)
    samples = sound.read(stream, 0, round(stream.length_s * 16000)).tobytes()
    found = {
        "cases": sorted(case.pk.int for case in Case.objects.all()),
        "posted": analysis_of(Case.objects.get(pk=POSTED)),
        "live": {name: part for name, part in analysis_of(live).items() if name in ("utterances", "done", "values")},
        "times": [live.started_at, *live.events.values_list("created_at", flat=True)],
        "chunks": round(stream.length_s * 10),
        "plays": samples == b"".join(map(chunk, range(round(stream.length_s * 10)))),
        "state": stream.state.decode(),
        "picture": default_storage.open(f"{POSTED}/frames/1.jpg").read().decode(),
        "found": Search(NAME).among(Summary.objects.all()).count(),
        "model": hashlib.sha256((models_folder() / "taught" / "weights.safetensors").read_bytes()).hexdigest(),
        "secret": unseal(Webhook.objects.get().sealed_secret),
        "tokens": list(Token.objects.values_list("digest", "scopes")),
        "sessions": [session.get_decoded() for session in Session.objects.all()],
        "trail": list(AuditEntry.objects.filter(what="Stays").values_list("pk", "at")),
        "jobs": sorted(Job.objects.filter(case=LIVE).values_list("kind", flat=True)),
    }
    return json.loads(json.dumps(found, default=str))


def carry_on():
    """The description, once new rows have been given ids that no row has had."""
    from django.utils import timezone

    from cdss.accounts.models import Bay
    from cdss.cases.actions.cases import start_case

    found = describe()
    say(start_case(uuid4(), timezone.now()), 1, "a new case")
    assert Bay.objects.create(name="New").pk == Bay.objects.get(name="Bay 1").pk + 2
    return found


def add_nul():
    from cdss.cases.models import Case

    say(Case.objects.get(pk=POSTED), 3, "before")
    Case.objects.get(pk=POSTED).utterances.filter(text="before").update(first_text="a\0b")


def erase_and_scrub():
    """Whether the name is in PostgreSQL's files before, while an older transaction is open, and after."""
    import psycopg
    from django.db import connection

    from cdss.privacy import erasure, scrubbing
    from cdss.programme import index

    def is_stored():
        with connection.cursor() as cursor:
            cursor.execute("CHECKPOINT")
            cursor.execute(
                "SELECT bool_or(position(%s IN pg_read_binary_file(pg_relation_filepath(oid))) > 0) "
                "FROM pg_class WHERE relkind IN ('r', 't', 'i') AND pg_relation_size(oid) > 0",
                [NAME.encode()],
            )
            return cursor.fetchone()[0]

    connection.cursor().execute("ANALYZE")
    before = is_stored()
    with psycopg.connect(os.environ["CDSS_DATABASE_URL"]) as reader:
        reader.execute("SELECT count(*) FROM cases_utterance")
        erasure.erase(POSTED)
        waits = scrubbing.scrub_database.work(None)
    while scrubbing.scrub_database.work(None):
        pass
    index.scrub()
    return before, bool(waits), is_stored()


if __name__ == "__main__":
    from cdss.cli.database import open_database

    open_database()
    print(json.dumps([globals()[name]() for name in sys.argv[1:]]))
