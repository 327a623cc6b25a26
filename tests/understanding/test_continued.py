import pytest
import torch

from cdss.protocol.facts import Activity, Utterance
from recognition.interpreter import Interpreter
from recognition.training import continued
from recognition.training.corpus import load_cases, make_cases
from recognition.training.labelled import UNSURE, LabelledRow
from recognition.training.lessons import targets_of
from recognition.training.provenance import recorded_cases
from recognition.training.recipe import UntrainableError
from recognition.understanding.heads import Heads
from recognition.understanding.model import SHIPPED

SUGAR = [Activity(activity="GLU", stage="after")]


def said(*texts):
    return [Utterance(start=4 * n, end=4 * n + 2, text=text) for n, text in enumerate(texts)]


def sugar_cases(count):
    order, finding, unlabelled = said("Check his sugar.", "Sugar is normal.", "Thanks.")
    rows = [
        LabelledRow(order),
        LabelledRow(finding, "", SUGAR, done=["glucose"]),
        LabelledRow(unlabelled, unsure=[UNSURE]),
    ]
    return make_cases({f"case-{number}": rows for number in range(count)})


def test_a_new_item_is_learnt_but_only_offered_and_the_old_ones_still_tick(tmp_path, monkeypatch):
    monkeypatch.setattr(continued, "RUNS_PER_STEP", 1)
    monkeypatch.setattr(continued, "FEWEST_STEPS", 20)
    cases = sugar_cases(5)
    taught = continued.continue_training(SHIPPED, cases, tmp_path)
    assert {("done", "glucose"), ("activity", "GLU")} <= set(taught.new_labels)
    assert (taught.offered_only, len(taught.set_aside)) == (["glucose"], 1)
    assert taught.tick >= continued.load_model(SHIPPED).thresholds.tick
    assert recorded_cases(taught.path, taught.version) > set(cases[0].fingerprints)

    interpreter = Interpreter.load(taught.path)
    talk = said("Belly is soft.", "Are the pupils equal?", "Check his sugar.", "Sugar is normal.")
    claims = [
        {(claim.item, claim.state) for claim in each.items if claim.state in ("done", "heard")}
        for each in interpreter.step(interpreter.start(), talk)[1]
    ]
    assert claims == [{("abdomen", "done")}, set(), set(), {("glucose", "heard")}]


def test_a_cancelled_run_writes_no_model(tmp_path):
    def cancel(done, steps):
        raise InterruptedError(f"{done} of {steps}")

    with pytest.raises(InterruptedError, match=f"1 of {continued.FEWEST_STEPS}"):
        continued.continue_training(SHIPPED, sugar_cases(1), tmp_path, on_progress=cancel)
    assert not list(tmp_path.iterdir())


def test_what_would_teach_nothing_or_overwrite_its_start_is_refused(tmp_path):
    with pytest.raises(UntrainableError, match="nothing to learn"):
        continued.continue_training(SHIPPED, make_cases({"a": [LabelledRow(*said("Hello."))]}), tmp_path)
    with pytest.raises(UntrainableError, match="write to another folder"):
        continued.continue_training(tmp_path / SHIPPED.name, sugar_cases(1), tmp_path)


@pytest.mark.parametrize(
    ("done", "truths"),
    [("", [0, 0, 0]), ("?", [None] * 3), ("airway;?;-pupils", [1, 0, None]), ("pelvis?;airway", [1, 0, None])],
)
def test_a_row_may_be_labelled_in_part(tmp_path, done, truths):
    (tmp_path / "a.csv").write_text(f"start,text,activity,stage,intention,phase,done,values\n0,Fine.,,,,,{done},?\n")
    heads = Heads(
        {"done": ["airway", "pupils", "pelvis"], "states": ["hr"]}
        | dict.fromkeys(("activity", "stage", "activity_stage", "intention", "phase", "about", "handover"), ("any",))
    )
    [targets], [known] = targets_of(load_cases([tmp_path])[0].rows, heads)
    assert [int(target) if is_known else None for target, is_known in zip(targets[:3], known, strict=False)] == truths
    assert not torch.any(known[3:])
