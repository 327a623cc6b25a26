"""Plain text: a line or a paragraph for each turn, with or without a time in front of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.formats.table import NO_HEADER
from recognition.transcripts.rows import Row, Rows
from recognition.transcripts.times import Written, with_times

TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?: ?[AaPp][Mm]\b)?"
SPAN = rf"[\[(]?(?P<start>{TIME})(?: *(?:-->|->|-|\u2013|,) *(?P<end>{TIME}))?[\])]?"
STAMPED = [
    # "[01:02] words", and what Whisper prints: "[01:02.000 --> 01:04.000] words".
    re.compile(rf"{SPAN}(?:[-:\u2013,;|]? |$)(?:[-\u2013|] )?(?P<text>.*)"),
    # "Ann Lee (01:02): words"
    re.compile(rf"[^:]{{1,60}} (?=[\[(]){SPAN}:? (?P<text>.*)"),
    # "Ann Lee 1:02" above her words.
    re.compile(rf"[^:]{{1,60}} {SPAN}:?(?P<text>)"),
]
HEADERLESS = re.compile(r'"?\d+(?:\.\d+)?"? ?[,;|] ?"?\d+(?:\.\d+)?"? ?[,;|]|"?\d+\.\d+"?[,;| ]')
BULLET = re.compile(r"(?:[-*\u2022\u2013]|>>+) ")


def read(text: str) -> Rows:
    lines = ((number, " ".join(line.split())) for number, line in enumerate(text.split("\n"), 1))
    rows = limits.limited(Row(f"line {number}", line) for number, line in lines if line)
    counts = [sum(bool(pattern.fullmatch(row.text)) for row in rows) for pattern in STAMPED]
    # A turn may run over a few lines. A stray "at 10:15" is speech.
    if rows and 5 * max(counts) >= len(rows) and max(counts) >= min(2, len(rows)):
        pattern = STAMPED[counts.index(max(counts))]
        return Rows(with_times(list(_stamped(rows, pattern))), are_captions=True)
    if 5 * sum(bool(HEADERLESS.match(row.text)) for row in rows) > 2 * len(rows) > 2:
        raise UnreadableFileError(f"the lines seem to begin with times, but {NO_HEADER}")
    return Rows([_without_bullet(row) for row in rows], are_captions=True)


def _stamped(rows: Sequence[Row], pattern: re.Pattern[str]) -> Iterator[Written]:
    """What stands above the first time is a title."""
    turns: list[tuple[Row, re.Match[str], list[str]]] = []
    for row in rows:
        if match := pattern.fullmatch(row.text):
            turns.append((row, match, [match["text"]]))
        elif turns:
            turns[-1][2].append(row.text)
    for row, match, texts in turns:
        said = replace(row, text=" ".join(texts).strip(), opens_turn=not match["end"])
        yield Written(said, match["start"], match["end"] or "")


def _without_bullet(row: Row) -> Row:
    bullet = BULLET.match(row.text)
    return replace(row, text=row.text[bullet.end() :], opens_turn=True) if bullet else row
