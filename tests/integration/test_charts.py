import json

import pytest

from cdss.cases.errors import ConflictError
from cdss.integration.fhir import sending
from cdss.integration.models import ChartCopy, FhirServer, Identity
from cdss.privacy.erasure import erase
from cdss.protocol.entries import Enter, Mark
from cdss.protocol.facts import Medication, Reading
from cdss.review.state import sign_off
from tests.integration.peers import Fhir
from tests.integration.site import hear, new_case, send, tap, work

WRONG = "entered-in-error"


@pytest.fixture(autouse=True)
def quick_report(monkeypatch):
    monkeypatch.setattr("cdss.programme.report.report_pdf", lambda case, for_chart: b"%PDF")


@pytest.fixture
def fhir(admin):
    with Fhir() as server:
        configure(admin, server, adds_patients=True)
        yield server


@pytest.fixture
def case(db):
    case = new_case()
    hear(case, 10, hr=120, sbp=82, dbp=50)
    tap(case, 10, Mark(item="intubation", state="done"))
    tap(case, 10, Enter(values=[Medication(name="txa", amount=1, unit="g")]))
    return case


def configure(admin, fhir, **fields):
    fields = {"url": fhir.url, "record_system": "urn:mrn", "encounter_system": "urn:visit"} | fields
    return send(admin, "put", "fhir-server/", fields)


def link(api, case, record_number, encounter="V1"):
    return send(api, "put", f"cases/{case.pk}/identity/", {"record_number": record_number, "encounter": encounter})


def chart(api, case, method="get"):
    answer = getattr(api, method)(f"/api/v1/cases/{case.pk}/chart/")
    work()
    return answer.json() if answer.status_code >= 400 else api.get(f"/api/v1/cases/{case.pk}/chart/").json()


def test_nothing_is_sent_before_a_link_and_a_persons_word_and_twice_makes_no_duplicates(api, fhir, case):
    assert chart(api, case)["state"] == "no_identity" and "link" in chart(api, case, "post")["detail"]
    assert link(api, case, "A1").json()["identity"]["linked_by"] == "A token"
    assert chart(api, case)["state"] == "not_sent" and not fhir.requests
    assert chart(api, case, "post")["state"] == "sent"
    first, requests = dict(fhir.stored), len(fhir.requests)
    assert len(fhir.chart("A1")) == 7
    assert chart(api, case, "post")["state"] == "sent" and fhir.stored == first and len(fhir.requests) > requests
    assert not any("A1" in path for path, *_ in fhir.requests)


def test_the_hospitals_own_patient_and_encounter_are_used_and_never_changed(api, fhir, case):
    own = fhir.admit("A1", "V1")
    link(api, case, "B2")
    assert "another patient" in chart(api, case, "post")["error"] and fhir.stored == own
    link(api, case, "A1")
    assert chart(api, case)["state"] == "sent"
    assert {each["encounter"]["reference"] for each in fhir.chart("A1", "Observation")} == {"Encounter/eV1"}
    api.delete(f"/api/v1/cases/{case.pk}/identity/")
    assert chart(api, case)["state"] == "no_identity" and own.items() <= fhir.stored.items()
    assert {each["status"] for each in fhir.chart("A1") if each["id"] != "eV1"} == {WRONG}


@pytest.mark.parametrize("ignores_filters", [False, True])
def test_by_default_a_slip_in_either_number_sends_nothing(api, admin, case, ignores_filters):
    with Fhir() as fhir:
        configure(admin, fhir)
        own, fhir.ignores_filters = fhir.admit("A1", "V1") | fhir.admit("A2", "V2"), ignores_filters
        for numbers, cause in [("A7 V1", "no patient"), ("A2 V7", "no encounter"), ("A2 V1", "another patient")]:
            link(api, case, *numbers.split())
            assert cause in chart(api, case, "post")["error"] and fhir.stored == own
        link(api, case, "A1", "V1")
        assert chart(api, case)["state"] == "sent" and len(fhir.chart("A1", "Observation")) == 2


