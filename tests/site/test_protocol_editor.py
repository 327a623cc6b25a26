import json
import re
from datetime import timedelta
from functools import reduce
from operator import getitem
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.accounts.credentials import administrator, machine_user
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.actions.protocols import current_version
from cdss.cases.reading import fold
from cdss.protocol.definition import Protocol
from cdss.protocol.doses import child_dosing
from cdss.protocol.entries import Enter, Mark
from cdss.protocol.facts import Reading
from cdss.protocol.shipped import shipped_protocols
from cdss.site.protocols import preview
from cdss.site.protocols.changes import changes
from cdss.site.protocols.problems import problems_of
from tests.programme.cases import run_chores, stored, usual


def shipped(kind="adult"):
    return getattr(shipped_protocols(), kind).model_dump(mode="json")


def rule(document, code):
    return next(each for each in document["rules"] if each["code"] == code)


def threshold(document, code):
    return rule(document, code)["triggers"][0]["when"][0]["thresholds"][-1]


def put(document, path, value):
    reduce(getitem, path[:-1], document)[path[-1]] = value
    return document


def paths(node, path=()):
    for key, inner in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield (*path, key)
        yield from paths(inner, (*path, key))


def past_case(*entries, sample=False):
    """Entries are (seconds, readings or the code of a ticked item)."""
    case = start_case(uuid4(), timezone.now() - timedelta(hours=1), live=True, sample=sample)
    for time, what in entries:
        if isinstance(what, str):
            entry = Mark(item=what, state="done")
        else:
            entry = Enter(values=[Reading(name=name, value=value) for name, value in what.items()])
        enter(case.pk, uuid4().hex, case.started_at + timedelta(seconds=time), entry, "Nurse")
    case.refresh_from_db()
    return case


@pytest.fixture
def admin(client, db):
    client.force_login(administrator("Sam"))
    return client


@pytest.fixture
def send(admin):
    def post(action, document, kind="adult", based_on=1, **more):
        body = {"document": document, "based_on": based_on, **more}
        return admin.post(f"/protocols/{kind}/{action}/", body, content_type="application/json")

    return post


def test_it_is_for_administrators_and_needs_the_csrf_token(db):
    body = {"document": shipped() | {"name": "Ours"}, "based_on": 1}
    tablet, forged = Client(), Client(enforce_csrf_checks=True)
    tablet.force_login(machine_user("Tablet"))
    forged.force_login(administrator("Sam"))
    for page in ("", "adult/", "adult/versions/1/"):
        assert tablet.get(f"/protocols/{page}").status_code == 403
        assert forged.get(f"/protocols/{page}").status_code == 200
    for action in ("check", "preview", "publish"):
        for browser in (tablet, forged):
            assert browser.post(f"/protocols/adult/{action}/", body, "application/json").status_code == 403
    assert current_version("adult").number == 1


@pytest.mark.parametrize(
    "page", ["child/", "adult/versions/2/", "adult/?from=2", "adult/?from=x", "adult/?from=" + "9" * 30]
)
def test_what_does_not_exist_is_not_found(admin, page):
    assert admin.get(f"/protocols/{page}").status_code == 404


def test_a_request_that_is_no_draft_is_refused(admin):
    response = admin.post("/protocols/adult/check/", "[1", "application/json")
    assert response.status_code == 400 and "document" in response.json()["error"]


@pytest.mark.parametrize("kind", ["adult", "paediatric"])
def test_the_shipped_protocols_have_no_problem(kind):
    assert problems_of(kind, shipped(kind)) == []


def test_all_problems_come_at_once_each_at_its_field(send):
    document = shipped()
    document["groups"][0]["items"][1]["label"] = " "
    threshold(document, "hypoxia")["value"] = "9o"
    threshold(document, "hypothermia")["value"] = "96.8"
    document["groups"][-1]["items"] = [item for item in document["groups"][-1]["items"] if item["code"] != "binder"]
    document["normal_ranges"]["spo2"][0] |= {"low": 100, "high": 94}
    document["roles"].append("Nurse")
    document["reasons"] = []
    response = send("publish", document)
    assert response.status_code == 422 and current_version("adult").number == 1
    assert {".".join(map(str, each["path"])): each["message"] for each in response.json()["problems"]} == {
        "groups.0.items.1.label": "Fill this in.",
        "rules.1.triggers.0.when.0.thresholds.0.value": (
            "Enter a number in digits, with a point for decimals, such as 0.5."
        ),
        "rules.14.triggers.0.when.0.thresholds.0.value": "Enter a reading between 10 and 46.",
        "rules.10.triggers.0.unless.0.items.0": "This is no longer in the protocol. Choose another, or put it back.",
        "normal_ranges.spo2.0": "The low end is above the high end.",
        "roles.9": "This is in the list twice.",
        "reasons": "Add at least one.",
    }


