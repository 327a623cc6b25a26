from uuid import uuid4

from cdss.accounts.roles import Role
from cdss.cases.models import Job
from cdss.programme.report import report_pdf
from cdss.protocol.entries import Enter, Mark
from cdss.protocol.facts import Reading
from cdss.review.state import sign_off
from tests.logs import Log, claim
from tests.people import client_as, token_client
from tests.programme.cases import correct, judge, monitored, pages_of, stored, two_hours, usual


def text_of(case):
    return " ".join(pages_of(report_pdf(case)))


def test_the_report_gives_times_from_arrival_and_tells_its_sources_apart(db):
    log = monitored(monitored(usual(), 20, spo2=70), 95, spo2=97).hear(260, claim("chest", "heard"), phase="secondary")
    case = stored(log)
    response = token_client().get(f"/api/v1/cases/{case.pk}/report/", headers={"Accept": "application/pdf"})
    assert response["Content-Type"] == "application/pdf"
    text = " ".join(pages_of(response.content))
    for line in (
        "0:30 First vital signs Heard",
        "2:00 Blood Heard",
        "3:00 End of primary survey Heard",
        "4:00 Departure Heard",
        "0:36 Saturation 97 % Monitor",
        "1:01 Pulses Confirmed",
        "1:11 Fentanyl 50 mcg Heard",
        "Ears Not heard",
        "Chest Not certain",
        "Oxygen: Room air Not applicable",
        "0:21 Airway, after Breath sounds",
        "3:11 Pupils, after the secondary survey began",
        "0:30 Low blood pressure · Systolic 80",
        "from arrival, at 0:59 of the recording",
        "Orders acknowledged 1 of 2 (50%)",
    ):
        assert line in text
    assert "The record stops" not in text and "The arrival itself" not in text


def test_a_record_of_only_the_middle_of_a_case_says_so(db):
    case = stored(Log().hear(10, phase="primary", sbp=70).hear(50, phase="primary"))
    correct(case, 10, Enter(values=[Reading(name="sbp", value=76)], replaces=["u1/sbp"]))
    text = text_of(case)
    assert "The arrival itself was not heard" in text and "The record stops at 0:41, with no departure" in text
    assert "Low blood pressure · Systolic 76" in text


def test_the_copy_for_a_chart_has_no_unconfirmed_treatment_and_no_follow_up(db):
    case = stored(usual().hear(100, "tourniquet").mark(101, "binder"))
    case.follow_ups.create(text="Retrain the night team", owner="Sam", author="Pat")
    whole, charted = text_of(case), " ".join(pages_of(report_pdf(case, for_chart=True)))
    for words in ("Fentanyl", "Blood Heard", "Tourniquet", "Retrain"):
        assert words in whole and words not in charted
    assert "Pelvic binder Confirmed" in charted and "Blood Not heard" not in charted


def test_the_report_follows_corrections_and_shows_text_as_it_is(db):
    case = stored(usual())
    correct(case, 89, Enter(values=[Reading(name="sbp", value=118)], replaces=["u5/sbp"]))
    correct(case, 239, Mark(item="head", state="open"))
    judge(case, "hypotension", 89, "wrong")
    case.follow_ups.create(text="проверить 检查 🩸 {nb} **now**\x07", owner="Nguyễn", author="Pat")
    sign_off(case.pk, "Zoë Łukasiewicz", summary="فحص جهاز " * 200)
    text = text_of(case)
    for line in (
        "0:30 Systolic 118 Confirmed",
        "Head Not done",
        "Low blood pressure (withdrawn by a correction) Judged wrong",
        "Signed by Zoë Łukasiewicz",
        "Nguyễn: проверить ▯▯ ▯ {nb} **now**",
    ):
        assert line in text
    assert "Systolic 80" not in text


def test_a_case_with_no_input_or_a_failed_job_is_not_judged(db):
    empty, failed = stored(), stored(usual())
    failed.jobs.filter(kind=Job.Kind.UNDERSTAND).update(error="recognition failed")
    for case, caution in ((empty, "Nothing was heard or entered"), (failed, "could not be recognised")):
        text = text_of(case)
        assert caution in text and "Checklist items done Not known" in text and "Ears" not in text


def test_a_crowded_case_of_two_hours_fits_two_pages_and_says_what_is_left_out(db):
    case = stored(two_hours())
    for number in range(70):
        case.follow_ups.create(text="w" * 2000, owner=f"Owner {number}", author="Pat")
    pages = pages_of(report_pdf(case))
    assert len(pages) == 2 and "1:59:01 Departure" in pages[0] and "more: see the case's review page" in pages[1]


def test_who_may_have_which_export(db):
    case, clinician = stored(), client_as(Role.CLINICIAN)
    for route in ("registry.csv", f"cases/{case.pk}/transcript.csv", f"cases/{case.pk}/transcript.vtt", "dashboard/"):
        assert clinician.get(f"/api/v1/{route}").status_code == 403
    assert clinician.get(f"/api/v1/cases/{case.pk}/report/").status_code == 200
    assert clinician.get(f"/api/v1/cases/{uuid4()}/report/").status_code == 404
