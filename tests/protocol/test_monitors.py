from cdss.protocol.entries import Silence
from cdss.protocol.events import Monitored
from cdss.protocol.facts import Reading
from tests.logs import Log


def samples(name, *values, continuous=True, every_s=5):
    log = Log()
    for number, value in enumerate(values, 1):
        readings = [Reading(name=name, value=value)]
        log.tap(number * every_s, Monitored(readings=readings, continuous=[name] if continuous else []))
    return log


def test_one_stray_sample_raises_no_alert_wherever_it_falls():
    for values in ([70], [70, 98, 98], [98, 70, 98], [98, 98, 70], [98, 70, 98, 98, 70, 98]):
        assert samples("spo2", *values).fired("hypoxia") == []


def test_the_second_low_sample_raises_it_and_one_good_sample_does_not_clear_it():
    assert samples("spo2", 84, 85).fired("hypoxia") == [10]
    log = samples("spo2", 98, 84, 85, 97, 84)
    assert log.fired("hypoxia") == [15] and log.showing("hypoxia", 21)
    assert not samples("spo2", 84, 85, 97, 98).showing("hypoxia", 21)


def test_a_stray_sample_does_not_bring_a_dismissed_alert_back():
    assert not samples("spo2", 88, 88, 88, 60, 88).tap(16, Silence(rule="hypoxia", seen=3)).showing("hypoxia", 26)


def test_samples_far_apart_do_not_vouch_for_each_other():
    assert samples("spo2", 84, 85, every_s=900).fired("hypoxia") == []


def test_one_low_cuff_pressure_alerts_at_once_and_is_marked_as_the_monitors():
    log = samples("sbp", 70, continuous=False)
    assert log.fired("hypotension") == [5]
    assert log.result()["values"] == [{"name": "sbp", "value": 70, "time": 5, "source": "monitor"}]
