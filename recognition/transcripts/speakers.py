"""Takes "Ann Lee:" off the front of a row, and leaves "BP:" there. A name must not be heard, and a label must."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from recognition.transcripts.rows import Row
from recognition.values import formulary
from recognition.values.vocabulary import Phrases, load

WORDS = load("speakers")
ROLES: Phrases[str] = Phrases({"role": WORDS["roles"]})
MEASURES: Phrases[str] = Phrases(load("measures")["names"])
LABELS: Phrases[str] = Phrases({"label": WORDS["labels"], "surname": WORDS["surnames"]})
# "Ann Lee: ", "Lee, Ann (ED): ", "[SPEAKER_01]: " and whisper.cpp's "(speaker 0) ".
PREFIX = re.compile(
    r"(?P<name>[^\s:?!](?:[^:?!\n]{0,70}[^\s:?!])?) ?:(?:\s+|$|(?=[^\W\d]))"
    r"|[\[(](?P<number>speaker[ _]?[\w?]{1,3})[\])]\s*",
    re.I,
)
# Zoom names a caller by their telephone number.
NUMBERED = re.compile(r"\W?(speaker|spk|participant)[ _]?\w{1,3}\W?|\+?\d[\d* ]{8,}", re.I)
LONGEST_NAME_WORDS = 8
# Captions name a speaker only where the turn changes.
LEAST_SHARE_NAMED = 0.3
# Where few rows are named, a word must have headed this many to be a name.
RECURS = 3


def without_names(rows: Iterable[Row]) -> Iterator[Row]:
    """A row is judged by itself and those above it, so that more of a file never changes the rows before."""
    seen, named = Counter[str](), 0
    for count, row in enumerate(rows, 1):
        match = None if row.speaker else PREFIX.match(row.text)
        name = _name(match) if match else ""
        if is_name(name):
            seen[name], named = seen[name] + 1, named + 1
            if named >= LEAST_SHARE_NAMED * count or NUMBERED.fullmatch(name):
                seen[name] += RECURS
        # Among names, this is who stands at the head of the bed.
        is_role = name.lower() == "airway" and named >= LEAST_SHARE_NAMED * (count - 1) > 0
        yield _without(row, match) if match and (is_role or seen[name] >= RECURS) else row


def _name(match: re.Match[str]) -> str:
    return match["name"] or match["number"]


def is_name(name: str) -> bool:
    # Whatever follows in "Ann Lee (Airway)" is her role.
    name = re.split(r" [-(\u2013]", name)[0]
    words, spelt = re.findall(r"[^\W\d_]+", name.lower()), re.findall(r"[^\W_]+", name.lower())
    if not words or len(words) > LONGEST_NAME_WORDS:
        return bool(NUMBERED.fullmatch(name))
    if ROLES.at(words, len(words) - 1) or words[0] in ("dr", "mr", "mrs", "ms") or NUMBERED.fullmatch(name):
        return True
    if MEASURES.find(words) or MEASURES.find(spelt) or formulary.NAMES.find(words):
        return False
    # "Tom Head", but not "Head" or "Checking head".
    return all(label.tag == "surname" and label.start and name.istitle() for label in LABELS.find(words))


def _without(row: Row, match: re.Match[str]) -> Row:
    text = row.text[match.end() :]
    words = row.words[len(match[0].split()) :]
    return replace(row, text=text, speaker=_name(match).lower(), words=words if len(words) == len(text.split()) else ())
