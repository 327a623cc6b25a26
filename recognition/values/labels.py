"""The words round a number that say what it measures: a name before it, or a unit after it."""

from dataclasses import dataclass

from cdss.protocol.facts import Measure
from recognition.values.measures import YEARS, plausible
from recognition.values.speech import MARKS, REACH, Speech
from recognition.values.vocabulary import Phrases, Span, load

WORDS = load("measures")
LINKS = frozenset(WORDS["links"].split())
CLOSERS = frozenset(WORDS["closers"].split()) | MARKS | {""}
SUBJECTS = frozenset({"he", "she", "you", "they", "and", "but", "so"})


@dataclass(frozen=True)
class Label:
    measures: tuple[str, ...]
    # A name settles the measure. A hint only makes it likelier.
    settles: bool


def phrases(names: str, hints: str) -> Phrases[Label]:
    tables = ((hints, False), (names, True))
    return Phrases(
        {Label(tuple(key.split()), settles): text for table, settles in tables for key, text in WORDS[table].items()}
    )


NAMES, UNITS = phrases("names", "hints"), phrases("units", "unit_hints")
# Glucose, litres, minutes: whatever is none of ours.
OTHER = Label(("other",), settles=True)


@dataclass(frozen=True)
class Mention:
    """A number with its unit."""

    start: int
    end: int
    # The value that it would have as each measure that it can be.
    values: dict[Measure, float]
    # Its words say which measure it is.
    named: bool = False
    hints: frozenset[str] = frozenset()
    # Other words lie between it and its hint.
    distant: bool = False


def named(start: int, end: int, name: Measure, value: float | None) -> list[Mention]:
    return [Mention(start, end, {name: value}, named=True)] if value is not None and plausible(name, value) else []


def nothing(start: int, end: int) -> list[Mention]:
    """Words that are accounted for and hold no reading."""
    return [Mention(start, end, {})]


def has_other_unit(speech: Speech, end: int) -> bool:
    unit = UNITS.at(speech.words, end)
    return (unit is not None and unit.tag == OTHER) or speech.word(end) in YEARS


def number_follows(speech: Speech, end: int) -> bool:
    for at in range(end, end + 5):
        if at in speech.numbers:
            return True
        if speech.word(at) not in LINKS or speech.word(at) in (",", "and"):
            break
    return False


def unit_after(speech: Speech, end: int) -> Span[Label] | None:
    """A unit, or a name that follows its number: "ninety-four on the sat", "twenty for the resps"."""
    at = end + (speech.word(end) == "percent")
    if speech.words[at : at + 3] in ((",", "that", "is"), (",", "which", "is")):
        at += 2
    if speech.word(at) in ("on", "for", "is"):
        at += 1 + (speech.word(at + 1) in ("the", "a", "his", "her", "your"))
    unit, name = UNITS.at(speech.words, end), NAMES.at(speech.words, at)
    if not name or (unit and (unit.end > name.end or unit.tag == OTHER)):
        return unit
    opens_clause = at == end and speech.word(name.end) in ("is", "are") and not (unit and unit.end == name.end)
    looks_back = speech.words[end : end + 2] == ("on", "the") and name.tag.settles
    if opens_clause or (number_follows(speech, name.end) and not looks_back):
        # In "one oh eight respirations twenty" the name belongs to the next number.
        return None if unit and at == end and unit.end == name.end else unit
    can_follow = (name.tag.settles or at > end) and name.tag != OTHER
    return name if can_follow and not (unit and unit.end == name.end) else unit


class Names:
    """The names of measures in one utterance, and which of them have found their number."""

    def __init__(self, speech: Speech) -> None:
        self.speech = speech
        self.ending = {name.end: name for name in NAMES.find(speech.words) if speech.word(name.start - 1) != "no"}
        self.answered: set[int] = set()

    def before(self, at: int) -> tuple[Span[Label] | None, bool]:
        """The name that the number here may belong to, and whether nothing but linking words lies between."""
        if self.speech.word(at - 1) == "to" and self.speech.word(at - 3) == "from":
            at -= 3
        name, linked = self.nearest(at)
        if name and not name.tag.settles and name.end > at - 4:
            # "Count" in "respirations, I count twelve" adds nothing to the name before it.
            outer, joined = self.nearest(name.start)
            if outer and joined and outer.tag.settles and outer.tag.measures[0] in name.tag.measures:
                return outer, linked
        return name, linked

    def nearest(self, at: int) -> tuple[Span[Label] | None, bool]:
        words = self.speech.words
        for end in range(at, max(0, at - REACH), -1):
            if (name := self.ending.get(end)) and end not in self.answered:
                gap = words[end:at]
                # "No pulse, he's eighty-eight" has moved on from the pulse.
                moved_on = name.tag == OTHER or (("," in gap or "and" in gap) and "it" not in gap)
                return name, LINKS.issuperset(gap) and not (moved_on and not SUBJECTS.isdisjoint(gap))
            # The litres in "sats on four litres are ninety-six" part no name from its number.
            if end - 1 in self.speech.numbers and words[end] != "liters":
                break
        return None, False

    def answer_all(self, measure: Measure, at: int) -> None:
        near = (self.ending[end] for end in range(at - REACH, at + 1) if end in self.ending)
        self.answered.update(name.end for name in near if measure in name.tag.measures)
