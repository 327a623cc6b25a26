import pytest

from cdss.accounts.roles import Role
from cdss.cases.models import Site
from cdss.integration.models import Charting, FhirServer
from cdss.protocol.entries import End, Enter
from cdss.protocol.facts import Reading
from cdss.review.state import sign_off
from tests.integration.site import hear, new_case, send, tap
from tests.people import client_as
from tests.programme.cases import pages_of, run_chores


@pytest.fixture
def admin(db):
    return client_as(Role.ADMINISTRATOR)


def shocked_child(*, silent):
    Site.objects.update_or_create(pk=1, defaults={"silent": silent})
    case = new_case(ago_s=60, bay="Bay 1")
    hear(case, 10, age=6, sbp=60)
    return case


def places_with_the_alert(client, case):
    run_chores()
    own = [f"cases/{case.pk}/{route}" for route in ("analysis/", "timeline/", "checklist/?at=20", "view/")]
    answers = {route: client.get(f"/api/v1/{route}") for route in [*own, "cases/", "registry.csv"]}
    assert {answer.status_code for answer in answers.values()} == {200}
    texts = {route.removeprefix(f"cases/{case.pk}/"): answer.getvalue().decode() for route, answer in answers.items()}
    texts["report/"] = " ".join(pages_of(client.get(f"/api/v1/cases/{case.pk}/report/").getvalue()))
    return {route for route, text in texts.items() if "hypotension" in text or "Low blood pressure" in text}


def test_an_alert_is_nowhere_until_the_case_has_ended_and_never_at_the_bedside(admin):
    case = shocked_child(silent=True)
    assert places_with_the_alert(admin, case) == set()
    tap(case, 30, End())
    afterwards = {"analysis/", "timeline/", "checklist/?at=20", "cases/", "registry.csv", "report/"}
    assert places_with_the_alert(admin, case) == afterwards


@pytest.mark.parametrize("silent", [False, True])
def test_the_screen_keeps_its_numbers_and_loses_its_advice(admin, silent):
    case = shocked_child(silent=silent)
    view = admin.get(f"/api/v1/cases/{case.pk}/view/").json()["view"]
    assert view["vitals"]["sbp"]["readings"][0]["value"] == 60
    assert {bool(advice) for advice in (view["alerts"], view["vitals"]["sbp"]["normal"], view["dosing"])} == {
        not silent
    }


def test_a_trial_reaches_no_chart(admin):
    FhirServer.objects.create(url="https://fhir.example.org/", send_on_sign_off=True)
    case = shocked_child(silent=True)
    tap(case, 30, End())
    assert (
        send(admin, "put", f"cases/{case.pk}/identity/", {"record_number": "A1", "encounter": "V1"}).status_code == 200
    )
    refused = send(admin, "post", f"cases/{case.pk}/chart/")
    assert refused.status_code == 409 and "silent mode" in refused.json()["detail"]
    sign_off(case.pk, "Pat")
    assert not Charting.objects.exists()


def test_a_reading_that_only_the_reviewer_heard_shows_as_a_missed_alert(admin):
    case = shocked_child(silent=True)
    tap(case, 30, End())
    tap(case, 20, Enter(values=[Reading(name="spo2", value=80)]), afterwards=True)
    alerts = admin.get(f"/api/v1/cases/{case.pk}/timeline/").json()["alerts"]
    assert {alert["rule"]: alert["seen"] for alert in alerts} == {"hypotension": True, "hypoxia": False}
