"""Whether a number from sound may have been misheard. The more that hangs on it, the surer the recogniser must be."""

from cdss.protocol.facts import Measure
from recognition.values.choice import Choice
from recognition.values.framing import REPAIRS
from recognition.values.labels import NAMES
from recognition.values.measures import RANGES
from recognition.values.memory import Turn
from recognition.values.speech import LOW_CONFIDENCE, MARKS

# The confidence that a number needs if it would raise an alarm, if it is far from the last of its kind, and if both.
ALARMING, OUT_OF_LINE, BOTH = 0.65, 0.75, 0.9
# A number close to one that was heard before has two witnesses.
IN_LINE = 0.3
# How long an earlier reading bears on a new one.
RECENT_S = 900


def may_be_misheard(turn: Turn, choice: Choice) -> bool:
    speech, mention = turn.speech, choice.mention
    if not speech.is_from_sound:
        return False
    # "Sixty-eight palp" is heard as pounds, so that unit counts as much as its number.
    telling = [at for at in range(mention.start, mention.end) if at in speech.numbers or speech.words[at] == "pounds"]
    is_faint = min(speech.confidences[at] for at in telling) < confidence_needed(turn, choice)
    return is_faint or lost_its_hundred(turn, choice) or sounds_like_last(turn, choice)


def confidence_needed(turn: Turn, choice: Choice) -> float:
    drift, last = RANGES[choice.name].drift, last_value(turn, choice.name)
    change = abs(choice.value - last) / drift if drift and last is not None else None
    # A low number is no surprise in a patient who is known to be that ill.
    surprising = is_alarming(choice.name, choice.value) and not is_known_ill(turn)
    if change is not None and change > 1.5:
        return BOTH if surprising else OUT_OF_LINE
    if change is not None and change <= 0.25:
        return LOW_CONFIDENCE if surprising else IN_LINE
    return ALARMING if surprising else LOW_CONFIDENCE


def last_value(turn: Turn, name: Measure) -> float | None:
    past = turn.state.charted(name) or turn.state.latest(name)
    return past.reading.value if past and turn.now.time - past.at.time <= RECENT_S else None


def is_alarming(name: Measure, value: float) -> bool:
    return value < RANGES[name].alarming_below


def is_known_ill(turn: Turn) -> bool:
    """By any earlier figure, be it the crew's or only offered: a second bad number is not held back."""
    recent = (past.reading for past in turn.state.readings if turn.now.time - past.at.time <= RECENT_S)
    return any(is_alarming(reading.name, reading.value) for reading in recent)


def lost_its_hundred(turn: Turn, choice: Choice) -> bool:
    """ "Pulse one twenty-eight" comes out as "pulse up 28": the number is clear, and the word before it is not."""
    speech, before = turn.speech, choice.mention.start - 1
    if choice.name != "hr" or choice.value >= 90 or before < 0 or speech.word(before) in MARKS:
        return False
    is_name = any(name.end == before + 1 for name in NAMES.find(speech.words))
    last = last_value(turn, "hr")
    fits_as_heard = last is not None and abs(choice.value - last) < abs(choice.value + 100 - last)
    return speech.is_faint(before) and not is_name and not fits_as_heard


def sounds_like_last(turn: Turn, choice: Choice) -> bool:
    """A leap that nobody remarks on, to a number that sounds like one in line: 160 for 116, 28 for 128."""
    drift, last, offered = RANGES[choice.name].drift, last_value(turn, choice.name), turn.state.latest(choice.name)
    if not drift or last is None or abs(choice.value - last) <= 1.5 * drift:
        return False
    if "fresh" in REPAIRS.within(turn.speech.words) or (offered and abs(offered.reading.value - choice.value) <= drift):
        return False
    return any(abs(alike - last) <= drift / 2 for alike in sound_alikes(choice.name, choice.value))


def sound_alikes(name: Measure, value: float) -> list[float]:
    hundreds, rest = divmod(value, 100)
    alikes = [value + 100] if name == "hr" and not hundreds else []
    if rest in range(30, 100, 10):
        alikes.append(100 * hundreds + 10 + rest / 10)
    if rest in range(13, 20):
        alikes.append(100 * hundreds + 10 * (rest - 10))
    return alikes


def is_heard_again(turn: Turn, choice: Choice) -> bool:
    """A read-back of a number that was offered only because it was unclear."""
    return any(
        (past.reading.name, past.reading.value) == (choice.name, choice.value) and turn.now.within(past.at, 4, 30)
        for past in turn.state.unclear
    )
