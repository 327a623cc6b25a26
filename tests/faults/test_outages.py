"""How each part answers a full disk or a lost database. These need no small disk, so they run everywhere."""

import asyncio
import errno
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import Mock
from uuid import uuid4

import numpy as np
import psycopg
import pytest
from django.db import IntegrityError, InternalError, OperationalError, connection
from django.utils import timezone

from cdss.accounts.access import Access
from cdss.accounts.roles import Role
from cdss.api.limits import limit_bodies
from cdss.cases.background.outages import outage_of
from cdss.cases.files import sound
from cdss.cases.files.encryption import DamagedFileError
from cdss.cases.files.spooling import EncryptedBodies
from cdss.cases.files.storage import on_disk
from cdss.cases.models import Case, Recording
from cdss.live import commands
from cdss.live.listening import Means, judge
from tests.integration.site import new_case, send
from tests.people import client_as, token_client

pytestmark = pytest.mark.django_db(transaction=True)

LONG_NOTE = {"kind": "note", "text": "x" * 2000}
STATED = {"content-length": str(9 * 2**20)}


@contextmanager
def full_database():
    """SQLite's own limit, which gives the error of a full disk."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
        yield
        cursor.execute("PRAGMA max_page_count = 1000000")


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def no_database(*_):
    raise OperationalError("the connection is lost")


def test_a_request_that_finds_the_database_full_changes_nothing_and_succeeds_later():
    api, case = token_client(), new_case()

    def post(key):
        return send(api, "post", f"cases/{case.pk}/entries/", {"entry": LONG_NOTE}, headers={"Idempotency-Key": key})

    api.raise_request_exception = False
    with full_database():
        taken, refused = next((n, answer) for n in range(50) if (answer := post(str(n))).status_code != 201)
    assert (refused.status_code, refused.json()["code"], refused["Retry-After"]) == (503, "disk_full", "2")
    assert [post(str(n)).json()["seq"] for n in range(taken + 1)] == list(range(1, taken + 2))


def test_a_tap_that_finds_the_database_full_is_neither_acknowledged_nor_refused():
    access, case = Access.of(token_client().user), new_case(bay="Bay 1")
    tap = {"type": "entry", "case": str(case.pk), "at": timezone.now().timestamp(), "entry": LONG_NOTE}
    taps = [json.dumps(tap | {"id": str(uuid4())}) for _ in range(50)]
    with full_database():
        taken, reply = next((n, r) for n, tap in enumerate(taps) if (r := commands.obey(tap, access))["type"] != "ack")
    assert (reply["type"], reply["cause"]) == ("outage", "disk")
    assert commands.obey(taps[taken], access)["seq"] == taken + 1


def test_pages_and_the_api_say_that_the_database_is_down():
    person, api = client_as(Role.ADMINISTRATOR), token_client()
    person.raise_request_exception = api.raise_request_exception = False
    with connection.execute_wrapper(no_database):
        page = person.get("/cases/", headers={"Accept": "text/html"})
        others = [
            person.get("/keep-alive/"),
            api.get("/api/v1/cases/"),
            send(api, "post", "cases/", {}, headers={"Idempotency-Key": "1"}),
        ]
    assert "<h1>The database is down.</h1>" in page.text
    assert {(answer.status_code, answer["Retry-After"]) for answer in (page, *others)} == {(503, "2")}
    assert {answer.json()["code"] for answer in others} == {"database_down"}


def test_a_mistake_in_a_query_is_no_outage():
    with pytest.raises(OperationalError) as caught, connection.cursor() as cursor:
        cursor.execute("SELECT nothing_at_all FROM cases_case")
    assert outage_of(caught.value) is None


@pytest.mark.parametrize(
    ("cause", "outage"),
    [
        (psycopg.errors.ProgramLimitExceeded(), None),
        (psycopg.errors.AdminShutdown(), "database"),
        (psycopg.errors.DiskFull(), "disk"),
        (sqlite3.OperationalError("Could not decode to UTF-8"), None),
        (sqlite3.InterfaceError("bad parameter or other API misuse"), None),
    ],
)
def test_only_what_will_pass_is_an_outage(cause, outage):
    error = OperationalError()
    error.__cause__ = cause
    assert outage_of(error) == outage


def test_a_message_that_always_fails_is_refused_but_a_fault_of_the_site_refuses_nothing(monkeypatch):
    access, case, stream = Access.of(token_client().user), new_case(bay="Bay 1"), uuid4()
    command = {"case": str(case.pk), "at": timezone.now().timestamp(), "id": str(stream)}
    assert commands.obey(json.dumps(command | {"type": "microphone", "device": "a"}), access)["type"] == "ack"
    tap = json.dumps(command | {"type": "entry", "entry": LONG_NOTE})
    frame = commands.FRAME_HEADER.pack(stream.bytes, 0) + bytes(sound.BLOCK_BYTES)
    for take, message, step in [
        (commands.obey, tap, "entries.enter"),
        (commands.take_sound, frame, "streams.store_chunks"),
    ]:

        def answer(*outcomes, take=take, message=message, step=step):
            monkeypatch.setattr(f"cdss.cases.actions.{step}", Mock(side_effect=outcomes))
            return take(message, access)

        refused = answer(KeyError(), DamagedFileError(), IntegrityError())
        assert (refused["type"], refused["id"]) == ("refused", str(stream))
        assert answer(IntegrityError(), 1)["type"] in ("ack", "stored")
        for fault in (PermissionError, InternalError):
            with pytest.raises(fault):
                answer(fault())


@pytest.mark.parametrize(
    ("free_mb", "length"),
    [(70, STATED), (10_000, STATED), (70, {"transfer-encoding": "chunked"})],
    ids=["refused at once", "full midway", "of no stated length"],
)
def test_an_upload_that_does_not_fit_is_told_so(monkeypatch, free_mb, length):
    monkeypatch.setattr("cdss.api.limits.free_bytes", lambda: free_mb * 2**20)
    if free_mb > 100:
        monkeypatch.setattr("cdss.cases.files.encryption.Blocks.write", no_space)
    headers = {"host": "localhost", "authorization": token_client().authorization, **length}
    scope = {"type": "http", "method": "POST", "path": "/api/v1/recordings/"}
    scope["headers"], sent = [(name.encode(), value.encode()) for name, value in headers.items()], []

    parts = iter([bytes(2**20)] * 9)

    async def receive():
        return {"type": "http.request", "body": next(parts), "more_body": True}

    async def keep(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, limit_bodies(EncryptedBodies())(scope, receive, keep)).result()
    assert (sent[0]["status"], json.loads(sent[1]["body"])["code"]) == (503, "disk_full")
    assert (b"retry-after", b"2") in sent[0]["headers"] and not Case.objects.exists()


@pytest.mark.parametrize("left", [5, 1000])
def test_sound_that_was_cut_short_spoils_nothing_around_it(left):
    recording, block = Recording(id=uuid4(), case_id=uuid4()), np.ones(sound.BLOCK_SAMPLES, np.int16)
    sound.write(recording, 0, block)
    with on_disk(sound.name_of(recording)).open("ab") as file:
        file.write(b"x" * left)
    sound.write(recording, 2 * len(block), block)
    assert sound.read(recording, 0, 3 * len(block)).reshape(3, -1).mean(axis=1).tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("fed_ago_s", "has_worker", "disk_is_full", "state"),
    [
        (0, True, False, "behind"),
        (0, False, False, "no_worker"),
        (0, False, True, "disk_full"),
        (60, True, False, "lost"),
        (60, True, True, "disk_full"),
    ],
)
def test_the_listening_names_the_fault_behind_it(monkeypatch, fed_ago_s, has_worker, disk_is_full, state):
    case = new_case(ago_s=100, bay="Bay 1")
    fed_at = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: fed_at + timedelta(seconds=fed_ago_s))
    stream = Recording(case=case, length_s=100, recognised_s=90, audible=[[0, 100]], fed_at=fed_at)
    view, means = {"ended": False, "paused": False}, Means(has_worker, disk_is_full)
    assert judge(case, [stream], view, {}, None, means)["state"] == state


def test_a_case_fed_with_text_says_when_no_worker_reads_it():
    case, view, means = new_case(), {"ended": False, "paused": False}, Means(False, False)
    assert [judge(case, [], view, {}, waiting, means)["state"] for waiting in (None, 3)] == ["external", "no_worker"]
