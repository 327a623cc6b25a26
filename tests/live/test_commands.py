import json
import time
from uuid import uuid4

import pytest

from benchmarks.tablet import Tablet


def state(view, code):
    return next(item["state"] for group in view["groups"] for item in group["items"] if item["code"] == code)


def reading(name, value):
    return {"kind": "reading", "name": name, "value": value}


def test_a_tap_reaches_a_second_screen_and_the_wall_without_its_author(server, bay, tablet):
    with Tablet(server, f"/ws/bays/{bay}/") as other, Tablet(server, f"/ws/bays/{bay}/wall/") as wall:
        case = tablet.start(bay)
        tablet.tap(case, kind="mark", item="airway", state="done")
        assert '"author": "tests"' in json.dumps(other.view(lambda view: state(view, "airway") == "done"))
        assert "tests" not in json.dumps(wall.view(lambda view: state(view, "airway") == "done"))
        assert wall.tap(case, kind="mark", item="airway", state="open")["type"] == "refused"


def test_a_command_sent_again_is_stored_once(server, bay, tablet):
    case, same = tablet.start(bay), {"id": str(uuid4()), "entry": {"kind": "enter", "values": [reading("hr", 90)]}}
    assert tablet.command("entry", case, **same) == tablet.command("entry", case, **same)
    assert len(server.analysis(case)["values"]) == 1


def test_a_timed_alert_fires_on_time_in_a_silent_room(bay, tablet):
    case = tablet.start(bay, ago_s=200)
    tablet.tap(case, ago_s=88, kind="mark", item="intubation", state="done")
    view = tablet.view(lambda view: view["alerts"])
    [alert] = view["alerts"]
    assert (alert["rule"], alert["microphone_was_down"]) == ("tube_unconfirmed", True)
    assert alert["time"] == pytest.approx(alert["evidence"][0]["time"] + 90)


def test_taps_made_offline_merge_in_their_true_order_after_the_end(server, bay, tablet):
    case = tablet.start(bay, ago_s=100)
    tablet.tap(case, ago_s=20, kind="mark", item="pupils", state="open")
    tablet.tap(case, ago_s=10, kind="end")
    tablet.tap(case, ago_s=60, kind="mark", item="pupils", state="done")
    tablet.tap(case, ago_s=50, kind="mark", item="airway", state="done")
    [tick] = server.analysis(case)["done"]
    assert (tick["item"], tick["time"]) == ("airway", pytest.approx(50, abs=8))
    assert server.api.get(f"/api/v1/cases/{case}/").json()["ended"]
    tablet.tap(case, kind="end", ended=False)
    assert not server.api.get(f"/api/v1/cases/{case}/").json()["ended"]


def test_an_entry_moves_to_the_next_bay_at_its_true_moment(server, bay, tablet):
    case, next_case = tablet.start(bay, ago_s=100), tablet.start(server.new_bay(), ago_s=300)
    tablet.until(lambda message: next_case in [each["case"] for each in message.get("neighbours", [])])
    tap = tablet.tap(case, ago_s=50, kind="enter", values=[reading("sbp", 70), reading("dbp", 40)])
    move = {"id": str(uuid4()), "targets": [f"{tap['id']}/sbp", f"{tap['id']}/dbp"], "to": next_case}
    assert tablet.command("move", case, **move) == tablet.command("move", case, **move)
    assert server.analysis(case)["values"] == []
    moved = server.analysis(next_case)
    assert [(value["value"], value["time"]) for value in moved["values"]] == [
        (number, pytest.approx(250, abs=8)) for number in (70, 40)
    ]
    assert moved["alerts"][0]["rule"] == "hypotension"


def test_silent_mode_records_alerts_without_showing_them(server, bay, tablet):
    server.admin.post("/settings/silent/", data={"site-silent": "on"})
    try:
        case = tablet.start(bay)
    finally:
        server.admin.post("/settings/silent/")
    tablet.tap(case, kind="enter", values=[reading("spo2", 70)])
    assert tablet.view(lambda view: view["vitals"]["spo2"]["readings"])["alerts"] == [] and tablet.case["silent"]
    assert server.analysis(case)["alerts"] == []
    tablet.tap(case, kind="end")
    assert server.analysis(case)["alerts"][0]["rule"] == "hypoxia"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"kind": "mark", "item": "toenails", "state": "done"}, "has no item toenails"),
        ({"kind": "enter", "values": [reading("temp", 370)]}, "temp must be between 10 and 46"),
        ({"kind": "note", "text": "x" * 3000}, "text: String should have at most 2000 characters"),
        ({"kind": "note", "text": "a\0b"}, "null character"),
        ({"kind": "heard"}, "does not match any of the expected tags"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(bay, tablet, entry, cause):
    assert cause in tablet.tap(tablet.start(bay), **entry)["error"]


def test_a_message_that_is_no_command_leaves_the_socket_open(bay, tablet):
    for message in ("not json", "[]", b"short"):
        tablet.socket.send(message)
        assert tablet.until(lambda reply: reply["type"] == "refused")["id"] is None
    assert tablet.command("entry", str(uuid4()), entry={"kind": "end"})["error"] == "there is no such case"


def test_a_devices_wrong_clock_cannot_push_the_case_into_the_future(server, bay, tablet):
    case = tablet.start(bay)
    tablet.command("entry", case, at=time.time() + 7200, entry={"kind": "mark", "item": "airway", "state": "done"})
    assert server.analysis(case)["alerts"] == []


def test_two_tablets_that_start_at_once_share_one_case(server, bay, tablet):
    first, second = tablet.start(bay), tablet.start(bay)
    assert tablet.tap(second, kind="mark", item="airway", state="done")["case"] == first
    assert [tick["item"] for tick in server.analysis(first)["done"]] == ["airway"]
    tablet.tap(first, kind="end")
    assert server.analysis(tablet.start(bay))["done"] == []


def test_a_tap_follows_utterances_that_ran_ahead_of_the_clock(server, bay, tablet):
    case = tablet.start(bay)
    server.api.post(
        f"/api/v1/cases/{case}/utterances/", json={"start": 900, "end": 901, "text": "Sats are 80 percent."}
    )
    tablet.view(lambda view: view["alerts"])
    tablet.tap(case, kind="silence", rule="hypoxia")
    tablet.view(lambda view: not view["alerts"])
