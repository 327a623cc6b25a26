"""Work that nobody waits for still gets done, by whichever runner the site has."""

import time

import pytest

from benchmarks.tablet import Tablet
from tests import sample
from tests.integration.peers import Receiver


def eventually(look):
    deadline = time.monotonic() + 120
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


@pytest.fixture
def alerts_sent(server):
    with Receiver() as receiver:
        hook = server.admin.post("/api/v1/webhooks/", json={"url": receiver.url, "events": ["alert.raised"]})
        yield lambda case: [event["data"] for event in receiver.events("alert.raised") if case in str(event)]
        server.admin.delete(f"/api/v1/webhooks/{hook.raise_for_status().json()['id']}/")


def test_a_timed_alert_is_sent_out_once_with_no_screen_open(server, alerts_sent):
    bay = server.new_bay()
    with Tablet(server, f"/ws/bays/{bay}/") as tablet:
        case = tablet.start(bay, ago_s=100)
        tablet.tap(case, ago_s=87, kind="mark", item="intubation", state="done")
    eventually(lambda: alerts_sent(case))
    server.api.post(f"/api/v1/cases/{case}/utterances/", json={"start": 99, "end": 100, "text": "Sats are 80 percent."})
    eventually(lambda: "hypoxia" in str(alerts_sent(case)))
    assert str(alerts_sent(case)).count("'tube_unconfirmed'") == 1


def test_an_upload_can_soon_be_found_by_its_words(server):
    text = sample.TRANSCRIPT.read_text().replace("irway", "irway of the funambulist", 1)
    case = server.api.post("/api/v1/cases/", json={}).json()["id"]
    server.api.post(f"/api/v1/cases/{case}/recordings/", files={"file": ("case.csv", text)}).raise_for_status()
    eventually(lambda: case in server.admin.get("/cases/", params={"q": "funambulist"}).text)


def test_a_reader_of_the_feed_gets_each_event_once_and_in_order(server):
    case = server.api.post("/api/v1/cases/", json={}).json()["id"]
    events, texts = [], [f"Heart rate is {rate}." for rate in range(100, 110)]
    for start, text in enumerate(texts):
        server.api.post(f"/api/v1/cases/{case}/utterances/", json={"start": start, "end": start + 1, "text": text})

    def read_on():
        position = {"after": len(events), "limit": 3, "wait": 1}
        events.extend(server.api.get(f"/api/v1/cases/{case}/events/", params=position).json()["events"])
        return len(events) >= len(texts)

    eventually(read_on)
    assert [(event["seq"], event["body"]["utterance"]["text"]) for event in events] == list(enumerate(texts, 1))
