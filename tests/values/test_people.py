import pytest

from tests.values.dialogue import Line, each_line, last_line

HANDOVER = Line("this is Carla, 40 years old, thrown from a horse", "age", activity="PR", handover=0.95)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Otto's oxygen is ninety-one", "spo2=91?"),
        ("Mr. Alvarez's pressure is 84 over 50", "sbp=84? dbp=50?"),
        ("my guy over here's got a pulse of 90", "hr=90?"),
        ("the overdose in four is satting 82", "spo2=82?"),
        ("Frank's oxygen is 96 and your pulse is 88", "spo2=96? hr=88"),
        ("the brother's on his way. Pulse 88", "hr=88"),
        ("the patient's pulse is 88", "hr=88"),
        ("your dad's fine, his pulse is 88", "hr=88"),
        ("belly's soft pulse 88", "hr=88"),
    ],
)
def test_only_this_patients_numbers_are_charted(text, expected):
    assert last_line(Line(text, "hr spo2 sbp dbp")) == expected


def test_the_patients_own_name_owns_a_reading():
    reading = Line("Carla's pulse is 88", "hr", after_s=30)
    assert last_line(HANDOVER, reading) == "hr=88"
    assert last_line(Line("what's your name", intention="Q"), "Carla", reading) == "hr=88"
    assert last_line(Line("what's your name", intention="Q"), "Victor", reading) == "hr=88?"


def test_a_mother_is_the_patient_unless_the_patient_is_a_child():
    reading = Line("mum's pulse is 88", "hr")
    assert last_line("she's 30 years old", reading) == "hr=88"
    assert last_line("she's 3 years old", reading) == "hr=88?"


def test_the_answer_to_a_question_about_another_patient_is_not_charted():
    question = Line("how's the driver doing?", intention="Q")
    assert last_line(question, Line("pressure's 85 over 50", "sbp dbp")) == "sbp=85? dbp=50?"


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("trauma two has a pressure of 70 over 40", "her heart rate's 140", "hr=140?"),
        ("trauma two has a pressure of 70 over 40", "our lady, her heart rate's 140", "hr=140"),
        ("trauma two needs a nurse", "her heart rate's 140", "hr=140"),
    ],
)
def test_another_patients_figures_run_on_with_a_pronoun(before, text, expected):
    assert last_line(before, Line(text, "hr")) == expected


def test_a_relatives_age_and_weight_are_not_the_patients():
    brother = Line("her brother is nine years old and weighs 30 kilos", "age weight")
    assert last_line(brother) == last_line("she's six years old, 20 kilos", brother) == "age=9? weight=30?"
    assert last_line(Line("my son is nine years old and weighs 30 kilos", "age weight")) == "age=9 weight=30"


def test_a_handover_runs_on_where_the_model_loses_it():
    rest = [Line("belly's tender"), Line("pressure 86 over 50", "sbp dbp"), Line("heart rate 128", "hr")]
    assert each_line(HANDOVER, *rest)[2:] == ["sbp=86? dbp=50?", "hr=128?"]


@pytest.mark.parametrize(
    "between",
    [
        [Line("okay, primary survey", intention="DIR")],
        [Line("where does it hurt you", intention="Q")],
        [Line("airway's clear", after_s=8)],
        [Line("Carla? Carla?", activity="GCS")],
        [Line("and so on")] * 5,
    ],
)
def test_a_handover_ends(between):
    assert last_line(HANDOVER, *between, Line("heart rate 128", "hr")) == "hr=128"


@pytest.mark.parametrize(
    ("done", "age", "expected"),
    [("history", 61, "rr=18"), ("history", 30, "rr=18(crew)"), ("roles", 61, "rr=18(crew)")],
)
def test_a_crews_own_radio_report_adds_only_what_is_new(done, age, expected):
    before = Line("he's 61 years old, pulse 98", "age hr", done=done)
    text = f"this is medic 3, inbound with a {age}-year-old, pulse 98, resps 18"
    assert last_line(before, Line(text, "", activity="SUM", handover=0.9, after_s=200)) == expected


def test_a_bystanders_story_in_mid_examination_opens_no_handover():
    assert last_line(Line("airway's clear", done="airway"), HANDOVER, Line("heart rate 128", "hr")) == "hr=128"