def test_a_corrected_value_is_entered_in_error_and_the_right_one_follows(api, fhir, case, monkeypatch):
    monkeypatch.setattr(sending, "PAIRS_AT_ONCE", 2)
    link(api, case, "A1")
    chart(api, case, "post")
    tap(case, 10, Enter(values=[Reading(name="hr", value=130)], replaces=["u1/hr"]), afterwards=True)
    tap(case, 10, Mark(item="intubation", state="open"), afterwards=True)
    assert chart(api, case)["state"] == "sent"
    rates = [each for each in fhir.chart("A1", "Observation") if each["code"]["text"] == "Heart rate"]
    assert [(each["status"], each.get("valueQuantity", {}).get("value")) for each in rates] == [
        (WRONG, None),
        ("final", 130),
    ]
    assert [each["status"] for each in fhir.chart("A1", "Procedure")] == [WRONG]


@pytest.mark.parametrize("answer_is_lost", [False, True])
def test_a_corrected_identity_leaves_nothing_on_the_wrong_patient(api, fhir, case, answer_is_lost):
    link(api, case, "A1")
    fhir.loses_answer = answer_is_lost
    assert chart(api, case, "post")["state"] == ("failed" if answer_is_lost else "sent")
    fhir.loses_answer, fhir.refuses = False, 503
    link(api, case, "B2")
    assert "still in the chart" in chart(api, case)["error"]
    with pytest.raises(ConflictError, match="still in the chart"):
        erase(case.pk)
    fhir.refuses = None
    assert chart(api, case)["state"] == "sent"
    wrong, right = fhir.chart("A1"), fhir.chart("B2")
    assert len(wrong) == len(right) == 7 and {each["status"] for each in wrong} == {WRONG}
    assert not any(word in json.dumps(wrong) for word in ("valueQuantity", "dosage", '"data"', '"item"'))
    assert WRONG not in json.dumps(right)
    erase(case.pk)
    assert not Identity.objects.exists() and not ChartCopy.objects.exists()


def test_what_a_server_refused_is_not_taken_back_from_it(api, fhir, case):
    link(api, case, "A1")
    fhir.refuses = 422
    assert "422 Unprocessable Entity. Not today" in chart(api, case, "post")["error"]
    fhir.refuses = None
    link(api, case, "B2")
    assert chart(api, case)["state"] == "sent" and "A1" not in json.dumps(fhir.stored)


def test_a_site_can_send_on_sign_off(api, admin, fhir, case):
    configure(admin, fhir, send_on_sign_off=True)
    sign_off(case.pk, "Pat")
    assert chart(api, case)["state"] == "no_identity" and not fhir.requests
    link(api, case, "A1")
    assert chart(api, case)["state"] == "sent"
    assert [each["docStatus"] for each in fhir.chart("A1", "DocumentReference")] == ["final"]


@pytest.mark.parametrize(
    ("sign_in", "header"),
    [("bearer", "Bearer hunter2"), ("basic", "Basic bWU6aHVudGVyMg=="), ("oauth", "Bearer granted")],
)
def test_it_signs_in_with_a_secret_that_is_never_shown_or_stored_plain(api, admin, fhir, case, sign_in, header):
    fields = {"sign_in": sign_in, "user": "me", "token_url": f"{fhir.url}/token"}
    assert "hunter2" not in configure(admin, fhir, **fields, secret="hunter2").text + str(FhirServer.objects.values())
    assert configure(admin, fhir, **fields).status_code == 200
    assert "again" in configure(admin, fhir, **fields, url=f"{fhir.url}/moved").json()["fields"]["secret"]
    link(api, case, "A1")
    assert chart(api, case, "post")["state"] == "sent" and fhir.requests[-1][1]["Authorization"] == header


def test_a_sample_has_no_patient_and_a_number_cannot_widen_a_search(api, case):
    assert link(api, new_case(sample=True), "A1").status_code == 409
    assert "record_number" in link(api, case, "A1,B2").json()["fields"]
