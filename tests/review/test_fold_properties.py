"""What must hold of any corrections to any log."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.protocol.corrections import Boundaries, Relabel, Undo
from cdss.protocol.entries import Enter, Mark, Strike
from cdss.protocol.events import Heard
from cdss.protocol.facts import Activity, Medication, Reading
from cdss.review.entries import entries_of
from tests.logs import Log, claim

seeded = settings(derandomize=True, max_examples=60, database=None, deadline=None)

times = st.integers(1, 200)
items = st.sampled_from(["airway", "pupils", "heart_rate", "txa", "intubation"])
readings = st.builds(Reading, name=st.sampled_from(["hr", "sbp", "spo2"]), value=st.sampled_from([60, 80, 99]))
doses = st.builds(Medication, name=st.just("txa"), amount=st.sampled_from([None, 1]), unit=st.just("g"))
values = readings | doses
heard = values | readings.map(lambda each: each.model_copy(update={"sure": False}))
heard |= st.builds(claim, items, st.sampled_from(["done", "heard", "requested"]))
marks = st.builds(Mark, item=items, state=st.sampled_from(["done", "open", "not_applicable"]), reason=st.just("x"))
additions = st.builds(Enter, values=st.tuples(values), replaces=st.just(()), fulfils=st.none())


@st.composite
def logs(draw):
    log = Log().hear(0, phase="primary")
    for time, fact in sorted(draw(st.lists(st.tuples(times, heard | marks | additions), max_size=10)), key=str):
        log.tap(time, fact) if isinstance(fact, Mark | Enter) else log.hear(time, fact)
    return log.hear(201)


def correct(log, time, correction):
    log.tap(time, correction)
    log.events[-1] = replace(log.events[-1], afterwards=True)
    return log.events[-1].seq


def draw_correction(data, log):
    options = [marks, additions, st.just(Boundaries(starts={"arrival": 3, "secondary": 50}))]
    options.append(st.just(Relabel(number=1, activities=(Activity(activity="CS", stage="during"),), intention="Q")))
    if ids := [entry["id"] for entry in entries_of(log.chart) if not entry["derived"]]:
        targets = st.tuples(st.sampled_from(ids))
        options += [st.builds(Strike, targets=targets)]
        options += [st.builds(Enter, values=st.tuples(values), replaces=targets, fulfils=st.none())]
    return correct(log, data.draw(times), data.draw(st.one_of(options)))


def corrected(data, most=4):
    log = data.draw(logs())
    for _ in range(data.draw(st.integers(0, most))):
        draw_correction(data, log)
    return log


def values_of(log):
    return {entry["id"]: entry for entry in entries_of(log.chart) if entry["value"]}


@seeded
@given(st.data())
def test_an_undone_correction_leaves_no_mark(data):
    log = corrected(data)
    before = log.result()
    correct(log, 0, Undo(seq=draw_correction(data, log)))
    assert log.result() == before


@seeded
@given(st.data(), times, marks)
def test_a_reviewers_last_mark_decides_an_item(data, time, mark):
    log = corrected(data)
    correct(log, time, mark)
    history = log.chart.items[mark.item]
    assert [tick.time for tick in history.ticks[:1]] == ([time] if mark.state == "done" else [])
    assert bool(history.set_aside) == (mark.state == "not_applicable")


@seeded
@given(st.data())
def test_striking_a_value_removes_it_and_brings_back_nothing_that_a_reviewer_replaced(data):
    log = corrected(data)
    if before := values_of(log):
        target = data.draw(st.sampled_from(sorted(before)))
        removed = log.chart.record.removed
        correct(log, 0, Strike(targets=(target,)))
        assert not values_of(log).keys() & {target, *removed}
        assert all(key in values_of(log) for key in before if key != target and before[key]["kind"] == "reading")


@seeded
@given(st.data())
def test_confirming_a_value_changes_only_who_vouches_for_it(data):
    log = corrected(data)
    said = lambda: sorted((entry["time"], entry["label"]) for entry in values_of(log).values())  # noqa: E731
    if unconfirmed := [entry for entry in values_of(log).values() if entry["source"] == "heard"]:
        entry, before = data.draw(st.sampled_from(unconfirmed)), said()
        seq = correct(log, entry["time"], Enter(values=(entry["value"],), replaces=(entry["id"],)))
        assert said() == before
        assert values_of(log)[f"c{seq}/{entry['value']['name']}"]["source"] == "person"


@seeded
@given(st.data())
def test_reading_the_words_again_keeps_every_number_and_mark_of_a_reviewer(data):
    log = corrected(data)
    ruled = {mark.fact.item for mark in log.chart.record.of(Mark) if mark.event.afterwards}

    def reviewers_work():
        chart = log.chart
        numbers = [(n.id, n.time, n.fact) for n in chart.record.of(Reading) if n.event.afterwards and n.by_person]
        return numbers, {code: chart.items[code].settled_at for code in ruled}

    before, removed = reviewers_work(), log.chart.record.removed
    for event in [event for event in log.events if isinstance(event.body, Heard)]:
        anew = Log().hear(event.time, *data.draw(st.lists(heard, max_size=2)), phase="primary").events[0].body
        body = anew.model_copy(update={"number": event.body.number})
        log.events.append(replace(event, seq=len(log.events) + 1, body=body, afterwards=True))
    assert reviewers_work() == before
    assert not removed & log.chart.record.facts.keys()
