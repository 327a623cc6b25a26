"""Verdicts, comments, follow-ups and the sign-off."""

import pytest

from cdss.accounts.roles import Role
from cdss.privacy.retention import place_hold
from cdss.review.signals import review_changed
from tests.people import client_as
from tests.review.cases import Desk, Phrases, empty_case, spoken_case, work


def judge(desk, time, judgement, rule="hypoxia", note=""):
    return desk.send("put", "verdicts/", {"rule": rule, "time": time, "judgement": judgement, "note": note})


def verdicts(desk):
    return [
        (alert["start"], alert["seen"], alert["stands"], alert["verdict"] and alert["verdict"]["judgement"])
        for alert in desk.alerts("hypoxia")
    ]


def test_a_false_alert_keeps_its_verdict_when_its_cause_is_corrected(desk):
    judge(desk, 30, "right")
    judge(desk, 30, "wrong", note="misheard")
    desk.enter(30, replaces=["u3/spo2"], spo2=98)
    assert verdicts(desk) == [(30, True, False, "wrong")]
    assert desk.case.verdicts.get().note == "misheard"
    judge(desk, 30, None)
    assert verdicts(desk) == [(30, True, False, None)]


def test_verdicts_stay_with_their_own_alerts_when_corrections_move_add_and_remove_them(reviewer):
    desk = Desk(reviewer, spoken_case({30: "spo2 80", 40: "spo2 98", 50: "spo2 81", 60: "spo2 99", 300: "bye"}))
    judge(desk, 30, "wrong")
    judge(desk, 50, "right")
    desk.correct("strike", targets=["u1/spo2"])
    desk.enter(46, spo2=82)
    added = desk.enter(200, spo2=70)
    judge(desk, 200, "unsure")
    assert verdicts(desk) == [(30, True, False, "wrong"), (50, True, True, "right"), (200, False, True, "unsure")]
    desk.correct("undo", seq=added)
    assert len(verdicts(desk)) == 2
    desk.enter(205, spo2=70)
    assert verdicts(desk)[-1] == (205, False, True, "unsure")


def test_a_verdict_needs_an_alert(desk):
    assert "no alert hypotension at 30 s" in judge(desk, 30, "right", "hypotension").json()["detail"]


def test_a_change_after_the_sign_off_calls_for_another(desk):
    assert desk.state == "unreviewed"
    desk.enter(5, hr=80)
    assert desk.state == "in_review"
    changes = [
        lambda: desk.enter(6, hr=81),
        lambda: judge(desk, 30, "right"),
        lambda: (desk.ask("post", "reanalysis/"), work(reader=Phrases({"that is all": "legs done"}))),
    ]
    for change in changes:
        signed = desk.ask("put", "sign-off/", {"summary": "Went well"})
        assert (signed["state"], signed["signed_by"], signed["summary"]) == ("signed_off", "Pat", "Went well")
        change()
        assert desk.state == "changed"
    desk.ask("delete", "sign-off/")
    assert (desk.state, desk.get("review/")["signed_at"]) == ("in_review", None)


def test_what_changes_no_result_leaves_the_sign_off(desk):
    judge(desk, 30, "right")
    desk.ask("put", "sign-off/", {})
    judge(desk, 30, "right", note="A better note")
    desk.ask("post", "comments/", {"time": 3, "text": "Good"})
    desk.ask("post", "follow-ups/", {"text": "Order warmers", "owner": "Charge nurse"})
    desk.ask("post", "reanalysis/")
    work()
    desk.ask("post", "redactions/", {"start": 97, "end": 100})
    assert desk.state == "signed_off"


def test_nobody_signs_for_what_they_have_not_seen(desk, reviewer):
    seen = desk.get("timeline/")["seq"]
    desk.correct("reword", number=10, text="legs done")
    assert "still being recognised" in desk.send("put", "sign-off/", {}).json()["detail"]
    work()
    assert desk.send("put", "sign-off/", {"seq": seen}).status_code == 409
    assert "still running" in Desk(reviewer, empty_case(live=True)).send("put", "sign-off/", {}).json()["detail"]


def test_only_its_author_changes_a_comment(desk):
    path = f"comments/{desk.ask('post', 'comments/', {'time': 30, 'text': ' Probe was off '})['id']}/"
    other = Desk(client_as(Role.REVIEWER), desk.case)
    assert [(each["text"], each["author"], each["mine"]) for each in other.get("comments/")] == [
        ("Probe was off", "Pat", False)
    ]
    assert (
        other.send("delete", path).status_code == other.send("put", path, {"time": 1, "text": "x"}).status_code == 403
    )
    assert desk.ask("put", path, {"time": 31, "text": "Probe fell off"})["time"] == 31
    desk.ask("delete", path)
    assert desk.get("comments/") == []


@pytest.mark.parametrize("comment", [{"time": 101, "text": "late"}, {"time": 1, "text": " "}, {"text": "when?"}])
def test_a_comment_needs_a_moment_and_words(desk, comment):
    assert desk.send("post", "comments/", comment).status_code == 400


def test_a_follow_up_has_an_owner_and_says_who_closed_it(desk, reviewer):
    told = []
    review_changed.connect(listener := lambda case, **_: told.append(case.pk))
    action = {"text": "Check the probes", "owner": "Sam", "due_on": "2027-03-01"}
    assert desk.send("post", "follow-ups/", action | {"owner": ""}).status_code == 400
    path = f"follow-ups/{desk.ask('post', 'follow-ups/', action)['id']}/"
    done = desk.ask("put", path, action | {"done": True})
    assert (done["done_by"], done["due_on"]) == ("Pat", "2027-03-01") and desk.get("follow-ups/") == [done]
    assert desk.ask("put", path, action)["done_at"] is None
    assert Desk(reviewer, empty_case()).send("delete", path).status_code == 404
    desk.ask("delete", path)
    assert told.count(desk.case.pk) == 4 and review_changed.disconnect(listener)


def test_a_legal_hold_keeps_comments_and_follow_ups(desk):
    comment, action = {"time": 9, "text": "Late"}, {"text": "Ask why", "owner": "Sam"}
    comment_path = f"comments/{desk.ask('post', 'comments/', comment)['id']}/"
    action_path = f"follow-ups/{desk.ask('post', 'follow-ups/', action)['id']}/"
    place_hold(desk.case.pk, "Inquest", "Pat")
    refused = [("put", comment_path, comment), ("delete", comment_path), ("delete", action_path)]
    assert [desk.send(*request).status_code for request in refused] == [409] * 3
    assert desk.ask("put", action_path, action | {"done": True})["done_at"]