@pytest.mark.parametrize(
    ("kind", "path", "value", "at", "words"),
    [
        ("paediatric", ("below_age",), None, (), "Enter the age"),
        ("paediatric", ("below_age",), "0", (), "Enter the age"),
        ("adult", ("below_age",), 65, (), "no age limit"),
        ("adult", ("name",), "a\0", (), "invisible"),
        ("adult", ("cpr_cycle_s",), "0", (), "more than 0"),
        ("adult", ("normal_ranges", "hr", 0, "below_age"), 4, ("normal_ranges", "hr", 1), "never used"),
        ("adult", ("rules", 3, "triggers", 0, "when", 1, "rule"), "gcs_drop", (), "above it in the list"),
        ("adult", ("groups", 0, "items", 0, "medication"), "elixir", (), "no longer in the protocol"),
        ("paediatric", ("drugs", 5, "child_per_kg"), 150, ("drugs", 5), "outside the drug's own range"),
        ("paediatric", ("equipment", 0, "sizes", 1, "below_kg"), "1", (), "twice"),
    ],
)
def test_a_problem_says_what_is_wrong_and_where(kind, path, value, at, words):
    [problem] = problems_of(kind, put(shipped(kind), path, value))
    assert problem.path == (at or path) and words in problem.message


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(list(paths(shipped("paediatric")))),
    st.sampled_from([None, "", "x", "nan", -1, 7, 10**400, True, [], [None], [[]], {}, {"kind": []}, {"code": "x"}]),
)
def test_any_document_has_problems_or_is_a_protocol(path, value):
    document = put(shipped("paediatric"), path, value)
    if not problems_of("paediatric", document):
        assert Protocol.model_validate(document).below_age


def test_no_kind_of_edit_is_missing_from_the_list_of_changes():
    original, document, tried = shipped_protocols().paediatric, shipped("paediatric"), set()
    for path in paths(document):
        field, value = tuple(key for key in path if isinstance(key, str)), reduce(getitem, path, document)
        if field in tried or not isinstance(value, str | float | bool | None):
            continue
        other = (
            (not value) if isinstance(value, bool) else value + "x" if isinstance(value, str) else (value or 0) + 0.5
        )
        if not problems_of("paediatric", put(document, path, other)):
            assert changes(original, Protocol.model_validate(document)), path
            tried.add(field)
        put(document, path, value)
    assert len(tried) > 50


def test_a_new_label_is_one_change_though_rules_name_the_item():
    document = shipped()
    document["groups"][-1]["items"][0]["label"] = "Tube in"
    document["rules"][:2] = document["rules"][1::-1]
    listed = changes(shipped_protocols().adult, Protocol.model_validate(document))
    assert [(change.subject, "".join(text for text, _ in change.after)) for change in listed] == [
        ("Items: renamed", "Tube in"),
        ("Alerts: new order", "Low saturation, Critical finding"),
    ]


def test_a_change_points_to_the_trigger_and_the_words_that_differ():
    document = shipped()
    rule(document, "critical_finding")["triggers"].pop(0)
    threshold(document, "hypotension")["value"] = 100
    removed, edited = changes(shipped_protocols().adult, Protocol.model_validate(document))
    assert removed.subject == "Alerts, “Critical finding”: a trigger removed"
    assert [text for text, differs in edited.before + edited.after if differs] == ["90 ", "100 "]


def test_a_preview_finds_the_alerts_that_appear_vanish_and_move(send):
    adult = past_case((10, {"spo2": 92}), (20, {"temp": 35.5}), (30, "intubation"))
    past_case((10, {"spo2": 99}))
    past_case((5, {"age": 6}), (10, {"spo2": 92}))
    past_case((10, {"spo2": 92}), sample=True)
    document = shipped()
    threshold(document, "hypoxia")["value"] = "94"
    rule(document, "reassess_overdue")["triggers"].pop(1)
    rule(document, "hypothermia")["enabled"] = False
    rule(document, "tube_unconfirmed")["triggers"][0]["delay_s"] = 30
    cases = send("preview", document).json()["review"]["cases"]
    assert (cases["checked"], cases["concerned"], cases["changed"]) == (3, 2, 1)
    assert {(each["alert"], each["effect"], each["before"], each["after"]) for each in cases["differences"]} == {
        ("Low saturation", "appears", None, 10),
        ("Low temperature", "vanishes", 20, None),
        ("Tube not confirmed", "moves", 120, 60),
    }
    assert {each["case_url"] for each in cases["differences"]} == {f"/cases/{adult.pk}/"}
    assert current_version("adult").number == 1


def test_a_preview_takes_the_latest_cases_and_counts_what_it_does_not_list(send, monkeypatch):
    monkeypatch.setattr(preview, "LATEST_CASES", 3)
    monkeypatch.setattr(preview, "LISTED", 2)
    latest = [past_case((10, {"temp": 35})) for _ in range(4)][-1]
    document = shipped()
    rule(document, "hypothermia")["enabled"] = False
    cases = send("preview", document).json()["review"]["cases"]
    assert (cases["checked"], cases["unlisted"], cases["totals"]["Low temperature"]["vanishes"]) == (3, 1, 3)
    assert str(latest.pk) in cases["differences"][0]["case_url"]


