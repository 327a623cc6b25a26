import pytest

from cdss.accounts.roles import Role
from cdss.cases.actions.log import locked, revise
from cdss.cases.actions.speech import record_understanding
from cdss.privacy.erasure import erase
from cdss.protocol.corrections import Redact
from cdss.protocol.entries import Mark
from cdss.review.state import sign_off, withdraw_sign_off
from cdss.teaching import examples
from cdss.teaching.comparison import compare, own_items
from cdss.teaching.models import Example
from cdss.teaching.scoring import scores_of
from tests.logs import Log
from tests.people import client_as
from tests.teaching.site import VERSION, counts, rule, run, signed, stocked, stored, talk

pytestmark = pytest.mark.django_db


def accuracy():
    run("measure")
    return {each["version"]: each for each in client_as(Role.REVIEWER).get("/api/v1/accuracy/").json()}


def sides():
    return dict(Example.objects.values_list("pk", "apart"))


def test_accuracy_is_by_item_and_by_the_version_that_heard_the_case():
    signed(), signed(), signed(version="ba9876543210"), stored(talk()), signed(sample=True)
    versions = accuracy()
    assert {version: each["scores"]["cases"] for version, each in versions.items()} == {VERSION: 2, "ba9876543210": 1}
    items = versions[VERSION]["scores"]["by_item"]
    assert [(items[code]["given"], items[code]["right"]) for code in ("airway", "pelvis")] == [(2, 2), (2, 0)]
    assert (items["pupils"]["labelled"], items["pupils"]["found"]) == (2, 0)
    assert items["airway"]["precision"] == {"value": 1, "low": pytest.approx(0.158, abs=0.001), "high": 1}
    assert versions[VERSION]["too_few"] and versions[VERSION]["corrected_cases"] == 2


def test_what_a_later_model_made_of_the_case_is_not_credited_to_the_first():
    case = stored(talk())
    with locked(case.pk) as case:
        revise(case)
        record_understanding(
            case, [case.utterances.get(number=3)], [Log().hear(30, "pupils").events[0].body.understanding]
        )
    sign_off(case.pk, "Pat")
    pupils = accuracy()[VERSION]["scores"]["by_item"]["pupils"]
    assert (pupils["given"], pupils["labelled"]) == (0, 1)


def test_the_figures_follow_changes_withdrawals_and_erasures():
    changed, withdrawn, erased = stocked(3)
    rule(changed, 20, Mark(item="pelvis", state="done"))
    withdraw_sign_off(withdrawn.pk)
    assert accuracy()[VERSION]["scores"]["cases"] == 1
    erase(erased.pk)
    assert accuracy() == {}
    sign_off(changed.pk, "Pat")
    assert accuracy()[VERSION]["scores"]["by_item"]["pelvis"]["right"] == 1


def test_the_page_folds_no_case(django_assert_max_num_queries):
    stocked(12)
    client = client_as(Role.REVIEWER)
    with django_assert_max_num_queries(40) as queries:
        assert "12 cases" in client.get("/models/").text
    assert not any("cases_event" in query["sql"] or "cases_utterance" in query["sql"] for query in queries)


def test_half_are_kept_apart_at_first_then_a_fifth_and_none_changes_sides(monkeypatch):
    monkeypatch.setattr(examples, "ENOUGH_APART", 2)
    cases = stocked(4)
    first = sides()
    assert list(map(first.get, (case.pk for case in cases))) == [False, True, False, True]
    for case in reversed(cases):
        rule(case, 50, Mark(item="neck", state="done"))
        sign_off(case.pk, "Pat")
    stocked(11)
    assert first.items() <= sides().items() and sum(sides().values()) == 3


def test_the_same_words_uploaded_again_go_to_the_same_side():
    twins = [signed(talk("The same words.")) for _ in range(2)]
    run("measure")
    assert [sides()[case.pk] for case in twins] == [False, False]


def test_a_redacted_or_silent_case_is_not_used():
    early, late, silent = stored(talk()), signed(), stored(Log().mark(0, "airway"))
    rule(early, 49, Redact(end=50))
    sign_off(early.pk, "Pat"), sign_off(silent.pk, "Pat")
    run("measure")
    rule(late, 49, Redact(end=50))
    assert examples.stock() == {"to_learn": 0, "apart": 0, "unusable": 3, "unmeasured": 0, "lacking": 6}
    assert accuracy()[VERSION]["scores"]["cases"] == 2


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ([counts(9, 1)] * 10, "better"),
        ([counts(5, 5)] * 10, "worse"),
        ([counts(10, false=1)] * 10, "worse"),
        ([counts(10, false=1), *[counts(10)] * 9], "more_false_ticks"),
        ([counts(8, 2), *[counts(7, 3)] * 9], "unclear"),
    ],
)
def test_no_gain_hides_a_false_tick(after, verdict):
    comparison = compare([counts(7, 3)] * 10, after)
    assert (comparison["verdict"], comparison["thin"]) == (verdict, False)


def test_a_longer_error_is_worse_and_better_labels_alone_are_no_gain():
    longer, labelled = counts(7, 3), counts(7, 3)
    (before := counts(7, 3)).measure("error", "minutes", 3)
    longer.measure("error", "minutes", 5)
    before.compare("intention", ["Q"], ["RP"])
    labelled.compare("intention", ["Q"], ["Q"])
    assert [compare([before] * 3, [after] * 3)["verdict"] for after in (longer, labelled)] == ["worse", "unclear"]


def test_a_sites_item_is_learnt_only_if_the_model_ticks_it_in_cases_kept_apart():
    cases = [counts(1, earplugs=True, wristband=n == 0) for n in range(4)]
    assert own_items(scores_of(cases)) == (["earplugs"], ["wristband"])
