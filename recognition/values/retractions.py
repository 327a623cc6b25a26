"""Words that take back what was just said and give nothing in its place: "scratch that", "the probe's off"."""

from cdss.protocol.facts import Withdrawal
from recognition.values.framing import WORDS, frames, is_negated
from recognition.values.labels import CLOSERS, NAMES
from recognition.values.memory import PastReading, Turn
from recognition.values.speech import Speech
from recognition.values.vocabulary import Phrases

RETRACTIONS = Phrases[str](WORDS["retractions"])
ANY = "any"
# "Cancel that scan" and "what is it that's wrong with him" take back no number.
ENDINGS = (CLOSERS - {"with"}) | {"1", "one", "reading", "number"}


def taken_back(speech: Speech) -> set[str]:
    """The measures that the words name or imply, and `ANY` for a plain "that"."""
    meant: set[str] = set()
    for start, end, measures in RETRACTIONS.find(speech.words):
        if is_negated(speech, start) or frames(speech, start, end) & {"question", "condition"}:
            continue
        name = NAMES.at(speech.words, end + (speech.word(end) == "last"))
        if measures != ANY:
            meant.update(measures.split())
        elif name and name.tag.settles:
            meant.update(name.tag.measures)
        elif speech.word(end) in ENDINGS:
            meant.add(ANY)
    return meant | {"dbp"} if "sbp" in meant else meant


def retracted(turn: Turn) -> list[Withdrawal]:
    candidates = _candidates(turn, taken_back(turn.speech))
    last = max((past.at.turn for past in candidates), default=0)
    return [Withdrawal(turns_back=turn.now.turn - last, name=p.reading.name) for p in candidates if p.at.turn == last]


def _candidates(turn: Turn, meant: set[str]) -> list[PastReading]:
    state = turn.state
    if meant != {ANY}:
        # A probe that falls off later says nothing against the reading that it gave.
        turns, seconds = (6, 45) if ANY in RETRACTIONS.within(turn.speech.words) else (2, 15)
        return [
            past for past in state.readings if past.reading.name in meant and turn.now.within(past.at, turns, seconds)
        ]
    # Once a drug has been spoken of, "that" is the drug.
    since = max((past.at.turn for past in (*state.orders, *state.given)), default=0)
    return [past for past in state.readings if past.at.turn >= since and turn.now.within(past.at, 2, 15)]