def test_a_preview_reads_no_case_of_the_other_age_unless_it_has_just_changed(send, monkeypatch):
    read, events_after = [], preview.events_after
    monkeypatch.setattr(preview, "events_after", lambda case, seq: read.append(case) or events_after(case, seq))
    adult, child, _ = (stored(usual(age)) for age in (40, 6, 7))
    run_chores()
    enter(child.pk, "older", timezone.now(), Enter(values=[Reading(name="age", value=60)]), "Nurse")
    cases = send("preview", shipped()).json()["review"]["cases"]
    assert (cases["checked"], cases["concerned"], set(read)) == (3, 2, {adult, child})


def test_new_cases_follow_a_published_version_and_old_ones_keep_theirs(send, admin):
    old, document = past_case((10, {"spo2": 92})), shipped()
    assert send("publish", document).status_code == 400
    threshold(document, "hypoxia")["value"] = 94
    document["name"] = "<script>ours</script>"
    page = admin.get(send("publish", document).json()["published"]).text
    assert "Published by Sam" in page and "is below <mark>94" in page
    for address in ("", "adult/", "adult/versions/2/"):
        page = admin.get(f"/protocols/{address}").text
        assert "ours" in page and "<script>ours" not in page
    assert "hypoxia" in [alert.rule.code for alert in fold(past_case((10, {"spo2": 92}))).alerts]
    assert "hypoxia" not in [alert.rule.code for alert in fold(old).alerts]
    for origin in ("1", "shipped"):
        page = admin.get(f"/protocols/adult/?from={origin}").text
        config = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
        assert (config["start"]["document"], config["current"]["based_on"]) == (shipped(), 2)


def test_an_overtaken_draft_is_not_published_and_can_take_in_the_other_changes(send):
    mine, theirs, both = shipped(), shipped(), shipped()
    for document in (theirs, both):
        document["name"] = "Theirs"
        document["groups"][0]["items"].insert(1, document["groups"][0]["items"][0] | {"code": "site_lead"})
        rule(document, "hypoxia")["title"] = "Hypoxia"
        document["roles"].remove("Radiographer")
    for document in (mine, both):
        document["name"] = "Mine"
        document["groups"][0]["items"].pop()
        threshold(document, "hypoxia")["value"] = 92
        document["roles"].append("Porter")
        document["drugs"].reverse()
    send("publish", theirs)
    response = send("publish", mine)
    assert response.status_code == 409 and current_version("adult").protocol.name == "Theirs"
    conflict = response.json()["conflict"]
    assert (conflict["author"], len(conflict["changes"])) == ("Sam", 4)
    assert conflict["merged"] == {"based_on": 2, "document": both}


def test_an_approval_is_an_act_and_lasts_only_while_the_tables_stay(send):
    document = shipped("paediatric") | {"tables_approved": True}

    def approved_after(path, value, **act):
        send("publish", put(document, path, value), "paediatric", current_version("paediatric").number, **act)
        assert reduce(getitem, path, current_version("paediatric").document) == value
        return current_version("paediatric").protocol.tables_approved

    assert not approved_after(("name",), "Claims to be approved")
    assert approved_after(("name",), "Approved", approve_tables=True)
    assert approved_after(("name",), "Only renamed")
    assert not approved_after(("drugs", 5, "child_per_kg"), 20)
    assert not approved_after(("drugs", 5, "child_per_kg"), 15)
    assert approved_after(("drugs", 5, "child_per_kg"), 10, approve_tables=True)
    assert not approved_after(("equipment", 0, "sizes", 0, "size"), "2.0 mm")
    assert approved_after(("name",), "Approved again", approve_tables=True)
    assert not approved_after(("name",), "Withdrawn", approve_tables=False)


def test_the_shipped_table_for_a_child_of_20_kg():
    table = child_dosing(shipped_protocols().paediatric.model_copy(update={"tables_approved": True}), 20)
    assert {row["label"]: row["value"] for row in table["doses"] + table["equipment"]} == {
        "Red cells": "200 ml",
        "Plasma": "200 ml",
        "Crystalloid": "400 ml",
        "Tranexamic acid": "300 mg",
        "Fentanyl, IV for pain": "20 mcg",
        "Ketamine, IV for intubation": "20 mg",
        "Etomidate": "6 mg",
        "Rocuronium": "20 mg",
        "Epinephrine, IV or IO for cardiac arrest": "0.2 mg",
        "Atropine": "0.4 mg",
        "Calcium chloride": "400 mg",
        "Saline 3 %": "60 ml",
        "Cefazolin": "600 mg",
        "Tracheal tube, inner diameter": "5.0 mm cuffed",
        "Laryngoscope blade": "2",
        "Laryngeal mask": "2.5",
        "Chest tube": "24\N{EN DASH}28 Fr",
        "Gastric tube": "12\N{EN DASH}14 Fr",
    }
