"""Takes "Ann Lee:" off the front of a row, and leaves "BP:" there. A name must not be heard, and a label must."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from recognition.transcripts.rows import Row
from recognition.values import formulary
from recognition.values.vocabulary import Phrases, load

WORDS = load("speakers")
ROLES: Phrases[str] = Phrases({"role": WORDS["roles"]})
LABELS: Phrases[str] = Phrases({"label": WORDS["labels"]} | load("measures")["names"])
# "Ann Lee: ", "Lee, Ann (ED): ", "[SPEAKER_01]: " and whisper.cpp's "(speaker 0) ".
PREFIX = re.compile(
    r"(?P<name>[^\s:?!](?:[^:?!\n]{0,70}[^\s:?!])?) ?:(?:\s+|$|(?=[^\W\d]))"
    r"|[\[(](?P<number>speaker[ _]?[\w?]{1,3})[\])]\s*",
    re.I,
)
NUMBERED = re.compile(r"\W?(speaker|spk|participant)[ _]?\w{1,3}\W?", re.I)
LONGEST_NAME_WORDS = 8
# Captions name a speaker only where the turn changes.
LEAST_SHARE_NAMED = 0.3
# A word that heads this many rows, of talk rather than of numbers, is somebody's name or role.
RECURS = 5


def without_names(rows: Sequence[Row]) -> list[Row]:
    matches = [PREFIX.match(row.text) if not row.speaker else None for row in rows]
    said: dict[str, list[str]] = defaultdict(list)
    for match in filter(None, matches):
        said[_name(match)].append(match.string[match.end() : match.end() + 1])
    names = {name for name in said if _is_name(name)}
    talkers = {name for name, openings in said.items() if _talks(openings)}
    if sum(len(said[name]) for name in names | talkers) >= LEAST_SHARE_NAMED * len(rows):
        # Among names, this is who stands at the head of the bed.
        names |= {*talkers, "airway"}
    else:
        names = {name for name in names if NUMBERED.fullmatch(name) or len(said[name]) >= RECURS}
    return [
        _without(row, match) if match and _name(match) in names else row
        for row, match in zip(rows, matches, strict=True)
    ]


def _name(match: re.Match[str]) -> str:
    return (match["name"] or match["number"]).lower()


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name)


def _talks(openings: Sequence[str]) -> bool:
    return len(openings) >= RECURS and 2 * sum(map(str.isdigit, openings)) < len(openings)


def _is_name(name: str) -> bool:
    words = _words(name)
    if not words or len(words) > LONGEST_NAME_WORDS:
        return False
    spelt = re.findall(r"[^\W_]+", name)
    is_label = LABELS.find(words) or LABELS.find(spelt) or formulary.NAMES.find(words)
    return bool(ROLES.at(words, len(words) - 1) or words[0] in ("dr", "mr", "mrs", "ms") or not is_label)


def _without(row: Row, match: re.Match[str]) -> Row:
    text = row.text[match.end() :]
    words = row.words[len(match[0].split()) :]
    return replace(row, text=text, speaker=_name(match), words=words if len(words) == len(text.split()) else ())
