"""What CSV and xlsx share: a header row that names the columns, and rows of cells below it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.rows import LABEL_COLUMNS, Row, Rows, at
from recognition.transcripts.times import Written, is_time, read_stamp, with_times

HEADER_WITHIN_ROWS = 30
MOST_COLUMNS = 100
# The first spelling that a header has counts. They are compared without capitals, spaces, marks or units.
SPELLINGS = {
    "start": "start starttime begin begintime onset from tmin in timein timestamp time timecode clock clocktime "
    "timeofday datetime elapsed elapsedtime offset seconds t beginn anfang startzeit zeit début debut temps heure",
    "end": "end endtime stop stoptime finish offset to tmax out timeout ende endzeit fin",
    "duration": "duration length dauer durée",
    "text": "text utterance transcript transcription speech sentence dialogue dialog words said spoken quote caption "
    "subtitle content message annotation texte transkript",
    "speaker": "speaker role who name participant",
    "activity": "activity activities",
    "values": "values value",
} | {name: name for name in ("stage", "intention", "phase", "done", "behavior")}
UNIT = re.compile(
    r"(?: in)? (?:(?P<ms>ms|msec|millis|milliseconds)|(?P<min>mins?|minutes)"
    r"|s|secs?|seconds|ss msec|(?:hh? )?mm? ss(?: ms| mmm)?)$"
)
NO_HEADER = "no header row names the columns start and text"
# An export puts this apostrophe before what a spreadsheet would run as a formula.
GUARD = re.compile(r"""(?:^|(?<=;))'(?=[\s"']{0,99}[=+\-@\uff1d\uff0b\uff0d\uff20])""")

Cells = tuple[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    # How many rows there are up to and including it.
    rows: int
    titles: Sequence[str]
    columns: dict[str, int]

    @property
    def rank(self) -> tuple[bool, int]:
        return "start" in self.columns, len(self.columns)

    def unit_s(self, column: str) -> float:
        unit = UNIT.search(_spaced(self.titles[self.columns[column]])) if column in self.columns else None
        return 0.001 if unit and unit["ms"] else 60 if unit and unit["min"] else 1


def find_header(top: Iterable[Sequence[str]]) -> Header | None:
    """The row that names the most, since a title above it may be the one word "Transcript"."""
    headers = []
    for number, titles in zip(range(1, HEADER_WITHIN_ROWS + 1), top, strict=False):
        names = [_name(title) for title in titles[:MOST_COLUMNS]]
        columns: dict[str, int] = {}
        for column, spellings in SPELLINGS.items():
            found = (names.index(each) for each in spellings.split() if each in names)
            if (index := next((index for index in found if index not in columns.values()), None)) is not None:
                columns[column] = index
        if "text" in columns or ("start" in columns and ("phase" in columns or "behavior" in columns)):
            headers.append(Header(number, titles, columns))
    return max(headers, key=lambda header: header.rank, default=None)


def _spaced(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title[:80].lower()))


def _name(title: str) -> str:
    return UNIT.sub("", _spaced(title)).replace(" ", "")


def read_table(header: Header, below: Iterable[Cells]) -> Rows:
    """`below` gives the place and the cells of each row under the header."""
    _check_titles(header)
    table = limits.limited((place, cells) for place, cells in below if any(map(str.strip, cells)))
    if "start" not in header.columns:
        _check_no_times(header, table)
    written = list(_written(header, table))
    rows = with_times([each for each, _ in written], header.unit_s("start"))
    return Rows([_lasting(row, length, header) for row, (_, length) in zip(rows, written, strict=True)])


def _check_titles(header: Header) -> None:
    if header.columns.keys().isdisjoint({"text", "phase"}):
        raise UnreadableFileError("this is a table of observed behaviours, as BORIS writes, and not a transcript")
    titles = [_spaced(title) for title in header.titles[:MOST_COLUMNS]]
    for column in ("start", "text"):
        if column in header.columns and titles.count(titles[header.columns[column]]) > 1:
            raise UnreadableFileError(f"row {header.rows}: two columns are named as the {column}: rename one")
    if {"start", "end"} <= header.columns.keys() and header.unit_s("start") != header.unit_s("end") != 1:
        raise UnreadableFileError(f"row {header.rows}: the start and the end are in different units")


def _check_no_times(header: Header, table: Sequence[Cells]) -> None:
    """Times under a title that is not known must not pass for a text without any."""
    top = [cells for _, cells in table[:HEADER_WITHIN_ROWS]]
    for index in range(min(len(header.titles), MOST_COLUMNS)):
        cells = [row[index].strip() for row in top if index < len(row)]
        counts = all(cell.isdecimal() and int(cell[:9]) <= len(table) for cell in cells)
        if index != header.columns["text"] and not counts and 2 * sum(map(is_time, cells)) > len(top):
            raise UnreadableFileError(
                f"row {header.rows}: column {index + 1} seems to hold times: name it start, or else remove it"
            )


def _written(header: Header, table: Sequence[Cells]) -> Iterator[tuple[Written, str]]:
    """Each row that has words or a phase, and its duration."""
    for place, cells in table:
        named = {name: cells[index].strip() if index < len(cells) else "" for name, index in header.columns.items()}
        key = "start" if "start" in named else "text"
        is_header_again = named[key] == header.titles[header.columns[key]].strip()
        text, start = GUARD.sub("", named.get("text", "")), named.get("start", "")
        if not is_header_again and (text or (named.get("phase") and start)):
            labels = {name: named[name] for name in ("speaker", *LABEL_COLUMNS) if name in named}
            yield Written(Row(place, text, labels=labels), start, named.get("end", "")), named.get("duration", "")


def _lasting(row: Row, duration: str, header: Header) -> Row:
    if row.start is None or row.end is not None or not duration:
        return row
    with at(row.place):
        return replace(
            row,
            end=round(row.start + read_stamp(duration.replace(",", "."), "duration", header.unit_s("duration"))[0], 6),
        )
