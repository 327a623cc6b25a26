import pytest

from tests.values.dialogue import Line, last_line


def findings(*lines):
    return last_line(*lines, kind="finding")


@pytest.mark.parametrize(
    ("activity", "text", "expected"),
    [
        ("AA", "his airway is obstructed", "+airway_compromised"),
        ("AA", "she's not protecting her airway", "+airway_compromised"),
        ("AA", "no stridor, airway's clear", "-airway_compromised"),
        ("BA", "no breath sounds on the left", "+breath_sounds_reduced"),
        ("BA", "lung sounds are diminished on the right", "+breath_sounds_reduced"),
        ("BA", "breath sounds are equal", "-breath_sounds_reduced"),
        ("CC", "I can't feel a pulse", "+pulse_absent"),
        ("CPR", "I've got a pulse", "-pulse_absent"),
        ("BA", "no air entry on the left no carotid", "+breath_sounds_reduced +pulse_absent"),
        ("HEENT", "left pupil is blown", "+pupils_abnormal"),
        ("HEENT", "pupils are equal, but both fixed and dilated", "+pupils_abnormal"),
        ("HEENT", "pupils three and reactive", "-pupils_abnormal"),
        ("CC", "there's an arterial bleed in the thigh", "+bleeding_major"),
        ("CC", "bleeding's controlled", "-bleeding_major"),
        ("CC", "nothing's soaking through", "-bleeding_major"),
        ("CC", "the stump's dry", "-bleeding_major"),
        ("PE", "pelvis is not stable", "+pelvis_unstable"),
        ("PE", "no pelvic instability", "-pelvis_unstable"),
        ("ADJ", "FAST is positive", "+fast_positive"),
        ("ADJ", "I don't see any free fluid", "-fast_positive"),
        ("AM", "we've lost the end-tidal", "+etco2_lost"),
        ("AM", "end-tidal's back", "-etco2_lost"),
        ("CPR", "Time of death, 16:03.", "+death"),
    ],
)
def test_plain_words_give_the_finding(activity, text, expected):
    assert findings(Line(text, activity=activity)) == expected


@pytest.mark.parametrize(
    ("activity", "text"),
    [
        ("AA", "any stridor"),
        ("AA", "the stridor's gone"),
        ("AA", "airway is not compromised"),
        ("BA", "are the breath sounds equal?"),
        ("BA", "I hear both lungs, stomach's quiet"),
        ("CC", "if there's no pulse we start compressions"),
        ("BP", "no pulse ox yet"),
        ("BP", "her pulse has gone up"),
        ("BP", "no no pulse is one twenty"),
        ("PE", "pelvis doesn't shift"),
        ("CC", "no pedal pulse below the tourniquet"),
        ("CC", "the bleeding is not controlled yet, is it?"),
        ("MEDS", "activate the major haemorrhage protocol"),
        ("ADJ", "we're looking for free fluid"),
        ("PE", "next door has an unstable pelvis"),
        ("AM", "we have no CO2 detector"),
        ("CPR", "what was the time of death"),
    ],
)
def test_questions_conditions_and_other_senses_raise_nothing(activity, text):
    assert "+" not in findings(Line(text, activity=activity))


def test_loose_words_need_the_model():
    assert findings(Line("it's pumping", "finding=bleeding_major", activity="CC")) == "+bleeding_major"
    assert findings(Line("it's pumping", "", activity="MEDS")) == ""


def test_the_model_does_not_overrule_a_denial():
    assert "+" not in findings(Line("no free fluid", "finding=fast_positive", activity="ADJ"))


def test_a_procedure_resolves_its_finding():
    assert findings(Line("it's on and locked", activity="CC", done="tourniquet")) == "-bleeding_major"


def test_a_tourniquet_does_not_hide_an_arrest():
    tourniquet = Line("tourniquet's on", activity="CC", done="tourniquet")
    assert findings(tourniquet, Line("no radial", activity="CC")) == ""
    assert findings(tourniquet, Line("no pulse", activity="CC")) == "+pulse_absent"


def test_a_finding_in_a_handover_is_the_crews():
    assert findings(Line("he had a blown pupil", "", activity="PR", handover=0.9)) == "+pupils_abnormal(crew)"
