"""From the numbers of an utterance to its readings, and to the earlier ones that it takes back."""

from dataclasses import replace
from itertools import zip_longest

from cdss.protocol.facts import Reading, Withdrawal
from recognition.values.choice import choose
from recognition.values.framing import (
    ASKING,
    LEADS,
    REPAIRS,
    REPORTING,
    SIGNS,
    TAILS,
    frames,
    is_clear_of_leads,
    is_limit,
)
from recognition.values.gcs import with_parts
from recognition.values.halves import closing_number, cut_systolic, rejoined
from recognition.values.hearing import is_heard_again, may_be_misheard
from recognition.values.injury_time import minutes_since_injury
from recognition.values.labels import NAMES, Mention, Names
from recognition.values.memory import PastReading, ReaderState, Turn, bounded
from recognition.values.mentions import find_mentions
from recognition.values.repeats import corrected
from recognition.values.retractions import retracted
from recognition.values.speech import STOPS
from recognition.values.topics import open_topics, still_open
from recognition.values.trust import judged


def read_readings(turn: Turn) -> tuple[ReaderState, list[Reading], list[Withdrawal]]:
    names, signs = Names(turn.speech), SIGNS.within(turn.speech.words)
    mentions = stated_mentions(turn, names)
    choices = choose(turn, mentions, open_topics(turn, names, mentions[0].start)) if mentions else []
    readings: list[Reading] = []
    unclear = list(turn.state.unclear)
    withdrawals = [] if mentions else retracted(turn)
    for choice in sorted(choices, key=lambda choice: choice.mention.start):
        if is_heard_again(turn, choice):
            readings.append(Reading(name=choice.name, value=choice.value))
            unclear = [past for past in unclear if past.reading.name != choice.name]
        elif reading := judged(turn, choice, signs):
            if reading.sure and may_be_misheard(turn, choice):
                unclear += [PastReading(reading, turn.now)] if reading.origin == "team" else []
                reading = reading.model_copy(update={"sure": False})
            readings.append(reading)
            withdrawals += corrected(turn, choice, reading)
    if (upper := cut_systolic(turn)) is not None:
        readings, withdrawals = rejoined(turn, upper, readings)
    readings += minutes_since_injury(turn)
    aside = turn.cues.intention == "Q" and not choices and LEADS.within(turn.speech.words) & {"past", "crew", "wish"}
    state = replace(
        turn.state,
        topics=still_open(turn, names, {choice.name for choice in choices}),
        readings=remembered(turn, readings, withdrawals),
        asked_aside=turn.now if aside or leaves_frame_open(turn) else None,
        unclear=bounded(*unclear),
        last_number=closing_number(turn.speech),
    )
    return state, readings, withdrawals


def leaves_frame_open(turn: Turn) -> bool:
    """ "What if the pulse was", cut off before its number."""
    words = turn.speech.words
    ends_open = words[-1:] == (",",) or words[-1:] in (("is",), ("was",), ("to",))
    return ends_open and not turn.speech.numbers and bool(LEADS.within(words) & {"past", "crew", "wish", "condition"})


def stated_mentions(turn: Turn, names: Names) -> list[Mention]:
    age = turn.state.latest("age")
    mentions = with_parts(turn, find_mentions(turn.speech, names, age.reading.value if age else None))
    stated = [mention for mention in mentions if mention.values and is_stated(turn, mention)]
    return [m for m, following in zip_longest(stated, stated[1:]) if not is_false_start(turn, m, following)]


def is_stated(turn: Turn, mention: Mention) -> bool:
    speech = turn.speech
    opens_with_over = mention.start == 1 and speech.word(0) == "over" and "dbp" in mention.values
    if is_limit(speech, mention.start) and not opens_with_over:
        return False
    found = frames(speech, mention.start, mention.end) - {"crew", "over"} - excused_frames(turn, mention)
    # Where nothing marks the end of a clause, the model knows better how far an "if" or a "should" reaches.
    if max(map(turn.chance, mention.values)) > 0.7 and is_clear_of_leads(speech, mention.start):
        found -= {"wish", "condition", "past", "disbelief"} - TAILS.within(speech.after(mention.end, reach=5))
    if found != {"question"}:
        return not found
    # People guess a weight as a question, and a recogniser hears one in a rising voice.
    if "weight" in mention.values and turn.chance("weight") > 0.8:
        return True
    lead = speech.before(mention.start)
    # With no punctuation a question and its answer run together: "how old are you eighty six".
    answered = "?" not in speech.words[mention.end :] and not {"how", "what", "yeah", "yes"}.isdisjoint(lead)
    asking = turn.cues.intention in ("Q", "CL") or ASKING.find(lead)
    reporting = answered or REPORTING.find(speech.before(mention.start, STOPS, 6)) or not asking
    return bool(reporting) and max(map(turn.chance, mention.values)) > 0.6


def excused_frames(turn: Turn, mention: Mention) -> set[str]:
    """Last week's weight is still the weight, and "he might be eighty" is an estimate."""
    expected = any(turn.chance(name) > 0.5 for name in ("age", "weight") if name in mention.values)
    estimate = {"wish", "condition"} if expected else set()
    if mention.named:
        return (
            estimate | {"past", "month"}
            if "weight" in mention.values
            else estimate
            if "age" in mention.values
            else set()
        )
    return estimate | {"past"} if expected else set()


def is_false_start(turn: Turn, mention: Mention, following: Mention | None) -> bool:
    """The first number of "ninety-four, no, ninety-eight over sixty" or "seventy-four, seventy-four on forty"."""
    if mention.named or not following or not following.named or following.start - mention.end > 8:
        return False
    (name,) = following.values
    gap = turn.speech.words[mention.end : following.start]
    echoed = mention.values.get(name) == following.values[name] and not NAMES.find(gap)
    return name in mention.values and not mention.hints and bool(echoed or REPAIRS.within(gap) & {"repair", "denial"})


def remembered(turn: Turn, readings: list[Reading], withdrawals: list[Withdrawal]) -> tuple[PastReading, ...]:
    replaced = {(r.name, r.origin, sure) for r in readings for sure in (r.sure, False)}
    withdrawn = {(w.name, turn.now.turn - w.turns_back) for w in withdrawals}
    kept = [
        past
        for past in turn.state.readings
        if (past.reading.name, past.reading.origin, past.reading.sure) not in replaced
        and (past.reading.name, past.at.turn) not in withdrawn
    ]
    return bounded(*kept, *(PastReading(reading, turn.now) for reading in readings))
