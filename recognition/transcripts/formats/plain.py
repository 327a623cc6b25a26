"""Plain text: a line or a paragraph for each turn, with or without a time in front of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.formats.table import NO_HEADER
from recognition.transcripts.rows import UNSPOKEN, Row, Rows
from recognition.transcripts.speakers import NUMBERED, PREFIX, is_name
from recognition.transcripts.times import Written, with_times

CLOCK = r"\d{1,3}:(?:\d\d?:\d\d?(?::\d\d)?|\d\d)(?:[.,]\d{1,6})?(?: ?[AaPp][Mm]\b)?"
# Bare seconds are a time only in brackets, as in faster-whisper's "[5.00s -> 7.00s]".
TIME = rf"{CLOCK}|(?<=\[)\d+\.\d+s?|\d+\.\d+s?(?=\])"
SPAN = rf"[\[(]?(?P<start>{TIME})(?: *(?:-->|->|-|\u2013|,) *(?P<end>{TIME}))?[\])]?"
# How a sentence, a date or "the crash was at" ends, and a name does not.
NO_NAME = r"(?i:\b(?:at|since|by|until|is|was|it.s|about|around|time|20\d\d)|,|\w\w[.?!])"
NAME = rf"(?![^:]{{0,60}}{NO_NAME}:? [\[(]?\d+:)[^:]{{1,60}}"
STAMPED = [
    # "[01:02] words", and what Whisper prints: "[01:02.000 --> 01:04.000] words".
    re.compile(rf"{SPAN}(?:[-:\u2013,;|]? |$)(?:[-\u2013|] )?(?P<text>.*)"),
    # "Ann Lee (01:02): words" and "Ann Lee: 00:01:02 words".
    re.compile(rf"{NAME}:? (?=[\[(]|\d+:\d\d:\d\d){SPAN}:?(?: |$)(?P<text>.*)"),
    # "Ann Lee 1:02" above her words.
    re.compile(rf"{NAME} {SPAN}:?(?P<text>)"),
]
# Times among the words, which would be heard as numbers. f4 writes "#00:01:02-3#".
STRAY_TIME = re.compile(rf"\[(?:{CLOCK})\]|\((?:{CLOCK})\)|#[\d:-]{{8,12}}#|^(?:{CLOCK})$")
# What Otter and Teams add.
ADDED = re.compile(r"Transcribed by \S+|.{1,60} (?:started|stopped) transcription")
NAME_CELL = re.compile(rf"^({CLOCK})\t([^\t:]+):?\t")
HEADERLESS = re.compile(
    r'"?\d+(?:\.\d+)?"? ?[,;|] ?"?\d+(?:\.\d+)?"? ?[,;|]|"?\d+\.\d+"?[,;| ]'
    r'|.*?(?:\d:\d\d:\d\d|[,;|]"?\d+[.:]\d+"?[,;|])'
)
TIME_CELLS = re.compile(r"(?:^|\t)\d[\d:.,]*\t\d[\d:.,]*\t")
UNKNOWN_TIMES = f"the lines seem to hold times, but {NO_HEADER}"
BULLET = re.compile(r"(?:[-*\u2022\u2013]|>>+) ")
# A name alone, or YouTube's "1 minute, 2 seconds".
NAME_LINE = re.compile(
    r"[^\Wa-z][^\WA-Z\d]\S*(?: [^\sa-z]\S*){0,5}(?<![.?!,])|(?:\d+ (?:hour|minute|second)s?(?:, |$))+"
)


class Turn(NamedTuple):
    row: Row
    stamp: re.Match[str]
    lines: list[str]


def read(text: str) -> Rows:
    lines = UNSPOKEN.sub("", text).split("\n")
    found = ((number, " ".join(NAME_CELL.sub(r"\1 \2: ", line).split())) for number, line in enumerate(lines, 1))
    rows = limits.limited(Row(f"line {number}", line) for number, line in found if line)
    if 2 * sum(bool(TIME_CELLS.search(line)) for line in lines) > len(rows):
        raise UnreadableFileError(UNKNOWN_TIMES)
    counts = [sum(bool(pattern.fullmatch(row.text)) for row in rows) for pattern in STAMPED]
    # A turn may run over a few lines. Google Meet's one time in five minutes is that of no turn.
    if rows and 5 * max(counts) >= len(rows) and max(counts) >= min(2, len(rows)):
        turns = _turns(rows, STAMPED[counts.index(max(counts))])
        if sum(_is_named(line) for turn in turns for line in turn.lines[1:]) <= len(turns):
            return Rows(with_times([_written(turn) for turn in _without_name_lines(turns)]), are_captions=True)
    rows = [_untimed(row) for row in rows]
    if 5 * sum(bool(HEADERLESS.match(row.text)) for row in rows) > 2 * len(rows) > 2:
        raise UnreadableFileError(UNKNOWN_TIMES)
    return Rows(rows, are_captions=True)


def _turns(rows: Sequence[Row], pattern: re.Pattern[str]) -> list[Turn]:
    """What stands above the first time is a title, unless it reads as speech."""
    turns: list[Turn] = []
    for row in rows:
        if stamp := pattern.fullmatch(row.text):
            turns.append(Turn(row, stamp, [stamp["text"]] if stamp["text"] else []))
        elif turns:
            turns[-1].lines.extend([] if ADDED.fullmatch(row.text) else [row.text])
        elif row.text.endswith((".", "?", "!")):
            raise UnreadableFileError(
                f"{row.place}: these words stand above the first time: give them one, or remove them"
            )
    return turns


def _is_named(line: str) -> bool:
    prefix = PREFIX.match(line)
    return bool(prefix and is_name(prefix["name"] or prefix["number"]))


def _without_name_lines(turns: Sequence[Turn]) -> Sequence[Turn]:
    """Word and Teams put the name on a line of its own after each time, and other tools before it."""

    def are_names(among: Sequence[Turn], index: int) -> bool:
        lines = [turn.lines[index] for turn in among if turn.lines[1:]]
        return 2 * sum(bool(NAME_LINE.fullmatch(line) or NUMBERED.fullmatch(line)) for line in lines) > len(among)

    if are_names(turns, 0):
        return [turn._replace(lines=turn.lines[1:] or turn.lines) for turn in turns]
    if are_names(turns[:-1], -1):
        return [*(turn._replace(lines=turn.lines[:-1] or turn.lines) for turn in turns[:-1]), turns[-1]]
    return turns


def _written(turn: Turn) -> Written:
    said = replace(turn.row, text=STRAY_TIME.sub("", " ".join(turn.lines)), opens_turn=not turn.stamp["end"])
    return Written(said, turn.stamp["start"], turn.stamp["end"] or "")


def _untimed(row: Row) -> Row:
    text = STRAY_TIME.sub("", row.text)
    bullet = BULLET.match(text)
    return replace(row, text=text[bullet.end() :] if bullet else text, opens_turn=bool(bullet))
