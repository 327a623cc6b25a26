import math

import pytest

from recognition.adaptation.phrases import count, save
from recognition.speech.phrases import Phrases


@pytest.fixture(scope="module")
def phrases():
    return Phrases()


@pytest.mark.parametrize(
    ("said", "misheard"),
    [("Checking for a pulse.", "Checking for a pause."), ("Tourniquet's on.", "Turn a kit's on.")],
)
def test_the_teams_words_are_preferred_to_their_sound_alikes(phrases, said, misheard):
    assert phrases.log_chance(said) > phrases.log_chance(misheard) + 3


def test_no_number_is_preferred_to_another(phrases):
    readings = ["120 over 80", "61 over 33", "one twenty over eighty", "fourteen over ninety-nine"]
    assert len({phrases.log_chance(f"Pressure is {reading}.") for reading in readings}) == 1


def test_a_sites_own_word_is_not_held_against_a_sentence(phrases):
    assert Phrases(["Zorbatrex"]).log_chance("Give zorbatrex.") > phrases.log_chance("Give zorbatrex.") + 3


def test_the_counts_give_the_kneser_ney_chances(tmp_path):
    save(count(["airway clear", "airway clear", "airway open"]), path := tmp_path / "phrases.safetensors", "")
    # Five kinds of pair: "< airway", "airway clear", "airway open", "clear >" and "open >".
    lone, end = 0.2 / 5, 1.2 / 5
    airway = 2.2 / 3 + 0.8 / 3 * (0.2 + 0.8 * lone)
    clear = 1.2 / 3 + 1.6 / 3 * (0.2 / 2 + 0.8 * lone)
    stop = 1.2 / 2 + 0.8 / 2 * (0.2 + 0.8 * end)
    assert Phrases(path=path).log_chance("Airway clear.") == pytest.approx(math.log(airway * clear * stop), abs=0.01)
