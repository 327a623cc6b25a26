from dataclasses import replace

import pytest

from cdss.protocol.corrections import Boundaries, Relabel
from cdss.protocol.entries import Enter, Mark, Strike
from cdss.protocol.events import Heard, Monitored
from cdss.protocol.facts import Activity, Reading
from cdss.teaching.scoring import judge
from cdss.teaching.truth import Truth
from recognition.training.corpus import ANY, make_cases
from tests.logs import Log, claim


def review(log, time, correction):
    log.tap(time, correction)
    log.events[-1] = replace(log.events[-1], afterwards=True)
    return log


def done(item):
    return Mark(item=item, state="done")


def taught(log, item):
    """For each line: + it shows the item done, - it does not, ? nothing is taught."""
    rows = Truth(log.chart).rows_to_teach()
    return "".join("+" if item in row.done else "-" if item in row.denied else "?" for row in rows)


def scored(log, kind, name, machine=None):
    counts = judge(Truth(log.chart), [event for event in (machine or log).events if isinstance(event.body, Heard)])
    return tuple(counts.total(kind, field, name) for field in ("given", "right", "labelled", "found"))


def lines(*facts):
    log = Log()
    for number, fact in enumerate(facts, 1):
        log.hear(100 * number, *[fact] * bool(fact))
    return log


def test_a_tick_that_stands_teaches_its_line_but_no_later_one_which_nobody_checked():
    assert taught(lines(None, "pupils", None, "pupils"), "pupils") == "-+??"


@pytest.mark.parametrize("time", [199.5, 200, 201])
def test_a_bedside_tap_teaches_nothing_and_is_not_the_machines_success(time):
    log = lines(None, None, None).mark(time, "pupils")
    assert taught(log, "pupils") == "???"
    assert scored(log, "tick", "pupils") == (0, 0, 1, 0)


def test_a_confirmed_offer_is_a_miss_and_an_unanswered_one_is_not_denied():
    log = lines(None, claim("pupils", "heard"), None)
    assert taught(log, "pupils") == "-?-"
    assert scored(log.mark(203, "pupils"), "tick", "pupils") == (0, 0, 1, 0)


def test_a_reviewer_teaches_a_line_only_by_marking_that_line():
    assert taught(review(lines(None, None, None), 200, done("pupils")), "pupils") == "-+?"
    assert taught(review(lines(None, None, None), 199.5, done("pupils")), "pupils") == "-??"


def test_a_mark_at_the_end_of_two_lines_teaches_neither():
    assert taught(review(lines(None, None).hear(200), 200, done("pupils")), "pupils") == "-??"


@pytest.mark.parametrize(
    "take_back",
    [
        lambda log: log.mark(205, "pelvis", "open"),
        lambda log: log.tap(205, Strike(targets=["u2/item:pelvis"])),
        lambda log: review(log, 0, Mark(item="pelvis", state="open")),
    ],
)
def test_a_tick_that_was_taken_back_is_false_and_denied(take_back):
    log = take_back(lines(None, "pelvis", None))
    assert taught(log, "pelvis") == "---"
    assert scored(log, "tick", "pelvis") == (1, 0, 0, 0)


def test_a_tick_that_came_too_soon_is_false_whoever_put_it_right():
    moved = review(lines("pelvis", None, None), 200, done("pelvis"))
    assert (taught(moved, "pelvis"), scored(moved, "tick", "pelvis")) == ("-+?", (1, 0, 1, 0))
    redone = lines("pelvis", None).mark(103, "pelvis", "open").mark(130, "pelvis")
    assert (taught(redone, "pelvis"), scored(redone, "tick", "pelvis")) == ("??", (1, 0, 1, 0))


def test_striking_the_first_of_two_ticks_denies_that_line():
    assert taught(review(lines("pelvis", "pelvis"), 0, Strike(targets=["u1/item:pelvis"])), "pelvis") == "-+"


def test_a_late_tick_does_not_vouch_for_itself():
    assert scored(review(lines(None, None, "pupils"), 100, done("pupils")), "tick", "pupils") == (1, 1, 1, 0)


def test_a_candidate_that_hears_what_was_tapped_soon_after_is_right():
    tapped = lines(None, None).mark(220, "pupils")
    assert scored(tapped, "tick", "pupils", machine=lines(None, "pupils")) == (1, 1, 1, 1)
    assert scored(tapped, "tick", "pupils", machine=lines("pupils", None)) == (1, 0, 1, 0)


def test_an_item_set_aside_teaches_nothing():
    assert taught(lines(None, "oxygen").mark(210, "oxygen", "not_applicable", "On air"), "oxygen") == "??"


def test_a_corrected_value_is_an_error_and_a_monitors_is_left_out():
    log = Log().hear(100, hr=110).hear(200, sbp=90).tap(300, Monitored(readings=[Reading(name="spo2", value=97)]))
    review(log, 100, Enter(values=[Reading(name="hr", value=120)], replaces=["u1/hr"]))
    assert [scored(log, "value", name) for name in ("hr", "sbp", "spo2")] == [(1, 0, 1, 0), (1, 1, 1, 1), (0, 0, 0, 0)]
    assert scored(log, "tick", "spo2") == (0, 0, 0, 0)
    corrected, untouched = Truth(log.chart).rows_to_teach()
    assert (corrected.numbers, "values" in corrected.unsure, "values" in untouched.unsure) == (
        [("hr", 120)],
        False,
        True,
    )


def test_labels_and_phases_count_only_once_a_reviewer_has_worked_on_them():
    log = lines(None, None)
    [case] = make_cases({"case": Truth(log.chart).rows_to_teach()})
    assert all(not row.labels and {("activity", ANY), ("done", ANY)} <= row.unknown for row in case.rows)
    assert scored(log, "activity", None) == scored(log, "phase", None) == (0, 0, 0, 0)
    review(log, 200, Relabel(number=2, activities=[Activity(activity="AA", stage="after")], intention="RS"))
    review(log, 0, Boundaries(starts={"primary": 199}))
    rows = Truth(log.chart).rows_to_teach()
    assert [(row.activities[0].activity, row.phase) for row in rows] == [("NONE", "pre_arrival"), ("AA", "primary")]
    assert scored(log, "activity", None) == (2, 1, 2, 1)
