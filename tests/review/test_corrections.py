"""Corrections as a client makes them, and what the case then says."""

from datetime import timedelta

import pytest
from django.utils import timezone

from cdss.accounts.models import AuditEntry
from cdss.accounts.roles import Role
from cdss.cases.actions.entries import enter
from cdss.cases.reading import fold_as_seen, forget_folds
from cdss.protocol.entries import End, Mark
from tests.people import client_as, token_client
from tests.review.cases import Desk, Phrases, empty_case, spoken_case, work


def test_the_timeline_tells_heard_from_doubtful(desk):
    doubts = [entry["label"] for entry in desk.entries() if entry["doubtful"]]
    assert doubts == ["Pupils", "Breathing rate 22", "Tranexamic acid"]
    timeline = desk.get("timeline/")
    assert timeline["vitals"]["spo2"]["points"] == [[30, 80, "heard"], [70, 98, "heard"]]
    assert "rr" not in timeline["vitals"]
    assert (
        timeline["lines"][2] | {"start": 28, "text": "spo2 80", "activities": [["BP", "after"]]} == timeline["lines"][2]
    )
    assert [(alert["start"], alert["end"], alert["summary"]) for alert in desk.alerts("hypoxia")] == [
        (30, 70, "Saturation 80 %.")
    ]


def test_a_corrected_value_takes_the_heard_ones_place_and_what_the_team_saw_stays(desk):
    before = desk.get("timeline/", as_seen=True)
    desk.enter(95, replaces=["u4/hr"], hr=102)
    assert desk.get("timeline/")["vitals"]["hr"]["points"] == [[40, 102, "person"]]
    assert desk.get("timeline/", as_seen=True) | {"seq": 0} == before | {"seq": 0}
    assert [value["value"] for value in desk.get("analysis/")["values"] if value["name"] == "hr"] == [102]
    (change,) = desk.get("corrections/")
    assert (change["summary"], change["author"]) == ("Changed Heart rate 120 to Heart rate 102", "Pat")
    assert AuditEntry.objects.filter(actor="Pat", action="change", case_id=desk.case.pk).count() == 1


def test_each_doubtful_entry_can_be_confirmed_from_what_the_timeline_gives(desk):
    for entry in (entry for entry in desk.entries() if entry["doubtful"]):
        if entry["value"]:
            desk.correct("enter", entry["time"], values=[entry["value"]], replaces=[entry["id"]])
        else:
            desk.correct("mark", entry["time"], item=entry["item"], state="done")
    assert not any(entry["doubtful"] for entry in desk.entries())
    assert {(50, "Pupils", "person"), (80, "Tranexamic acid", "person")} <= set(desk.labels("tick"))
    assert desk.get("timeline/")["vitals"]["rr"]["points"] == [[60, 22, "person"]]


def test_a_struck_tick_gives_way_to_the_next_and_an_item_marked_open_was_never_done(desk):
    airway = lambda: [time for time, label, _ in desk.labels("tick") if label == "Airway"]  # noqa: E731
    desk.correct("strike", targets=["u2/item:airway"])
    assert airway() == [90]
    never = desk.correct("mark", 5, item="airway", state="open")
    assert airway() == []
    desk.correct("undo", seq=never)
    assert airway() == [90]
    assert [(change["summary"], change["undone"]) for change in desk.get("corrections/")] == [
        ("Struck Airway", False),
        ("Marked Airway as not done", True),
    ]


def test_new_words_are_recognised_again_and_the_old_ones_stay_visible(desk):
    desk.correct("reword", number=4, text="hr 90")
    assert desk.get("review/")["pending"]
    work()
    line, seen = (desk.get("timeline/", as_seen=as_seen)["lines"][3] for as_seen in (False, True))
    assert (line["text"], line["first_text"], seen["text"]) == ("hr 90", "hr 120, pupils please", line["first_text"])
    assert (40, "Heart rate 90", "heard") in desk.labels("reading")
    assert (40, "Heart rate 120", "heard") in desk.labels("reading", as_seen=True)


