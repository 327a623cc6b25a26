"""The measures that were asked for or announced, so that a bare number several turns later finds its own."""

from dataclasses import replace

from recognition.values.framing import REPAIRS, asks, frames
from recognition.values.labels import LINKS, WORDS, Label, Names
from recognition.values.memory import Topic, Turn
from recognition.values.vocabulary import Phrases, Span

TURNS, SECONDS = 12, 120
# A meter takes a while, so a blood sugar waits for its number as a vital sign does.
SUGAR: Phrases[str] = Phrases({"sugar": WORDS["sugar"]})
ANNOUNCING = frozenset(
    {"check", "checking", "take", "taking", "get", "getting", "grab", "count", "counting", "need", "put", "pop"}
)


def open_topics(turn: Turn, names: Names, first_number: int) -> tuple[Topic, ...]:
    """What this utterance's numbers may answer, oldest first."""
    own = [name for name in names.ending.values() if name.end <= first_number and name.end not in names.answered]
    # After "sorry" or "make that", a bare number is about what was just said.
    repairing = "repair" in REPAIRS.within(turn.speech.words)
    just_said = [past for past in turn.state.readings if repairing and turn.now.within(past.at, 2, 30)]
    return (*waiting(turn), *raised(turn, own), *(Topic(past.reading.name, turn.now) for past in just_said))


def still_open(turn: Turn, names: Names, answered: set[str]) -> tuple[Topic, ...]:
    earlier = [topic for topic in waiting(turn) if not is_settled(turn, topic, answered)]
    own = [name for name in names.ending.values() if name.tag.measures != ("other",) or name.end not in names.answered]
    newest: dict[str, Topic] = {}
    for topic in (*earlier, *raised(turn, own)):
        was = newest.pop(topic.name, None)
        newest[topic.name] = replace(topic, asked=topic.asked or bool(was and was.asked))
    return tuple(topic for topic in newest.values() if topic.name not in answered)


def is_settled(turn: Turn, topic: Topic, answered: set[str]) -> bool:
    """What is none of our measures is taken to be answered by any number, and a sugar by any that was left over."""
    return bool(turn.speech.numbers) and (topic.name == "other" or (topic.name == "sugar" and not answered))


def waiting(turn: Turn) -> list[Topic]:
    return [topic for topic in turn.state.topics if turn.now.within(topic.at, TURNS, SECONDS)]


def raised(turn: Turn, names: list[Span[Label]]) -> list[Topic]:
    return [
        Topic(measure, turn.now, is_asked(turn, name), is_dangling(turn, name))
        for name in names
        for measure in (*name.tag.measures, *SUGAR.within(turn.speech.words[name.start : name.end]))
    ]


def is_dangling(turn: Turn, name: Span[Label]) -> bool:
    rest = turn.speech.words[name.end :]
    bare = name.tag.settles and len(rest) <= 4 and LINKS.issuperset(set(rest) - {"."})
    return bare and turn.cues.intention != "DIR" and not frames(turn.speech, name.start, name.end)


def is_asked(turn: Turn, name: Span[Label]) -> bool:
    speech = turn.speech
    announced = not ANNOUNCING.isdisjoint(speech.before(name.start, reach=4))
    return announced or turn.cues.intention in ("Q", "CL") or asks(speech, name.start, name.end)
