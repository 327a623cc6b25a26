"""How outlooks, taps and a reviewer's boundaries become the progress that is shown."""

from cdss.protocol.corrections import Boundaries
from cdss.protocol.entries import SetPhase
from cdss.protocol.events import Watched
from cdss.protocol.facts import Outlook
from tests.logs import Log


def watched(log, time, phase):
    return log.tap(time, Watched(outlook=Outlook(phase=phase, remaining_s=300, range_s=(100, 700))))


def phases(log, *times):
    return [log.chart.progress.at(time)["phase"] for time in times]


def test_a_survey_that_resumes_raises_no_alert_for_having_ended():
    log = Log().hear(10, phase="secondary").hear(50, phase="post_secondary").hear(100, phase="secondary")
    assert phases(log, 60, 110) == ["post_secondary", "secondary"]
    assert log.fired("survey_incomplete") == []
    assert {phase: start.time for phase, start in log.chart.progress.starts.items()} == {"secondary": 10}


def test_an_arrival_that_is_taken_back_starts_no_timer_and_changes_no_earlier_estimate():
    log = Log().hear(10, phase="arrival").hear(30)
    before = log.result(now=39)["progress"]
    log.hear(40, phase="pre_arrival").hear(200, phase="arrival")
    assert log.fired("vitals_missing") == [500]
    assert log.result()["progress"][: len(before)] == before


def test_recognition_never_takes_back_what_a_person_entered():
    log = Log().hear(10, phase="post_secondary").tap(20, SetPhase(phase="post_secondary")).hear(30, phase="primary")
    assert phases(log, 31) == ["post_secondary"]
    log = Log().hear(10, phase="post_secondary").tap(20, SetPhase(phase="primary")).hear(30, phase="secondary")
    assert phases(log, 31) == ["primary"]
    assert phases(watched(Log(), 10, "secondary").tap(12, SetPhase(phase="arrival")), 11, 13) == [
        "secondary",
        "arrival",
    ]


def test_speech_leads_again_when_the_camera_is_lost_but_undoes_nothing():
    log = watched(Log(), 10, "secondary").hear(12, phase="primary").hear(40).hear(60, phase="post_secondary")
    assert phases(log, 13, 41, 61) == ["secondary", "secondary", "post_secondary"]


def test_a_camera_that_comes_on_in_mid_case_takes_back_no_phase_and_restarts_no_timer():
    log = Log().hear(10, phase="primary")
    watched(watched(log, 200, "pre_arrival"), 205, "arrival").hear(208, phase="secondary")
    watched(watched(log, 220, "post_secondary"), 240, "secondary")
    assert phases(log, 201, 209, 221, 241) == ["primary", "secondary", "post_secondary", "secondary"]
    assert (log.chart.progress.arrival, log.fired("vitals_missing")) == (9, [310])


def test_a_tap_that_overrides_a_departure_brings_back_the_time_left():
    log = Log().hear(10, phase="secondary").tap(100, Watched(outlook=Outlook(phase="departure", remaining_s=0)))
    shown = log.tap(105, SetPhase(phase="secondary")).chart.progress.at(110)
    assert shown == Log().hear(10, phase="secondary").chart.progress.at(110)


def test_the_range_runs_down_in_silence_and_always_holds_the_estimate():
    shown = [each for each in watched(Log(), 10, "primary").result()["progress"] if each["time"] >= 10]
    assert all(each["range_s"][0] <= each["remaining_s"] <= each["range_s"][1] for each in shown)
    assert (shown[0]["range_s"], shown[40]["range_s"]) == ((100, 700), (0, 526))


def test_a_reviewers_boundaries_replace_all_else():
    log = Log().hear(10, phase="secondary").tap(20, SetPhase(phase="departure"))
    log.tap(0, Boundaries(starts={"arrival": 30, "secondary": 90}))
    assert phases(log, 25, 31, 500) == ["pre_arrival", "arrival", "secondary"]
    assert log.chart.progress.arrival == 30
