import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from standardwebhooks import Webhook as Verifier

from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import record_understanding
from cdss.cases.models import Case, Job, Site
from cdss.cases.reading import fold
from cdss.integration.models import Delivery, Webhook
from cdss.integration.outbound import is_off_limits
from cdss.privacy.erasure import erase
from cdss.protocol.entries import End, Enter, Strike
from cdss.protocol.facts import Reading
from cdss.review.state import sign_off
from tests.integration.peers import Receiver
from tests.integration.site import hear, new_case, send, tap, work


@pytest.fixture
def receiver(admin):
    with Receiver() as receiver:
        receiver.webhook = allow(admin, receiver)
        yield receiver


def allow(admin, receiver, **fields):
    webhook = send(admin, "post", "webhooks/", {"url": f"{receiver.url}/hook", **fields}).json()
    Webhook.objects.update(created_at=timezone.now() - timedelta(hours=1))
    return webhook


def later(seconds):
    Delivery.objects.update(due_at=F("due_at") - timedelta(seconds=seconds))
    work()


def rules(receiver, kind="alert.raised"):
    work()
    return [event["data"]["rule"] for event in receiver.events(kind)]


def test_a_receiver_that_is_down_for_a_while_gets_every_event_once_signed_and_in_order(admin):
    receiver = Receiver()
    webhook = allow(admin, receiver)
    case = new_case(60, "Bay 1")
    hear(case, 10, sbp=70)
    work()
    tap(case, 20, End())
    tap(case, 21, End())
    sign_off(case.pk, "Pat")
    for _ in range(3):
        later(600)
    log = admin.get("/api/v1/deliveries/?state=waiting").json()["results"]
    assert len(log) == 4 and "could not be reached" in log[-1]["log"][-1]["error"]
    with receiver:
        later(600)
        later(600)
    events = [Verifier(webhook["secret"]).verify(body, headers) for _, headers, body in receiver.requests]
    assert [event["type"] for event in events] == ["case.started", "alert.raised", "case.ended", "case.signed_off"]
    assert [headers["webhook-id"] for _, headers, _ in receiver.requests] == [row["message"] for row in log[::-1]]
    assert not admin.get("/api/v1/deliveries/?state=waiting").json()["results"]
    assert webhook["secret"][6:] not in admin.get("/api/v1/webhooks/").text + str(Webhook.objects.values())


def test_reading_a_case_again_does_not_start_it_again(receiver):
    hear(case := new_case(), 10, hr=80)
    with locked(case.pk) as case:
        record_understanding(case, list(case.utterances.all()), [fold(case).events[0].body.understanding])
    work()
    assert [event["type"] for event in receiver.events()] == ["case.started"]


def test_each_episode_of_an_alert_is_announced_once_though_late_speech_moves_it(receiver):
    case = new_case()
    hear(case, 20, spo2=85)
    assert rules(receiver) == ["hypoxia"]
    hear(case, 30, spo2=84)
    hear(case, 10, spo2=86)
    assert rules(receiver) == ["hypoxia"]
    hear(case, 40, spo2=99)
    last = hear(case, 50, spo2=80)
    assert rules(receiver) == ["hypoxia"] * 2
    tap(case, 50, Strike(targets=[f"{last}/spo2"]))
    assert rules(receiver, "alert.withdrawn") == ["hypoxia"]
    assert receiver.events()[-1]["data"]["alert"] == receiver.events()[-2]["data"]["alert"]
    tap(case, 50, Enter(values=[Reading(name="sbp", value=60)]), afterwards=True)
    hear(case, 55, hr=80)
    assert rules(receiver) == ["hypoxia"] * 2, "a reviewer's finding is no news"


def test_an_alert_that_falls_due_by_the_clock_is_announced_then(receiver):
    case = new_case(20, "Bay 1")
    hear(case, 10, "intubation")
    assert rules(receiver) == []
    due_s = case.seconds_at(Job.objects.get(kind="announce_alerts").due_at)
    assert 100 <= due_s < 105
    Case.objects.update(started_at=F("started_at") - timedelta(seconds=81))
    assert rules(receiver) == rules(receiver) == ["tube_unconfirmed"]


def test_an_address_that_is_allowed_in_the_middle_of_a_case_gets_its_timers_and_nothing_from_before(admin):
    hear(case := new_case(20, "Bay 1"), 10, "intubation", sbp=70)
    with Receiver() as receiver:
        send(admin, "post", "webhooks/", {"url": receiver.url})
        assert rules(receiver) == []
    assert 100 <= case.seconds_at(Job.objects.get(kind="announce_alerts").due_at) < 105


