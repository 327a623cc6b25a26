"""A pressure that a pause cut in two: "ninety-eight", and then "over sixty"."""

from cdss.protocol.facts import Reading, Withdrawal
from recognition.values.labels import CLOSERS, has_other_unit
from recognition.values.measures import plausible
from recognition.values.memory import Turn
from recognition.values.speech import MARKS, Speech

PAUSE_S = 4


def closing_number(speech: Speech) -> float | None:
    at = len(speech.words) - 1 - (speech.word(len(speech.words) - 1) in MARKS)
    return (
        speech.numbers[at]
        if at in speech.numbers and not speech.is_faint(at) and speech.word(at - 1) != "over"
        else None
    )


def cut_systolic(turn: Turn) -> float | None:
    """The number that ended the last utterance, if this one shows it to be a systolic that was not read as one."""
    speech, upper, lower = turn.speech, turn.state.last_number, turn.speech.numbers.get(1)
    if speech.word(0) != "over" or upper is None or lower is None or turn.pause_s > PAUSE_S or speech.is_faint(1):
        return None
    known = turn.state.latest("sbp")
    was_read = known and known.reading.value == upper and (known.reading.sure or known.reading.origin == "crew")
    fits = plausible("sbp", upper) and plausible("dbp", lower) and upper - lower >= 15
    closed = speech.word(2) in CLOSERS and not has_other_unit(speech, 2)
    stated = turn.chance_of_any() > 0.1 and not turn.state.open_handover
    return upper if fits and closed and stated and not was_read else None


def rejoined(turn: Turn, upper: float, readings: list[Reading]) -> tuple[list[Reading], list[Withdrawal]]:
    """The readings with the whole pressure, and whatever its first half was mistaken for."""
    lower = turn.speech.numbers[1]
    mistaken = [p.reading for p in turn.state.readings if p.at.turn == turn.now.turn - 1 and p.reading.value == upper]
    others = [reading for reading in readings if reading.value != lower]
    pressure = [Reading(name="sbp", value=upper), Reading(name="dbp", value=lower)]
    return pressure + others, [Withdrawal(turns_back=1, name=reading.name) for reading in mistaken]
