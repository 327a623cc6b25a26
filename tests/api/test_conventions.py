from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from cdss.accounts.models import Token
from cdss.accounts.roles import Ability, Role
from cdss.api.models import KeptAnswer
from cdss.cases.models import Case
from cdss.privacy.erasure import erase
from tests.integration.site import hear, new_case, send
from tests.people import client_as, token_client

KEY = {"headers": {"Idempotency-Key": "once"}}
NOTE = {"entry": {"kind": "note", "text": "a note"}}


@pytest.fixture
def api(db):
    return token_client()


def test_every_error_has_one_shape(api, monkeypatch):
    case = new_case()
    entry = {"entry": {"kind": "enter", "values": [{"kind": "reading", "name": "hr", "value": 900}]}}
    invalid = send(api, "post", f"cases/{case.pk}/entries/", entry)
    assert invalid.json()["fields"] == {"entry.enter.values.0": "hr must be between 0 and 350, not 900"}
    monkeypatch.setattr("cdss.api.views.analysis_of", lambda case: 1 / 0)
    api.raise_request_exception = False
    answers = [
        invalid,
        Client().get(f"/api/v1/cases/{case.pk}/"),
        api.get("/api/v1/webhooks/"),
        api.get("/api/v1/nothing/"),
        api.put(f"/api/v1/cases/{case.pk}/analysis/"),
        api.post(f"/api/v1/cases/{case.pk}/chart/"),
        send(api, "post", f"cases/{case.pk}/recordings/", {"file": "x"}),
        api.get(f"/api/v1/cases/{case.pk}/analysis/", headers={"Accept": "text/html"}),
    ]
    assert [answer.status_code for answer in answers] == [400, 401, 403, 404, 405, 409, 415, 500]
    assert len({answer.json()["code"] for answer in answers}) == 8 and all(a.json()["detail"] for a in answers)


def test_a_caller_past_the_rate_is_told_to_wait_and_others_are_not(api, monkeypatch):
    monkeypatch.setattr("cdss.api.throttling.REQUESTS_A_MINUTE", 3)
    monkeypatch.setattr("cdss.api.throttling.time", type("Clock", (), {"time": lambda: 45}))
    answers = [send(api, "post", "cases/", {}) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [201, 201, 201, 429]
    assert (answers[-1]["Retry-After"], answers[-1].json()["code"]) == ("15", "too_many_requests")
    assert send(token_client(), "post", "cases/", {}).status_code == 201


def test_a_list_comes_in_pages_that_new_rows_do_not_shift(api):
    case = new_case()
    for second in range(1, 6):
        hear(case, second)
    address, numbers = f"/api/v1/cases/{case.pk}/utterances/", []
    page = {"next": f"{address}?limit=2"}
    while page["next"]:
        page = api.get(page["next"]).json()
        numbers += [row["number"] for row in page["results"]]
        if len(numbers) == 2:
            hear(case, 1)
    assert numbers == [1, 2, 3, 4, 5, 6]
    assert [api.get(address, {"cursor": cursor}).status_code for cursor in ("cD14", "é")] == [400, 400]


def test_a_key_makes_any_post_happen_once_for_its_own_caller(api):
    first, again = (send(api, "post", "cases/", {}, **KEY) for _ in range(2))
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert send(api, "post", "cases/", {"started_at": "2020-01-01T00:00Z"}, **KEY).status_code == 409
    assert send(token_client(), "post", "cases/", {}, **KEY).json() != first.json()
    entries = f"cases/{first.json()['id']}/entries/"
    assert [send(api, "post", entries, body, **KEY).status_code for body in ({}, NOTE, NOTE)] == [400, 201, 201]
    assert Case.objects.get(pk=first.json()["id"]).last_seq == 1
    Token.objects.update(scopes=[Ability.READ_CASES])
    assert send(api, "post", entries, NOTE, **KEY).status_code == 403


def test_a_key_tells_uploads_apart_by_their_content(api):
    address = f"/api/v1/cases/{new_case().pk}/recordings/"
    files = (SimpleUploadedFile("a.csv", b"start,end,text\n1,2,%s\n" % words) for words in (b"one", b"one", b"two"))
    assert [api.post(address, {"file": file}, **KEY).status_code for file in files] == [202, 202, 409]


def test_a_kept_answer_is_unreadable_and_goes_with_an_erasure(db):
    admin = client_as(Role.ADMINISTRATOR)
    secret = send(admin, "post", "webhooks/", hook := {"url": "http://127.0.0.1/"}, **KEY).json()["secret"]
    assert secret.encode() not in bytes(KeptAnswer.objects.get().sealed)
    erase(send(admin, "post", "cases/", {}, **KEY).json()["id"])
    assert [bytes(kept.sealed) for kept in KeptAnswer.objects.all()] == [b""]
    assert "already carried out" in send(admin, "post", "webhooks/", hook, **KEY).json()["detail"]


@pytest.mark.django_db(transaction=True)
def test_requests_that_race_with_one_key_make_one_case(api):
    def post(_):
        try:
            return send(Client(headers={"Authorization": api.authorization}), "post", "cases/", {}, **KEY).json()["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(post, range(4))) == {str(Case.objects.get().pk)}
