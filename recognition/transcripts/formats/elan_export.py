"""ELAN's tab-delimited text, with no header: a tier, its participant, a start, an end, a duration and the words."""

import re
from collections import Counter

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.formats.elan import speech_tiers
from recognition.transcripts.rows import Row, Rows
from recognition.transcripts.times import Written, with_times

LINE = re.compile(
    r"(?P<tier>[^\t\n\d][^\t\n]*)\t(?:(?P<participant>[^\t\n\d][^\t\n]*|)\t)?"
    r"(?P<times>(?:\d[\d:.]*\t){2,12})(?P<text>[^\t\n]*)[^\n]*"
)
# ELAN can name the document above its annotations.
SOURCE = re.compile(r'"?#file:')


def is_export(opening: str) -> bool:
    return bool(LINE.match(next((line for line in opening.split("\n") if _is_annotation(line)), "")))


def _is_annotation(line: str) -> bool:
    return bool(line.strip()) and not SOURCE.match(line)


def read(text: str) -> Rows:
    lines = ((f"line {number}", line) for number, line in enumerate(text.split("\n"), 1) if _is_annotation(line))
    found = [(place, _cells(place, line)) for place, line in limits.limited(lines)]
    participants = {cells["tier"]: cells["participant"] for _, cells in found}
    speech = set(speech_tiers(participants))
    for name, tiers in Counter(participants[tier] for tier in speech).items():
        if name and tiers > 1:
            raise UnreadableFileError(f"{name[:60]!r} has several tiers: export only the speech, or use the .eaf file")
    return Rows(with_times([_written(place, cells) for place, cells in found if cells["tier"] in speech]))


def _cells(place: str, line: str) -> re.Match[str]:
    if not (cells := LINE.fullmatch(line)):
        raise UnreadableFileError(f"{place}: an annotation has a tier, a start, an end and a text")
    return cells


def _written(place: str, cells: re.Match[str]) -> Written:
    """Each time may be given in several forms, so the end is the next that has the form of the start."""
    start, *others = cells["times"].split()
    end = next((time for time in others if re.sub(r"\d", "", time) == re.sub(r"\d", "", start)), "")
    return Written(Row(place, cells["text"], speaker=cells["tier"]), start, end)
