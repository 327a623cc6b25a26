"""Decides which measure each unnamed number is.

Evidence adds up as log odds. A small beam tries the ways of sharing the measures out among the numbers, so that
"86, 174 over 88, 93, 18" is four vital signs and "ninety, ninety-five, ninety-eight" is one.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import exp

from cdss.protocol.facts import Measure
from recognition.values.evidence import WEIGHTS, counts, evidence_for
from recognition.values.framing import REPAIRS
from recognition.values.labels import LINKS, Mention
from recognition.values.measures import LASTING
from recognition.values.memory import Topic, Turn
from recognition.values.speech import MARKS, STOPS

BEAM = 8
HOPELESS = -5
# The order in which a monitor is usually read out.
ORDER = {"hr": 0, "spo2": 1, "rr": 2, "etco2": 3}


@dataclass(frozen=True)
class Choice:
    name: Measure
    value: float
    mention: Mention
    chance: float


@dataclass(frozen=True)
class Path:
    score: float
    # The mention that holds each measure so far. A later one replaces an earlier: a trend, or a slip put right.
    holders: dict[Measure, Mention]
    last: Measure | None


def choose(turn: Turn, mentions: list[Mention], topics: tuple[Topic, ...]) -> list[Choice]:
    paths = [Path(0.0, {}, None)]
    for mention, evidence in zip(mentions, evidence_for(turn, mentions, topics), strict=True):
        grown = [longer for path in paths for longer in extend(turn, path, mention, evidence)]
        paths = sorted(grown, key=lambda path: -path.score)[:BEAM]
    weights = [exp(path.score - paths[0].score) for path in paths]
    chances: defaultdict[tuple[Measure, float], float] = defaultdict(float)
    for path, weight in zip(paths, weights, strict=True):
        for name, mention in path.holders.items():
            chances[name, mention.values[name]] += weight / sum(weights)
    return [
        Choice(name, mention.values[name], mention, chances[name, mention.values[name]])
        for name, mention in paths[0].holders.items()
    ]


def extend(turn: Turn, path: Path, mention: Mention, evidence: dict[Measure, float]) -> list[Path]:
    if mention.named:
        (name,) = mention.values
        return [Path(path.score, path.holders | {name: mention}, name)]
    gap = gap_since_last(turn, path, mention)
    if path.last in evidence and path.last and gap and replaces(gap, path.last, path.holders[path.last], mention):
        return [Path(path.score, path.holders | {path.last: mention}, path.last)]
    paths = [Path(path.score, path.holders, None)]
    for name, own in evidence.items():
        gain = trend(turn, path, mention, name) if name in path.holders else opening(turn, path, mention, name, own)
        if gain is not None and gain > HOPELESS:
            paths.append(Path(path.score + gain, path.holders | {name: mention}, name))
    return paths


def replaces(gap: tuple[str, ...], name: Measure, earlier: Mention, mention: Mention) -> bool:
    """A repair, or a false start such as "sixty, sixty-seven". Among vital signs that may be two readings."""
    old, new = earlier.values[name], mention.values[name]
    false_start = name in LASTING and gap == (",",) and 20 <= old == new - new % 10
    return false_start or bool(REPAIRS.within(gap) & {"repair", "denial"})


def gap_since_last(turn: Turn, path: Path, mention: Mention) -> tuple[str, ...] | None:
    """The few words since the number before, if this one could be another go at that one's measure."""
    if not path.last or (mention.hints and path.last not in mention.hints):
        return None
    start = path.holders[path.last].end
    near = mention.start - start <= 8 and (mention.hints or not counts(turn.speech, mention))
    return turn.speech.words[start : mention.start] if near else None


def opening(turn: Turn, path: Path, mention: Mention, name: Measure, own: float) -> float | None:
    """The gain from reading the number as a measure that this utterance has not yet given."""
    if name == "dbp":
        return own + bonus if (bonus := below_systolic(turn, path, mention)) is not None else None
    out_of_order = any(ORDER.get(held, 0) > ORDER.get(name, 9) and not m.named for held, m in path.holders.items())
    return own + WEIGHTS["out_of_order"] * out_of_order


def below_systolic(turn: Turn, path: Path, mention: Mention) -> float | None:
    """A diastolic with no "over" follows its systolic at once, in this utterance or the last few."""
    value = mention.values["dbp"]
    if path.last == "sbp":
        upper = path.holders["sbp"]
        gap = turn.speech.words[upper.end : mention.start]
        if 15 <= upper.values["sbp"] - value <= 120 and len(gap) <= 1:
            expected = turn.chance("dbp") > 0.3 or any(t.name == "sbp" and t.asked for t in turn.state.topics)
            likely = expected and gap in ((",",), ("to",)) and 0.4 < value / upper.values["sbp"] < 0.8
            return WEIGHTS["paired_expected" if likely else "paired_loosely" if gap else "paired"]
    upper_said, lower_said = turn.state.charted("sbp"), turn.state.charted("dbp")
    if (
        not upper_said
        or path.holders
        or "repair" in REPAIRS.within(turn.speech.before(mention.start, STOPS))
        or not turn.now.within(upper_said.at, 4, 20)
    ):
        return None
    if (lower_said and lower_said.at == upper_said.at) or value > upper_said.reading.value - 10:
        return None
    return WEIGHTS["paired" if turn.speech.word(mention.start - 1) in ("over", "on") else "paired_later"]


def trend(turn: Turn, path: Path, mention: Mention, name: Measure) -> float | None:
    """The gain from reading the number as a newer value of the measure just given."""
    speech, earlier = turn.speech, path.holders[name]
    gap = gap_since_last(turn, path, mention) if path.last == name else None
    if gap is None or name in LASTING or name == "dbp" or not LINKS.issuperset(set(gap) - MARKS - {"or"}):
        return None
    new, old = mention.values[name], earlier.values[name]
    # "One twenty eighty", with no pause, is a pressure.
    halves = (not gap and old - new >= 20) or new - speech.numbers.get(mention.end, new) >= 20
    around = (*speech.before(earlier.start, STOPS, 4), *gap[1:], speech.word(mention.end))
    said = "fresh" in REPAIRS.within(around)
    # Saturations lie close together, so "ninety-nine and eighty-two" is two measures.
    if name == "spo2" and gap == ("and",) and abs(new - old) > 6:
        return None
    if halves or abs(new - old) > (0.4 if name == "hr" and (said or new < 80) else 0.2) * max(new, old):
        return None
    features = {
        "trend": True,
        "trend_said": said,
        "trend_after_name": earlier.named,
        "trend_after_and": gap[-1:] == ("and",),
    }
    return sum(WEIGHTS[feature] for feature, holds in features.items() if holds)