def test_a_silent_case_gives_no_alert_and_a_sample_nothing(receiver):
    hear(new_case(sample=True), 10, sbp=70)
    Site.objects.update(silent=True)
    hear(new_case(), 10, sbp=70)
    work()
    assert [event["type"] for event in receiver.events()] == ["case.started"]


def test_patient_details_go_only_where_an_administrator_said_and_speech_nowhere(admin, receiver):
    with Receiver() as trusted:
        allow(admin, trusted, with_details=True, events=["alert.raised"])
        case = new_case()
        hear(case, 10, sbp=70, age=44)
        work(["announce_alerts"])
        send(admin, "put", f"cases/{case.pk}/identity/", {"record_number": "A1", "encounter": "V1"})
        work()
    (event,) = trusted.events()
    assert event["data"].pop("details").items() >= {"record_number": "A1", "evidence": ["Systolic 70"]}.items()
    assert set(receiver.events("alert.raised")[0]["data"]) == {
        "case",
        "bay",
        "live",
        "alert",
        "rule",
        "severity",
        "time",
    }
    assert "private words" not in str(trusted.requests + receiver.requests)


def test_a_redirect_is_not_followed_and_gone_switches_the_address_off(admin, receiver):
    receiver.status, receiver.headers = 307, {"Location": f"{receiver.url}/elsewhere"}
    new_case()
    work()
    assert [path for path, *_ in receiver.requests] == ["/hook"] and "not followed" in Delivery.objects.get().log[0][
        "error"
    ]
    receiver.status = 410
    later(600)
    later(600)
    assert len(receiver.requests) == 2 and not Webhook.objects.get().enabled
    receiver.status = 204
    send(admin, "patch", f"webhooks/{receiver.webhook['id']}/", {"enabled": True})
    work()
    assert Delivery.objects.get().state == "delivered"


def test_one_event_that_a_receiver_cannot_take_holds_up_no_other_and_is_given_up(admin, receiver):
    bad = new_case()
    new_case()
    receiver.status = lambda body: 500 if str(bad.pk).encode() in body else 200
    work()
    assert list(Delivery.objects.values_list("state", flat=True)) == ["delivered", "waiting"]
    Delivery.objects.update(queued_at=timezone.now() - timedelta(days=4))
    later(600)
    receiver.status = 200
    assert admin.post(f"/api/v1/deliveries/{Delivery.objects.get(state='failed').pk}/retry/").status_code == 202
    work()
    assert Delivery.objects.get(case=bad).state == "delivered"


def test_retry_after_is_obeyed(receiver):
    receiver.status, receiver.headers = 429, {"Retry-After": "120"}
    new_case(), new_case()
    work()
    later(60)
    assert len(receiver.requests) == 1


def test_a_new_secret_signs_beside_the_old(admin, receiver):
    address = f"/api/v1/webhooks/{receiver.webhook['id']}"
    secrets = {receiver.webhook["secret"], admin.post(f"{address}/secret/").json()["secret"]}
    admin.post(f"{address}/ping/")
    work()
    ((_, headers, body),) = receiver.requests
    assert [Verifier(secret).verify(body, headers)["type"] for secret in secrets] == ["ping", "ping"]


def test_an_erased_case_leaves_only_the_news_of_its_erasure(receiver):
    case = new_case()
    hear(case, 10, sbp=70)
    work(["announce_alerts"])
    erase(case.pk)
    work()
    assert [(event["type"], event["data"]) for event in receiver.events()] == [("case.erased", {"case": str(case.pk)})]


@pytest.mark.parametrize(
    "url", ["ftp://127.0.0.1/", "127.0.0.1/hook", "http://me:secret@127.0.0.1/", "http://127.0.0.1:99999"]
)
def test_only_an_administrator_allows_an_address_and_only_a_sound_one(admin, api, url):
    assert send(api, "post", "webhooks/", {"url": "http://127.0.0.1/"}).status_code == 403
    assert "url" in send(admin, "post", "webhooks/", {"url": url}).json()["fields"]


def test_an_address_is_checked_again_when_its_name_is_looked_up(receiver, monkeypatch):
    assert not is_off_limits("127.0.0.1")
    monkeypatch.setattr("cdss.integration.outbound.is_off_limits", lambda address: address == "127.0.0.1")
    new_case()
    work()
    assert not receiver.requests and "not allowed" in json.dumps(Delivery.objects.get().log)