def test_a_struck_value_gives_way_to_new_words_that_say_another(reviewer):
    desk = Desk(reviewer, spoken_case({10: "hr 120", 40: "sbp 80", 70: "rr 30", 100: "gcs_e 1 gcs_v 1 gcs_m 1"}))
    confirmed = desk.enter(0, replaces=["u2/sbp"], sbp=80)
    (own,) = (entry["id"] for entry in desk.entries("reading") if entry["source"] == "person")
    desk.correct("strike", targets=["u1/hr", own, "u4/gcs"])
    desk.enter(0, replaces=["u3/rr"], rr=13)
    assert next(change["time"] for change in desk.get("corrections/") if change["seq"] == confirmed) == 40

    def after(*texts):
        for number, text in enumerate(texts, 1):
            desk.correct("reword", number=number, text=text)
        work()
        vitals = desk.get("timeline/")["vitals"]
        return {name: [point[1] for point in vitals[name]["points"]] for name in vitals if "_" not in name}

    assert after("the hr 120", "the sbp 80", "the rr 30", "so gcs_e 1 gcs_v 1 gcs_m 1") == {"rr": [13]}
    reworded = after("hr 90", "sbp 118", "rr 14", "gcs_e 4 gcs_v 5 gcs_m 6")
    assert reworded == {"hr": [90], "sbp": [118], "rr": [13], "gcs": [15]}
    desk.correct("strike", targets=["u1/hr"])
    assert "hr" not in after() and desk.get("corrections/")[-1]["summary"] == "Struck Heart rate 90"


def test_confirming_what_was_heard_moves_no_phase(reviewer):
    desk = Desk(reviewer, spoken_case({10: "hr 120", 20: "primary", 30: "head done", 90: "secondary"}))
    desk.enter(10, replaces=["u1/hr"], hr=120)
    desk.correct("mark", 30, item="head", state="done")
    assert desk.get("timeline/")["phases"] == [["primary", 20], ["secondary", 90]]


def test_labels_and_phases_are_corrected(desk):
    desk.correct("relabel", number=2, activities=[{"activity": "CS", "stage": "during"}], intention="DIR")
    desk.correct("boundaries", starts={"arrival": 5, "primary": 12, "departure": 95})
    timeline, seen = desk.get("timeline/"), desk.get("timeline/", as_seen=True)
    assert (timeline["lines"][1]["activities"], timeline["lines"][1]["intention"]) == ([["CS", "during"]], "DIR")
    assert timeline["phases"] == [["arrival", 5], ["primary", 12], ["departure", 95]]
    assert (seen["lines"][1]["activities"], seen["phases"]) == ([["AA", "after"]], [["primary", 20]])


def test_analysing_again_loses_no_correction_and_counts_nothing_twice(reviewer):
    lines = {
        10: "hr 120",
        20: "sbp 90",
        30: "airway done",
        40: "pupils done",
        50: "rr 18",
        60: "spo2 97",
        70: "gave txa",
    }
    old = Phrases({"sbp 90": "nothing", "pupils done": "nothing", "spo2 97": "nothing", "gave txa": "nothing"})
    desk = Desk(reviewer, spoken_case(lines, old))
    desk.enter(10, replaces=["u1/hr"], hr=102)
    desk.enter(21, sbp=90)
    desk.correct("mark", 30, item="airway", state="open")
    desk.correct("mark", 38, item="pupils", state="done")
    desk.correct("strike", targets=["u5/rr"])
    desk.correct("enter", 69, values=[{"kind": "medication", "name": "txa"}])
    desk.correct("relabel", number=2, activities=[{"activity": "CC", "stage": "after"}], intention="RS")
    seen = desk.entries(as_seen=True)
    desk.ask("post", "reanalysis/")
    work()
    forget_folds()
    readings = [(10, "Heart rate 102", "person"), (21, "Systolic 90", "person"), (60, "Saturation 97 %", "heard")]
    assert desk.labels("reading") == readings
    assert desk.labels("medication") == [(69, "Tranexamic acid", "person")]
    ticks = {label: time for time, label, _ in desk.labels("tick")}
    assert "Airway" not in ticks and ticks["Pupils"] == 38
    assert desk.get("timeline/")["lines"][1]["activities"] == [["CC", "after"]]
    assert desk.entries(as_seen=True) == seen


def test_a_confirmed_dose_counts_once_when_a_newer_model_hears_it_in_the_next_line(reviewer):
    desk = Desk(reviewer, spoken_case({10: "gave txa", 15: "it is in"}))
    (dose,) = desk.entries("medication")
    desk.correct("enter", 10, values=[dose["value"]], replaces=[dose["id"]])
    desk.ask("post", "reanalysis/")
    work(reader=Phrases({"gave txa": "nothing", "it is in": "gave txa"}))
    assert desk.labels("medication") == [(10, "Tranexamic acid", "person")]


def test_a_correction_that_is_sent_again_is_made_once(desk):
    body = {"time": 45, "correction": {"kind": "enter", "values": [{"kind": "reading", "name": "temp", "value": 36}]}}
    answers = [desk.ask("post", "corrections/", body, **{"Idempotency-Key": "once"}) for _ in range(2)]
    assert answers[0] == answers[1] and len(desk.get("corrections/")) == 1


