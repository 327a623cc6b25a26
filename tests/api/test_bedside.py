import pytest

from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.api import events
from cdss.cases.actions.erasure import erase_words
from cdss.cases.models import Site
from tests.integration.site import fresh, hear, new_case, send
from tests.people import token_client

LOW = {"entry": {"kind": "enter", "values": [{"kind": "reading", "name": "sbp", "value": 70}]}}


@pytest.fixture
def api(db):
    return token_client()


def start(api, name="Bay 1"):
    return api.post(f"/api/v1/bays/{Bay.objects.get_or_create(name=name)[0].pk}/case/")


def screen(api, case_id):
    return api.get(f"/api/v1/cases/{case_id}/view/").json()


def test_a_case_is_run_at_the_bedside_with_no_socket(api):
    started, joined = start(api), start(api)
    assert (started.status_code, joined.status_code, joined.json()) == (201, 200, started.json())
    here, there = started.json()["id"], start(api, "Bay 2").json()["id"]
    assert api.get(f"/api/v1/bays/{started.json()['bay']}/case/").json()["id"] == here
    entered = send(api, "post", f"cases/{here}/entries/", LOW).json()
    shown = screen(api, here)
    assert [alert["rule"] for alert in shown["view"]["alerts"]] == ["hypotension"]
    assert (shown["seq"], shown["listening"]["state"]) == (entered["seq"], "off")
    assert (
        send(api, "post", f"cases/{here}/moves/", {"targets": [f"{entered['id']}/sbp"], "to": there}).status_code == 201
    )
    assert [len(screen(api, case)["view"]["alerts"]) for case in (here, there)] == [0, 1]
    assert all(api.post(f"/api/v1/cases/{here}/end/").json()["ended"] for _ in range(2))
    assert screen(api, here)["seq"] == 3


def test_scopes_bays_and_silent_mode_hold_as_on_the_tablet(api):
    Site.objects.update_or_create(pk=1, defaults={"silent": True})
    case, clerk = start(api).json(), token_client(Ability.ENTER)
    assert send(clerk, "post", f"cases/{case['id']}/entries/", LOW).status_code == 201
    assert send(clerk, "post", f"cases/{case['id']}/entries/", {"entry": {"kind": "end"}}).status_code == 403
    assert screen(api, case["id"])["view"]["alerts"] == []
    assert start(token_client(Ability.BEDSIDE, bay_id=case["bay"]), "Bay 2").status_code == 404


def test_the_feed_goes_on_from_any_number_waits_for_news_and_tells_of_erased_words(api, monkeypatch):
    case = new_case()
    for second in (30, 10, 20):
        hear(case, second, hr=80)

    def feed(**query):
        return api.get(f"/api/v1/cases/{case.pk}/events/", query).json()

    first = feed(limit=2)
    rest = feed(after=first["after"])
    assert (first["more"], rest["more"], feed(after=3)["events"]) == (True, False, [])
    assert [(event["seq"], event["time"]) for event in first["events"] + rest["events"]] == [(1, 30), (2, 10), (3, 20)]
    monkeypatch.setattr(events.time, "sleep", lambda _: hear(case, 40))
    assert feed(after=3, wait=8)["events"][0]["body"]["utterance"]["text"] == "private words"
    erase_words(fresh(case))
    assert feed()["revision"] > first["revision"] and "private" not in str(feed())
