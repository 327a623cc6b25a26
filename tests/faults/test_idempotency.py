"""A request that dies leaves its key free and its work undone. test_postgres.py runs these on PostgreSQL too."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from cdss.accounts.models import AuditEntry
from cdss.api import views
from cdss.api.idempotency import Attempt
from cdss.api.models import KeptAnswer
from cdss.cases.files.spooling import EncryptedBodies
from cdss.cases.files.storage import EncryptedStorage, on_disk
from cdss.cases.models import Case, Recording
from tests.integration.site import send
from tests.people import token_client

pytestmark = pytest.mark.django_db(transaction=True)

KEY = {"headers": {"Idempotency-Key": "once"}}


class Killed(BaseException):
    """Nothing in the product catches it."""


def die(*_, **__):
    raise Killed


@pytest.fixture
def api():
    return token_client()


def upload(api):
    return api.post("/api/v1/recordings/", {"file": SimpleUploadedFile("a.csv", b"start,text\n1,hello\n")}, **KEY)


@pytest.mark.parametrize("step", ["cdss.api.views.start_case", "cdss.api.idempotency.Attempt._keep"])
def test_a_request_that_dies_before_or_after_its_work_leaves_nothing(api, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(step, die)
        send(api, "post", "cases/", {}, **KEY)
    assert (Case.objects.count(), KeptAnswer.objects.count()) == (0, 0)
    assert send(api, "post", "cases/", {}, **KEY).json()["id"] == str(Case.objects.get().pk)


def test_a_second_request_during_the_first_gets_its_answer(api, monkeypatch):
    working, second_is_in = Event(), Event()
    start_case, answer = views.start_case, Attempt.answer

    def slowly(*arguments):
        working.set()
        assert second_is_in.wait(60)
        return start_case(*arguments)

    def noting(*arguments):
        if working.is_set():
            second_is_in.set()
        return answer(*arguments)

    def post():
        try:
            return send(Client(headers={"Authorization": api.authorization}), "post", "cases/", {}, **KEY)
        finally:
            connection.close()

    monkeypatch.setattr(views, "start_case", slowly)
    monkeypatch.setattr(Attempt, "answer", noting)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(post)
        assert working.wait(60)
        second = pool.submit(post).result()
    assert first.result().json() == second.json() and second["Idempotent-Replayed"] == "true"
    assert Case.objects.count() == 1


def test_an_upload_is_stored_outside_any_transaction(api, monkeypatch):
    save, in_transaction = EncryptedStorage._save, []

    def noting(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return save(*arguments)

    monkeypatch.setattr(EncryptedStorage, "_save", noting)
    first, again = upload(api), upload(api)
    assert (first.json(), again["Idempotent-Replayed"], in_transaction) == (again.json(), "true", [False])


def test_a_request_whose_client_goes_is_finished_audited_and_answered_again(api):
    headers = [(b"authorization", api.authorization.encode()), (b"idempotency-key", b"once"), (b"content-length", b"2")]
    scope = {"type": "http", "method": "POST", "path": "/api/v1/cases/", "headers": [(b"host", b"localhost"), *headers]}
    messages = iter([{"type": "http.request", "body": b"{}"}, {"type": "http.disconnect"}])

    async def receive():
        return next(messages)

    async def to_nobody(_):
        pass

    # A browser test before this one may have left a loop running on this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, EncryptedBodies()(scope, receive, to_nobody)).result()
    assert AuditEntry.objects.get(what="Started a case").case_id == Case.objects.get().pk
    assert send(api, "post", "cases/", {}, **KEY)["Idempotent-Replayed"] == "true"


def test_an_upload_that_dies_before_its_answer_is_kept_makes_one_case_and_one_file(api, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Attempt, "_keep", die)
        upload(api)
    assert upload(api).json()["case"] == str(Case.objects.get().pk)
    assert len([*on_disk(str(Case.objects.get().pk)).iterdir()]) == Recording.objects.count() == 1


def test_an_upload_that_dies_while_it_is_stored_leaves_no_case(api, monkeypatch):
    monkeypatch.setattr(EncryptedStorage, "_save", die)
    with pytest.raises(Killed):
        upload(api)
    assert not Case.objects.exists()
