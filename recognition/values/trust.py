"""Whether a number that was read is charted, offered, kept apart as the crew's, or left out."""

from cdss.protocol.facts import Reading
from recognition.values.choice import Choice
from recognition.values.evidence import is_introduced
from recognition.values.framing import PEOPLE, REPAIRS, frames, origin, tells_patient, wider_frames
from recognition.values.labels import CLOSERS, LINKS, NAMES, UNITS, Mention
from recognition.values.measures import LASTING, MONITORED, RANGES, YEARS
from recognition.values.memory import Turn
from recognition.values.people import is_of_another, is_of_relative, is_own_report, open_handover
from recognition.values.repeats import is_repeat
from recognition.values.speech import MARKS, STOPS, Speech

CALLED = frozenset({"call", "called", "dispatched", "toned", "paged", "respond", "responding", "here"})
PLAIN = LINKS | CLOSERS
SURE, OFFERED = 0.7, 0.4
# The model's chance that a reading needs to be charted, by what speaks against it. A quarter of it is offered.
NEVER_SURE, OUT_OF_THE_BLUE, ASIDE, FRAMED, IN_PASSING, RAMBLING = 1.1, 0.6, 0.5, 0.3, 0.15, 0.03


def judged(turn: Turn, choice: Choice, signs: set[str]) -> Reading | None:
    if choice.chance < OFFERED:
        return None
    sure = choice.chance >= SURE and not is_doubtful(turn.speech, choice.mention)
    return (lasting if choice.name in LASTING else measured)(turn, choice, signs, sure)


def measured(turn: Turn, choice: Choice, signs: set[str], sure: bool) -> Reading | None:
    speech, mention, chance = turn.speech, choice.mention, support(turn, choice)
    if is_repeat(turn, choice, chance):
        return None
    # Whoever examines the patient is the team, and may say a figure for the first time on the radio.
    if mention.named and not turn.state.latest(choice.name) and is_own_report(turn):
        return Reading(name=choice.name, value=choice.value, sure=sure)
    wider = wider_frames(speech, mention.start)
    told_by_crew = ("crew" in frames(speech, mention.start, mention.end) and chance < 0.9) or (
        "crew" in wider and chance < ASIDE
    )
    whose = "crew" if told_by_crew else origin(turn, signs, chance)
    needed = support_needed(turn, choice, signs, wider) if whose == "team" else 0
    if chance < needed / 4:
        return None
    return Reading(name=choice.name, value=choice.value, origin=whose, sure=sure and chance >= needed)


def support(turn: Turn, choice: Choice) -> float:
    """The model is surer that a vital sign was said than which, and the halves of a pressure go together."""
    names = ("sbp", "dbp") if choice.name in ("sbp", "dbp") else (choice.name,)
    return max(*map(turn.chance, names), turn.chance_of_any() / 2 if choice.name in MONITORED else 0)


def support_needed(turn: Turn, choice: Choice, signs: set[str], wider: set[str]) -> float:
    """Plain grammar needs none unless something speaks against it."""
    if signs & {"false_reading", "elsewhere"} or is_of_another(turn, choice.mention.start):
        return NEVER_SURE
    if open_handover(turn) and not tells_patient(turn.speech):
        return NEVER_SURE
    aside = turn.state.asked_aside
    if "aside" in signs or (aside and turn.now.within(aside, 1, 15)):
        return ASIDE
    # Until a first reading, nothing says that anybody is being examined at all.
    bare = not (choice.mention.named or choice.mention.hints or any(t.name == choice.name for t in turn.state.topics))
    if bare and not any(past.reading.sure for past in turn.state.readings) and len(turn.speech.numbers) == 1:
        return OUT_OF_THE_BLUE
    told = tells_patient(turn.speech)
    if wider or (turn.brief and (may_be_read_back(turn, choice) or (turn.cues.intention in ("Q", "DIR") and not told))):
        return FRAMED
    if turn.cues.intention in ("Q", "DIR") and not (told or choice.mention.named):
        return IN_PASSING
    # Cylinders, ventilators and sore chests have a pressure too.
    lone = choice.mention.end == choice.mention.start + 1
    if choice.name == "sbp" and lone and choice.value < RANGES["sbp"].usual[0]:
        return IN_PASSING
    if told:
        return 0
    # "Forty-five over twenty" is a dose and its minutes when the talk is of drugs.
    if turn.activities == {"MEDS"} and not NAMES.find(turn.speech.words):
        return FRAMED
    return IN_PASSING if turn.activities <= {"SUM", "PR", "NONE"} else 0 if is_plain(turn) else RAMBLING


