import pytest

from cdss.protocol.facts import Word
from tests.values.dialogue import Line, last_line


def heard(marked, **fields):
    """A word is heard with a confidence of 0.99 unless it is written as word@confidence."""
    parts = [(word.partition("@")[0], float(word.partition("@")[2] or 0.99)) for word in marked.split()]
    words = tuple(Word(text=text, start=0, end=1, confidence=confidence) for text, confidence in parts)
    return Line(" ".join(word.text for word in words), words=words, **{"after_s": 60} | fields)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["sats 96@0.55"], "spo2=96"),
        (["sats 86@0.55"], "spo2=86?"),
        (["sats 86@0.7"], "spo2=86"),
        (["sats 99", "sats 79@0.8"], "spo2=79?"),
        (["sats 99", "sats 79@0.95"], "spo2=79"),
        (["pulse 80", "pulse 141@0.7"], "hr=141?"),
        (["pulse 80", "pulse 82@0.35"], "hr=82"),
        (["she weighs 68 pounds@0.2"], "weight=30.8?"),
    ],
)
def test_the_more_a_number_surprises_the_clearer_it_must_be(lines, expected):
    assert last_line(*map(heard, lines)) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["pulse up@0.1 28"], "hr=28?"),
        (["pulse 130", "pulse 28"], "hr=28?"),
        (["pulse 114", "pulse 160"], "hr=160?"),
        (["pulse 62", "pulse is@0.1 58"], "hr=58"),
    ],
)
def test_a_clear_number_may_have_lost_a_syllable(lines, expected):
    assert last_line(*map(heard, lines)) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["pulse 28"], "hr=28"),
        (["pulse 130", "pulse is dropping, 28"], "hr=28"),
        (["pulse 130", "pulse 28", "pulse 26"], "hr=26"),
        (["pressure 70 over 40", "sats 86@0.55"], "spo2=86"),
        (["sats 86@0.55", "sats 84@0.55"], "spo2=84"),
    ],
)
def test_a_true_emergency_is_charted(lines, expected):
    assert last_line(*map(heard, lines)) == expected


def test_a_transcript_is_not_doubted():
    assert last_line("pulse 130", Line("pulse 28", after_s=60)) == "hr=28"


def test_a_read_back_settles_an_unclear_number_but_not_another_patients():
    read_back = heard("sats 86", expects="", intention="ACK", after_s=3)
    assert last_line(heard("sats 86@0.4"), read_back) == "spo2=86"
    assert last_line(heard("Otto's sats 86@0.4", expects="spo2"), read_back) == ""