@pytest.mark.parametrize(
    ("time", "correction", "cause"),
    [
        (101, {"kind": "mark", "item": "airway", "state": "done"}, "from 0 to 100 s"),
        (1, {"kind": "mark", "item": "nothing", "state": "done"}, "no item nothing"),
        (1, {"kind": "enter", "values": [{"kind": "reading", "name": "spo2", "value": 180}]}, "between 0 and 100"),
        (0, {"kind": "reword", "number": 99, "text": "x"}, "no utterance 99"),
        (0, {"kind": "boundaries", "starts": {"arrival": 9, "primary": 2}}, "cannot begin before"),
        (0, {"kind": "boundaries", "starts": {"arrival": 900}}, "from 0 to 100 s"),
        (0, {"kind": "strike", "targets": ["u77/hr"]}, "no longer"),
        (0, {"kind": "enter", "values": [{"kind": "finding", "name": "death"}], "replaces": ["u4/x"]}, "no longer"),
        (0, {"kind": "undo", "seq": 1}, "can be undone"),
        (0, {"kind": "redact", "end": 5}, "redact"),
        (
            0,
            {"kind": "relabel", "number": 1, "activities": [{"activity": "X", "stage": "after"}], "intention": "Q"},
            "must be one of",
        ),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused_with_its_cause(desk, time, correction, cause):
    response = desk.send("post", "corrections/", {"time": time, "correction": correction})
    assert response.status_code in (400, 409) and cause in response.json()["detail"]
    assert desk.state == "unreviewed"


def test_a_new_tick_or_value_with_no_time_is_not_put_at_second_zero(desk):
    rate = {"kind": "enter", "values": [{"kind": "reading", "name": "hr", "value": 102}]}
    for correction in (rate, {"kind": "mark", "item": "legs", "state": "done"}):
        assert "needs its time" in desk.send("post", "corrections/", {"correction": correction}).json()["detail"]
    assert desk.ask("post", "corrections/", {"correction": rate | {"replaces": ["u4/hr"]}})


def test_the_checklist_stands_as_it_did_at_any_moment(desk):
    states = lambda item, **query: [  # noqa: E731
        desk.get("checklist/", at=at, **query)["items"][item]["state"] for at in (15, 45, 55)
    ]
    assert states("pupils") == states("pupils", as_seen=True) == ["open", "requested", "heard"]
    desk.correct("mark", 42, item="pupils", state="done")
    desk.enter(99, replaces=["u3/spo2"], spo2=96)
    assert states("pupils") == ["open", "done", "done"]
    assert states("pupils", as_seen=True) == ["open", "requested", "heard"]
    corrected, seen = desk.get("checklist/", at=45), desk.get("checklist/", at=45, as_seen=True)
    assert (corrected["vitals"]["spo2"]["value"], corrected["alerts"]) == (96, [])
    assert (seen["vitals"]["spo2"]["value"], seen["alerts"]) == (80, ["Low saturation"])


def test_a_tick_that_the_team_took_back_shows_only_as_they_saw_it(reviewer):
    case = empty_case(live=True, started_at=timezone.now() - timedelta(minutes=5))
    taps = {10: Mark(item="airway", state="done"), 20: Mark(item="airway", state="open"), 60: End()}
    for time, tap in taps.items():
        enter(case.pk, f"tap{time}", case.started_at + timedelta(seconds=time), tap, "Nurse")
    desk = Desk(reviewer, case)
    assert desk.get("checklist/", at=15, as_seen=True)["items"]["airway"]["author"] == "Nurse"
    assert desk.get("checklist/", at=15)["items"]["airway"]["state"] == "open"
    desk.correct("mark", 59, item="legs", state="done")
    assert desk.get("review/")["length"] == 60 and len(fold_as_seen(case).events) == 3


def test_each_role_does_only_its_own_part(desk):
    mark = {"time": 1, "correction": {"kind": "mark", "item": "legs", "state": "done"}}
    reviewers_own = [("put", "sign-off/"), ("put", "verdicts/"), ("post", "comments/"), ("post", "follow-ups/")]
    for client in (client_as(Role.CLINICIAN), token_client()):
        other = Desk(client, desk.case)
        assert other.get("timeline/") and other.ask("post", "corrections/", mark)
        for method, path in [*reviewers_own, ("post", "redactions/"), ("post", "reanalysis/")]:
            assert other.send(method, path, {}).status_code == 403
    device = Desk(client_as(Role.DEVICE), desk.case)
    assert {device.fetch(path).status_code for path in ("timeline/", "sound/", "review/")} == {403}