def is_plain(turn: Turn) -> bool:
    """Brief, and only names, numbers, units and links. Any other word may frame it in a way that no list has."""
    words = turn.speech.words
    known = {at for span in (*NAMES.find(words), *UNITS.find(words)) for at in range(span.start, span.end)}
    known.update(turn.speech.numbers)
    return turn.brief and all(at in known or word in PLAIN for at, word in enumerate(words))


def may_be_read_back(turn: Turn, choice: Choice) -> bool:
    """The model takes many a short reading for a read-back. It can be one only of something lately said."""
    past = turn.state.latest(choice.name)
    lately = past is not None and turn.now.within(past.at, 6, 45)
    repairing = "repair" in REPAIRS.within(turn.speech.words)
    return turn.cues.intention in ("CL", "ACK") and not (choice.mention.named and (repairing or not lately))


def is_doubtful(speech: Speech, mention: Mention) -> bool:
    """The speaker was unsure: "eighteen, maybe twenty", "ninety or ninety-five"."""
    start, end = mention.start, mention.end
    # "Thirteen" and "thirty" sound alike, and "resps eight, nine" is as likely a guess as eighty-nine.
    if (mention.named and mention.values.get("dbp", 20) < 20) or (
        "rr" in mention.values and "," in speech.words[start:end]
    ):
        return True
    earlier = start - 2 - (speech.word(start - 2) == ",")
    second = speech.word(start - 1) in ("or", "maybe", "to") and earlier in speech.numbers
    first = speech.word(end) in ("or", "to") and end + 1 in speech.numbers
    return first or (second and speech.word(earlier - 1) != "from")


def lasting(turn: Turn, choice: Choice, signs: set[str], sure: bool) -> Reading | None:
    """An age or a weight, unless it is known already or is somebody else's."""
    past = turn.state.charted(choice.name)
    change = abs(past.reading.value - choice.value) / max(past.reading.value, choice.value, 0.01) if past else None
    if (change is not None and change <= 0.02) or "elsewhere" in signs:
        return None
    repaired = "repair" in REPAIRS.within(turn.speech.before(choice.mention.start, STOPS, 6))
    if turn.chance(choice.name) < lasting_support_needed(turn, choice, bool(past), repaired):
        return None
    # Doses and thresholds hang on these, so one that contradicts the known is for a person to settle.
    at = choice.mention.start
    at_odds = change is not None and ((change > 0.35 and not repaired) or is_of_another(turn, at))
    return Reading(
        name=choice.name, value=choice.value, sure=sure and not at_odds and not is_of_relative(turn.speech, at)
    )


def lasting_support_needed(turn: Turn, choice: Choice, known: bool, repaired: bool) -> float:
    speech, mention = turn.speech, choice.mention
    lead = speech.before(mention.start, MARKS, 4)
    relative = PEOPLE.within(lead) or PEOPLE.at(speech.words, mention.end)
    # "His twelve-year-old cousin" and "normal for a six-year-old" are never the patient, whatever the model expects.
    owned = relative and lead[-1:] in (("his",), ("her",), ("their",))
    # A crew is "called for a forty-year-old".
    compared = lead[-2:] in (("for", "a"), ("for", "an")) and CALLED.isdisjoint(speech.before(mention.start, STOPS))
    if choice.name == "age" and ((owned or compared) if mention.named else is_span(turn, mention)):
        return NEVER_SURE
    if relative or "lost" in lead or lead[-2:] in (("for", "a"), ("like", "a"), ("in", "a")):
        return ASIDE
    asked = any(topic.name == choice.name and turn.now.within(topic.at, 2, 20) for topic in turn.state.topics)
    if repaired or (asked and not known):
        return 0
    if known:
        return 0.4
    if mention.named:
        return 0.01
    return 0.04 if mention.end == mention.start + 1 and is_introduced(turn, mention) else 0.1


def is_span(turn: Turn, mention: Mention) -> bool:
    """ "Twenty years", in answer to "how long?" and not to "how old?"."""
    asked = {topic.name for topic in turn.state.topics if topic.asked and turn.now.within(topic.at, 2, 20)}
    return turn.speech.word(mention.end - 1) in YEARS and "other" in asked and "age" not in asked
