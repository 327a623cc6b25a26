import html
import re
from datetime import date

from cdss.cases.models import Case, Job, Recording
from cdss.programme.runs import Sample, run_chart
from cdss.protocol.entries import Enter
from cdss.protocol.facts import Reading
from cdss.review.state import sign_off
from tests.logs import Log
from tests.programme.cases import correct, judge, run_chores, stored, usual


def figures(client, query=""):
    run_chores()
    return client.get(f"/api/v1/dashboard/{query}").json()


def brief(first_vitals_s):
    return Log().hear(11, "oxygen", phase="arrival").hear(10 + first_vitals_s, hr=80)


def test_figures_count_recorded_cases_and_say_which_are_left_out(reviewer):
    stored(usual(), at="2026-01-10T12:00:00+00:00")
    silent = stored(brief(90), at="2026-03-10T12:00:00+00:00")
    Case.objects.filter(pk=silent.pk).update(silent=True)
    stored(brief(200), at="2026-03-11T12:00:00+00:00")
    stored(usual(), sample=True)
    stored()
    stored(Log().hear(5, text="Who is on tonight?"))
    stored(usual(), live=True)
    stored(usual()).jobs.filter(kind=Job.Kind.UNDERSTAND).update(error="recognition failed")
    stored(usual()).jobs.filter(kind=Job.Kind.UNDERSTAND).update(due_at=silent.started_at)

    found = figures(reviewer)
    assert found["left_out"] == dict.fromkeys(("empty", "no_arrival", "running", "failed", "processing"), 1)
    totals, items = found["totals"], {item["item"]: item for item in found["items"]}
    assert (totals["cases"], totals["completion"]) == (3, round((10 + 2 + 2) / (31 + 32 + 32), 4))
    assert totals["times"]["first_vitals"] == {"cases": 3, "lower_quartile": 60, "median": 90, "upper_quartile": 145}
    assert (totals["times"]["blood"]["cases"], totals["times"]["blood"]["median"]) == (1, 120)
    assert (totals["times"]["intubation"]["median"], totals["share_right"]) == (None, None)
    assert (items["oxygen"]["completion"], items["oxygen"]["not_applicable"]) == (1, 1)
    assert [items["pulses"][outcome] for outcome in ("heard", "confirmed", "missing")] == [0, 1, 2]
    months = [(month["month"], month["cases"], month["times"]["first_vitals"]["median"]) for month in found["months"]]
    assert months == [("2026-01", 1, 30), ("2026-02", 0, None), ("2026-03", 2, 145)]
    assert figures(reviewer, "?age_group=adult")["totals"]["cases"] == 1


def test_a_cut_recording_counts_once_a_reviewer_has_signed_for_it(reviewer):
    case = stored(usual())
    Recording.objects.create(case=case, kind="media", closed=True, problem="the file is cut short")
    assert figures(reviewer)["left_out"] == {"failed": 1}
    sign_off(case.pk, "Pat")
    assert reviewer.get("/api/v1/dashboard/").json()["updating"] == 1
    found = figures(reviewer)
    assert (found["totals"]["cases"], found["totals"]["signed_off"], found["updating"]) == (1, 1, 0)


def test_a_false_alert_still_counts_as_wrong_after_its_cause_is_corrected(reviewer):
    wrong, right, unsure, _ = (stored(usual()) for _ in range(4))
    correct(wrong, 89, Enter(values=[Reading(name="sbp", value=130)], replaces=["u5/sbp"]))
    for case, judgement in ((wrong, "wrong"), (right, "right"), (unsure, "unsure")):
        judge(case, "hypotension", 89, judgement)
    found = figures(reviewer)
    rule = next(rule for rule in found["rules"] if rule["rule"] == "hypotension")
    assert [rule[count] for count in ("raised", "right", "wrong", "unsure")] == [4, 1, 1, 1]
    assert (found["totals"]["judged"], found["totals"]["share_right"]) == (2, 0.5)


def test_a_number_links_to_exactly_its_cases(reviewer):
    stored(usual(), at="2026-01-10T12:00:00+00:00")
    stored(usual(), at="2026-01-02T12:00:00+00:00")
    stored(brief(90), at="2026-02-10T12:00:00+00:00")
    stored(usual(), at="2026-01-20T12:00:00+00:00", sample=True)
    stored(at="2026-01-20T12:00:00+00:00")
    run_chores()
    page = reviewer.get("/dashboard/?since=2026-01-05").content.decode()
    links = re.findall(r'<a href="(/cases/[^"]*)"[^>]*>(\d+)(?: of \d+)?</a>', page)
    links += re.findall(r'<a href="(/cases/[^"]*)"[^>]*><title>Jan[^<]*, of (\d+)</title>', page)[:2]
    assert len(links) > 30
    for address, count in links:
        assert len(reviewer.get(f"/api/v1{html.unescape(address)}").json()["results"]) == int(count), address


def test_a_run_chart_breaks_at_a_gap_and_names_a_shift():
    def chart(values):
        samples = [Sample(date(2026 + n // 12, n % 12 + 1, 1), value, 9, "") for n, value in enumerate(values)]
        return run_chart("Alerts", samples, "{:g}".format, 1)

    assert "A shift: below it from Sep 2026 to May 2027" in chart([5, 6] * 4 + [2, 2, None] + [1, 2] * 3).caption
    assert "shift" not in chart(([5] * 6 + [1] * 6) * 3).caption
    assert chart([1, 2, None, 2]).path.count("M") == 2 and chart([None]).dots == []
