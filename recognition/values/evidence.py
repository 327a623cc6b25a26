"""How strongly the model, the dialogue and its own words say that an unnamed number is each measure, in log odds."""

from math import exp, log

from cdss.protocol.facts import Measure
from recognition.values.framing import REPAIRS
from recognition.values.labels import CLOSERS, LINKS, NAMES, Mention
from recognition.values.measures import MONITORED, RANGES
from recognition.values.memory import Topic, Turn
from recognition.values.speech import STOPS, Speech
from recognition.values.vocabulary import load

WEIGHTS: dict[str, float] = load("weights")
ACTIVITY = {"gcs": "GCS", "temp": "EC", "age": "PR", "weight": "PR"}
INTRODUCTIONS = (("he", "is"), ("she", "is"), ("i", "am"), ("is", "only"), ("just", "turned"))
# An open question counts for this much less with each utterance since.
FADING = 0.85
# The model's chance counts as at least this, so that the dialogue can outweigh it.
LEAST_CHANCE = 0.004
IMPOSSIBLE = -100.0


def evidence_for(turn: Turn, mentions: list[Mention], topics: tuple[Topic, ...]) -> list[dict[Measure, float]]:
    named_at = {name: mention.start for mention in mentions if mention.named for name in mention.values}
    vital_signs = [
        m for m in mentions if not MONITORED.isdisjoint(m.values) and (m.named or stands_alone(turn.speech, m))
    ]
    shared = {"in_set": len(vital_signs) >= 3, "beside_named": not MONITORED.isdisjoint(named_at)}
    return [
        {
            # A measure that is named further on is not this number.
            name: IMPOSSIBLE
            if named_at.get(name, -1) > mention.start
            else weigh(features(turn, mention, name, topics, shared) | {"not_first": index > 0 and name == "age"})
            for name in ([] if mention.named else mention.values)
        }
        for index, mention in enumerate(mentions)
    ]


def weigh(found: dict[str, float]) -> float:
    return sum(WEIGHTS[feature] * amount for feature, amount in found.items())


def features(
    turn: Turn, mention: Mention, name: Measure, topics: tuple[Topic, ...], shared: dict[str, bool]
) -> dict[str, float]:
    speech, value, hints = turn.speech, mention.values[name], mention.hints
    alone, counting = stands_alone(speech, mention), counts(speech, mention)
    listed = alone and name in ("hr", "spo2", "rr")
    low, high = RANGES[name].usual
    return {
        f"is_{name}": 1,
        "model": odds(max(turn.chance(name), turn.chance("dbp") if name == "sbp" else 0)),
        # The model is surer that a vital sign was said than which.
        "model_any": odds(turn.chance_of_any() if name in MONITORED else turn.chance(name)),
        "on_topic": ACTIVITY.get(name, "BP") in turn.activities,
        "scoring": name == "gcs" and "GCS" in turn.activities,
        "hinted": name in hints and not mention.distant,
        "hinted_far": name in hints and mention.distant,
        "against_hint": bool(hints) and name not in hints,
        "alone": alone,
        "counts": counting,
        "setting": speech.word(mention.start - 1) == "on",
        "introduced": name == "age" and is_introduced(turn, mention),
        "unusual": not low <= value <= high,
        # "Rate of 34" is far more often breathing.
        "slow_pulse": name == "hr" and value < 50,
        # A thermometer gives tenths.
        "no_tenths": name == "temp" and mention.end == mention.start + 1 and not speech.numbers[mention.start] % 1,
        # Saturations crowd into a few numbers, so one of those says more than it does for a pulse.
        "crowded": name == "spo2" and value >= 92,
        **{feature: holds and listed for feature, holds in shared.items()},
        "moves_on": moves_on(turn, mention, name),
        **like_last(turn, name, value),
        **({} if counting else expected(turn, mention, name, topics)),
    }


def is_introduced(turn: Turn, mention: Mention) -> bool:
    """ "He's forty", or the "Terry, fifty-six" that opens a handover."""
    speech = turn.speech
    opens = turn.cues.handover > 0.5 and mention.start <= 4 and speech.word(mention.start - 1) == ","
    return not turn.state.charted("age") and (opens or speech.before(mention.start, reach=2) in INTRODUCTIONS)


def moves_on(turn: Turn, mention: Mention, name: Measure) -> bool:
    """ "It's dropped to eighty-six" is about the one measure that was last given."""
    measured = [past for past in turn.state.readings if past.is_measured and turn.now.within(past.at, 4, 120)]
    latest = {past.reading.name for past in measured if past.at == measured[-1].at} - {"dbp"}
    lead = turn.speech.before(mention.start, STOPS, 6)
    unnamed = "it" in lead and not NAMES.find(turn.speech.before(mention.start, STOPS))
    return latest == {name} and unnamed and "fresh" in REPAIRS.within((*lead, turn.speech.word(mention.end)))


def odds(chance: float) -> float:
    chance = min(max(chance, LEAST_CHANCE), 0.98)
    return log(chance / (1 - chance))


def like_last(turn: Turn, name: Measure, value: float) -> dict[str, float]:
    last, drift = turn.state.charted(name), RANGES[name].drift
    if not last or not drift:
        return {}
    likeness = exp(-abs(value - last.reading.value) / drift)
    return {"like_last": likeness, "unlike_last": 1 - likeness}


def expected(turn: Turn, mention: Mention, name: Measure, topics: tuple[Topic, ...]) -> dict[str, float]:
    newest = topics[-1] if topics else None
    other_asked = newest and newest.name == "other" and newest.asked and turn.now.within(newest.at, 2, 20)
    if "other" in mention.hints or (other_asked and not mention.hints):
        return {"other_asked": 1}
    for topic in reversed(topics):
        if topic.name == "sugar" and topic.asked and not mention.hints and turn.now.within(topic.at, 6, 60):
            return {"other_asked": 1}
        if topic.name == name or (topic.name, name) == ("sbp", "dbp"):
            since = turn.now.turn - topic.at.turn
            return {
                "asked" if topic.asked else "mentioned": FADING ** max(0, since - 1),
                "just_asked": topic.asked and since <= 1,
                "completes": topic.dangling and since == 1 and turn.pause_s < 3 and mention.start <= 2,
            }
    return {}


def stands_alone(speech: Speech, mention: Mention) -> bool:
    """Nothing in its clause but "it's", "about", "now" and the like."""
    lead = speech.before(mention.start, reach=4)
    plain_lead = all(word in LINKS or word[0].isdecimal() for word in lead) or bool(mention.hints)
    return plain_lead and not counts(speech, mention)


def counts(speech: Speech, mention: Mention) -> bool:
    """Followed by a noun, as in "five steps", or part of a time of day."""
    start, end = mention.start, mention.end
    if speech.word(end) == "in" and speech.word(end + 1) in ("the", "his", "her", "each"):
        return not mention.hints
    if any(
        speech.word(at - 1) in ("at", "around", "about")
        and speech.numbers.get(at, 99) <= 12
        and at + 1 in speech.numbers
        for at in (start - 1, start)
    ):
        return True
    closed = speech.word(end) in CLOSERS or end in speech.numbers or NAMES.at(speech.words, end)
    return not closed and end == start + 1
