"""The shipped model. Its scores are in docs/model.md; these tests hold it to the behaviour that must never break."""

import csv
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from cdss.protocol.facts import PHASES, Utterance, Word
from recognition.errors import ModelUnavailableError
from recognition.interpreter import Interpreter
from recognition.understanding.model import SHIPPED

CASE = Path(__file__).parents[2] / "corpus" / "dev" / "adult-stabbing.csv"
OPENING = ("Okay, he's on our bed, let's get started.", "Sir, can you tell me your name?", "It's Walter.")


@pytest.fixture(scope="module")
def interpreter():
    return Interpreter.load()


@pytest.fixture(scope="module")
def case():
    with CASE.open(encoding="utf-8") as file:
        return [Utterance(start=row["start"], end=row["end"], text=row["text"]) for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def understood(interpreter, case):
    return interpreter.step(interpreter.start(), case)[1]


def hear(interpreter, *texts, opening=OPENING):
    spoken = [Utterance(start=4 * n, end=4 * n + 3, text=text) for n, text in enumerate([*opening, *texts])]
    return interpreter.step(interpreter.start(), spoken)[1][len(opening) :]


def claimed(understandings, state="done"):
    return {claim.item for understanding in understandings for claim in understanding.items if claim.state == state}


@pytest.mark.parametrize(
    ("texts", "items"),
    [
        (["He's talking to me and the airway is clear."], {"airway"}),
        (["BELLY IS SOFT AND THE PELVIS IS STABLE"], {"abdomen", "pelvis"}),
        (["um so the pupils are uh they're 3 millimeters and they're they're reactive"], {"pupils"}),
        (["Breath sounds?", "Mind that cable.", "Equal on both sides."], {"breath_sounds"}),
        (["Are you allergic to anything?", "Just penicillin."], {"history"}),
    ],
)
def test_a_finding_ticks_its_item(interpreter, texts, items):
    assert claimed(hear(interpreter, *texts)) == items


@pytest.mark.parametrize(
    "texts",
    [
        ["Put a pelvic binder on him, please.", "Pelvic binder, okay."],
        ["Are the pupils equal and reactive?"],
        ["I'm going to listen to your lungs now."],
        ["We haven't looked at his back yet."],
        ["Is the IV in?", "Not yet."],
        ["If his pressure drops we'll hang blood."],
        ["On scene his lungs were clear, and we put in an eighteen en route."],
        ["The lady in bed four has a soft belly, she can go home."],
        ["Does your chest hurt?", "No, no pain in my chest."],
    ],
)
def test_orders_questions_plans_and_hearsay_tick_nothing(interpreter, texts):
    assert claimed(hear(interpreter, *texts)) == set()


def test_an_order_requests_its_item(interpreter):
    assert claimed(hear(interpreter, "Give him a gram of TXA, please."), "requested") == {"txa"}
    assert claimed(hear(interpreter, "Give him fifty of fentanyl, please."), "requested") == set()


def test_vital_signs_are_values_and_not_claims(interpreter):
    [understanding] = hear(interpreter, "Blood pressure is 118 over 76.")
    assert {(value.name, value.value) for value in understanding.values} == {("sbp", 118), ("dbp", 76)}
    assert understanding.items == ()


def test_a_recording_may_start_in_the_middle_of_an_examination(interpreter):
    understandings = hear(interpreter, "Lungs are clear on both sides.", "Strong radial pulse.", opening=())
    assert claimed(understandings) == {"breath_sounds", "pulses"}
    assert understandings[-1].outlook.phase == "primary"


def test_a_finding_at_the_end_of_a_long_utterance_is_read(interpreter):
    chatter = "So I told him the car park was full and he should try the one across the road. " * 24
    assert claimed(hear(interpreter, chatter + "Pupils are equal and reactive.")) == {"pupils"}


@pytest.mark.parametrize(("confidence", "state"), [(0.9, "done"), (0.03, "heard")])
def test_poorly_heard_words_are_offered_and_not_ticked(interpreter, confidence, state):
    words = tuple(Word(text=text, start=0, end=1, confidence=confidence) for text in ("Pelvis", "is", "stable."))
    utterance = Utterance(start=0, end=1, text="Pelvis is stable.", words=words)
    assert claimed(interpreter.step(interpreter.start(), [utterance])[1], state) == {"pelvis"}


@pytest.mark.parametrize("text", ["", " ", "...", "\x00\U0001f691", "瞳孔は正常です", "9" * 2000, "?" * 2000, "[SEP]"])
def test_odd_text_ticks_nothing_even_after_a_question(interpreter, text):
    assert claimed(hear(interpreter, "Airway?", text)) == set()


def test_live_equals_all_at_once_and_old_states_stay_usable(interpreter, case, understood):
    states, live = [interpreter.start()], []
    for utterance in case[:40]:
        state, understandings = interpreter.step(states[-1], [utterance])
        states.append(state)
        live += understandings
    assert live == understood[:40]
    assert interpreter.step(states[20], case[20:40])[1] == understood[20:40]


def test_threads_can_share_an_interpreter(interpreter, case, understood):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: interpreter.step(interpreter.start(), case[:20])[1], range(3)))
    assert results == [understood[:20]] * 3


def test_the_phases_are_passed_through_and_the_time_left_shrinks(understood):
    phases = [phase for phase, _ in groupby(understanding.outlook.phase for understanding in understood)]
    assert phases[-1] in PHASES[-2:]
    assert {"primary", "secondary", "post_secondary"} <= set(phases)
    assert understood[-5].outlook.remaining_s < understood[20].outlook.remaining_s / 2


def test_a_file_that_is_no_model_is_refused_by_name(tmp_path):
    (tmp_path / "broken.safetensors").write_text("not weights")
    with pytest.raises(ModelUnavailableError, match=r"broken\.safetensors is not a trained model"):
        Interpreter.load(tmp_path / "broken.safetensors")


def test_weights_that_would_tick_anything_are_refused(tmp_path):
    with safe_open(SHIPPED, "pt") as file:
        card = file.metadata()
    tensors = load_file(SHIPPED)
    save_file(tensors | {"by_turn.bias": tensors["by_turn.bias"] + 50}, tmp_path / "broken.safetensors", card)
    with pytest.raises(ModelUnavailableError, match="mere greeting"):
        Interpreter.load(tmp_path / "broken.safetensors")
