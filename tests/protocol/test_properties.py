"""What holds for any log."""

import json
from dataclasses import replace
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.protocol.entries import End, Enter, Mark, SetPhase, Silence, Strike
from cdss.protocol.facts import PHASES, Medication, Reading
from cdss.protocol.shipped import shipped_protocols
from tests.logs import Log, claim, finding

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

ITEMS = ["airway", "gcs", "head", "intubation", "tube_confirmed", "blood", "cpr", "rosc", "binder", "txa"]
RANGES = {"sbp": (50, 130), "spo2": (80, 100), "hr": (30, 170), "gcs": (3, 15), "gcs_e": (1, 4), "gcs_v": (1, 5),
          "gcs_m": (1, 6), "age": (0, 80), "weight": (3, 90), "minutes_since_injury": (0, 240)}  # fmt: skip
values = st.one_of(
    *(st.builds(Reading, name=st.just(name), value=st.integers(*ends)) for name, ends in RANGES.items()),
    st.builds(
        finding, st.sampled_from(["bleeding_major", "breath_sounds_reduced", "pulse_absent", "death"]), st.booleans()
    ),
    st.builds(
        Medication,
        name=st.sampled_from(["fentanyl", "txa", "unlisted"]),
        status=st.sampled_from(["ordered", "given"]),
        amount=st.sampled_from([None, 50, 5000]),
        unit=st.sampled_from([None, "mcg", "mg"]),
        per_kg=st.booleans(),
    ),
)
claims = st.builds(
    claim, st.sampled_from(ITEMS), st.sampled_from(["requested", "in_progress", "heard", "done", "done"])
)
speech = st.tuples(st.lists(values | claims, max_size=4), st.integers(0, 4))
targets = st.builds("{}{}/{}".format, st.sampled_from("uc"), st.integers(1, 12), st.sampled_from([*RANGES, "mark"]))
entries = st.one_of(
    st.builds(
        Mark,
        item=st.sampled_from(ITEMS),
        state=st.sampled_from(["done", "open", "not_applicable"]),
        reason=st.just("r"),
    ),
    st.builds(Enter, values=st.lists(values, min_size=1, max_size=2), replaces=st.lists(targets, max_size=2)),
    st.builds(Strike, targets=st.lists(targets, min_size=1, max_size=2)),
    st.builds(SetPhase, phase=st.sampled_from(PHASES)),
    st.builds(Silence, seen=st.just(99), rule=st.sampled_from([rule.code for rule in shipped_protocols().adult.rules])),
    st.builds(End, ended=st.booleans()),
)


def log_of(steps):
    log, time = Log(), 0
    for gap, step in steps:
        time += gap
        if isinstance(step, tuple):
            facts, advance = step
            log.hear(time, *facts, phase=PHASES[min(PHASES.index(log.phase) + (advance == 4), len(PHASES) - 1)])
        else:
            log.tap(time, step)
    return log


def logs(steps):
    return st.lists(st.tuples(st.integers(1, 150), steps), min_size=2, max_size=25).map(log_of)


@seeded
@given(logs(speech | entries), st.randoms())
def test_the_order_of_arrival_makes_no_difference(log, random):
    merged = Log()
    merged.events = [replace(event, seq=seq) for seq, event in enumerate(random.sample(log.events, len(log.events)), 1)]
    now = log.events[-1].time + 200
    assert merged.result(now) == log.result(now)
    assert json.dumps(merged.view(now)) == json.dumps(log.view(now))


@seeded
@given(logs(speech))
def test_later_speech_never_changes_an_earlier_result(log):
    half = Log()
    half.events = log.events[: len(log.events) // 2]
    now = half.events[-1].time
    whole = log.result(log.events[-1].time)
    for name, early in half.result(now).items():
        if name != "timed":
            assert early == [each for each in whole[name] if each.get("time", each.get("end")) <= now], name


@seeded
@given(logs(speech | entries))
def test_progress_is_ordered_frequent_and_in_range(log):
    progress = log.result(log.events[-1].time)["progress"]
    assert all(0 <= later["time"] - earlier["time"] <= 5 for earlier, later in pairwise(progress))
    assert all(0 <= each["completeness"] <= 1 and each["remaining_s"] >= 0 for each in progress)


@seeded
@given(logs(speech | entries), st.integers(0, 700))
def test_no_alert_comes_or_goes_while_a_view_is_fresh(log, later):
    view = log.view(log.events[-1].time + later)
    assert log.view(view["fresh_until"] - 0.001)["alerts"] == view["alerts"]
