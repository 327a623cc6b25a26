"""A case folded one event at a time equals the same case folded from its start."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from cdss.protocol.alerts import alerts_of
from cdss.protocol.chart import Chart
from cdss.protocol.events import Monitored
from cdss.protocol.facts import Reading
from cdss.protocol.result import result_of
from cdss.protocol.screen.tablet import tablet_view
from cdss.protocol.shipped import recognised_items, shipped_protocols
from tests.logs import Log, finding, order
from tests.protocol.random_logs import RandomLog

PROTOCOLS = shipped_protocols()


def shown(chart):
    alerts = alerts_of(chart)
    episodes = [(alert.rule.code, [(span.start, span.end) for _, span in alert.parts]) for alert in alerts]
    return json.dumps([episodes, tablet_view(chart, alerts, chart.record.clock(), recognised_items(), None)])


@pytest.mark.parametrize("seed", range(8))
def test_any_log_folds_step_by_step_as_it_does_afresh(seed):
    events, chart = RandomLog(seed, 170).events, None
    for count in range(1, len(events) + 1):
        chart = Chart(events[:count], PROTOCOLS, chart)
        stepped = shown(chart)
        if count % 10 == 0:
            assert stepped == shown(Chart(events[:count], PROTOCOLS)), count
    assert result_of(chart, 3600) == result_of(Chart(events, PROTOCOLS), 3600)


def test_old_charts_stay_as_they_were_while_other_threads_read_and_extend_them():
    events, charts, seen = RandomLog(100, 80).events, [None], {}
    for count in range(10, 81, 10):
        charts.append(Chart(events[:count], PROTOCOLS, charts[-1]))
        seen[count] = shown(charts[-1])

    def read_and_extend(turn):
        old, count = 1 + turn * 5 % 8, 10 + turn * 30 % 80
        return (shown(charts[old]), shown(Chart(events[:count], PROTOCOLS, charts[old]))) == (
            seen[old * 10],
            seen[count],
        )

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(read_and_extend, range(24)))


def calls_for_one_more_minute(minutes):
    """Counts calls rather than time, in a case whose patient is in shock throughout."""
    log = Log().hear(0, finding("breath_sounds_reduced"), order("fentanyl"), phase="primary")
    for second in range(1, minutes * 60 + 1):
        readings = [Reading(name=name, value=value) for name, value in {"hr": 130, "sbp": 80, "spo2": 85}.items()]
        log.tap(second, Monitored(readings=readings, continuous=["hr", "sbp", "spo2"]))
        if second % 3 == 0:
            # Speech is recognised after the monitor's next readings have come.
            log.hear(second - 2, "airway", hr=128, intention="ACK")
    chart, calls = Chart(log.events[:-80], PROTOCOLS), []
    shown(chart)
    sys.setprofile(lambda *_: calls.append(None))
    try:
        for event in log.events[-80:]:
            chart = Chart(chart.record.events.plus(event), PROTOCOLS, chart)
            tablet_view(chart, alerts_of(chart), event.time, recognised_items(), None)
    finally:
        sys.setprofile(None)
    return len(calls)


def test_one_more_event_takes_about_the_same_work_in_a_case_ten_times_as_long():
    assert calls_for_one_more_minute(30) < 1.25 * calls_for_one_more_minute(3)


def test_words_with_no_times_raise_no_alert_that_rests_on_a_delay_and_the_result_says_so():
    log = Log().hear(1, finding("bleeding_major"), sbp=70).hear(400)
    assert log.fired("bleeding_uncontrolled") and log.result()["timed"] and not log.result()["notices"]
    log.events = [replace(event, body=event.body.model_copy(update={"timed": False})) for event in log.events]
    result = log.result()
    assert [alert["rule"] for alert in result["alerts"]] == ["hypotension"]
    assert not result["timed"] and not result["progress"] and "no times" in result["notices"][0]
