"""An utterance as plain lower-case words: one spelling each, numbers in digits, no fillers and no stutters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cdss.protocol.facts import Utterance
from recognition.values.numbers import OPENERS, find_numbers
from recognition.values.vocabulary import Phrases, load

WORDS = load("speech")
SPELLINGS: Phrases[str] = Phrases(WORDS["spellings"])
FILLERS = frozenset(WORDS["fillers"].split())
UNFINISHED = frozenset(WORDS["unfinished"].split())
STOPS = frozenset(".?")
MARKS = STOPS | {","}
CLAUSE_ENDS = MARKS | frozenset(WORDS["conjunctions"].split())
SYMBOLS = {"%": "percent", "/": "over", "°": "degrees", "$": "dollars", "+": "plus", "!": ".", "?": "?", ".": "."}
SYMBOLS |= {"<": "below", ">": "above"}
SYMBOLS |= {"n't": "not", "'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
TOKEN = re.compile(
    r"""</?[a-z_]{1,24}/?> | \[[a-z_ ]{1,24}\]   # a transcriber's note
    | \b(?![oevmx])[a-z][0-9]{1,2}[a-z]?\b(?!\.[0-9])   # a code such as C4, but not O2 or E4
    | [0-9]{1,2},[0-9]{3}(?![0-9])
    | (?<![\w.])\.[0-9]+ | (?:[0-9]+(?:\.[0-9]+)?)(?:(?:s|st|nd|rd|th)\b)?
    | [^\W\d_]+?(?=n't\b) | n't\b | (?<=\w)'(?:s|re|m|ve|ll|d)\b | [^\W\d_]+
    | \.{2,} | (?<![0-9]): | :(?![0-9]) | --+ | \s-\s | [<>,.?!;%/°$+\u2026\u2014]""",
    re.VERBOSE,
)
APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'"))
LOW_CONFIDENCE = 0.5
# No clause or sentence is followed further than this many words, so that the work is linear in the text.
REACH = 12


class Token(NamedTuple):
    text: str
    confidence: float
    value: float | None = None


@dataclass(frozen=True)
class Speech:
    words: tuple[str, ...]
    numbers: dict[int, float]
    # How sure the recogniser was of each word. A transcript's words are certain.
    confidences: tuple[float, ...]
    is_from_sound: bool

    def is_faint(self, at: int) -> bool:
        return self.confidences[at] < LOW_CONFIDENCE

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def before(self, at: int, ends: frozenset[str] = CLAUSE_ENDS, reach: int = REACH) -> tuple[str, ...]:
        start = at
        while start > max(0, at - reach) and self.words[start - 1] not in ends:
            start -= 1
        return self.words[start:at]

    def after(self, at: int, ends: frozenset[str] = CLAUSE_ENDS, reach: int = REACH) -> tuple[str, ...]:
        end = at
        while end < min(len(self.words), at + reach) and self.words[end] not in ends:
            end += 1
        return self.words[at:end]

    def matches(self, expression: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
        """Each match in the words joined by spaces, with the positions of its first word and of the word after it."""
        text, start, counted = " ".join(self.words), 0, 0
        for match in expression.finditer(text):
            start, counted = start + text.count(" ", counted, match.start()), match.start()
            yield start, start + match[0].count(" ") + 1, match


def hear(utterance: Utterance) -> Speech:
    tokens = with_digits(fluent(respelled(split(utterance))))
    return Speech(
        words=tuple(token.text for token in tokens),
        numbers={at: token.value for at, token in enumerate(tokens) if token.value is not None},
        confidences=tuple(token.confidence for token in tokens),
        is_from_sound=bool(utterance.words),
    )


def split(utterance: Utterance) -> list[Token]:
    text = utterance.text.lower().translate(APOSTROPHES)
    confidences = confidence_by_character(text, utterance)
    return [Token(plain(match[0]), min(confidences[slice(*match.span())])) for match in TOKEN.finditer(text)]


def plain(token: str) -> str:
    if token in SYMBOLS:
        return SYMBOLS[token]
    if not token[-1].isalnum():
        return ","
    return "0" + token if token[0] == "." else token.replace(",", "")


def confidence_by_character(text: str, utterance: Utterance) -> list[float]:
    confidences = [1.0] * len(text)
    at = 0
    for word in utterance.words:
        spoken = word.text.strip().lower().translate(APOSTROPHES)
        if (found := text.find(spoken, at, at + len(spoken) + 40)) >= 0:
            at = found + len(spoken)
            confidences[found:at] = [word.confidence] * len(spoken)
    return confidences


def respelled(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for start, end, spelling in SPELLINGS.find([token.text for token in tokens]):
        # In "one o two" the "o two" is no oxygen.
        if spelling == "o2" and start and tokens[start - 1].text in ("one", "two", "1", "2"):
            continue
        result += tokens[done:start] + [Token(word, tokens[start].confidence) for word in spelling.split()]
        done = end
    return result + tokens[done:]


def fluent(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1].text if kept else "."
        if token.text in FILLERS or (token.text == "," and (last in MARKS or last in UNFINISHED)):
            continue
        kept.append(token)
        del kept[len(kept) - stutter([token.text for token in kept[-7:]]) :]
    return kept


def stutter(words: list[str]) -> int:
    """How many of the last words only repeat the ones before them. Repeated numbers may be meant: "one, one, one"."""
    last = words[-1]
    if last not in words[-5:-1] or last in MARKS or last[0].isdecimal() or (last in OPENERS and last != "a"):
        return 0
    for size in (1, 2, 3):
        for gap in ([], [","]):
            if words[-2 * size - len(gap) : -size] == words[-size:] + gap:
                return size + len(gap)
    return 0


def with_digits(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for start, end, value in find_numbers([token.text for token in tokens]):
        confidence = min(token.confidence for token in tokens[start:end])
        # A false start: "ninety ninety-four".
        if (
            result
            and done == start
            and not (
                start > 1 and tokens[start - 2].text == "over" and end < len(tokens) and tokens[end].text == "percent"
            )
            and result[-1].value in range(20, 100, 10)
            and result[-1].value == value - value % 10 != value
        ):
            result.pop()
        result += [*tokens[done:start], Token(f"{value:g}", confidence, value)]
        done = end
    return result + tokens[done:]
