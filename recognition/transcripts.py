"""Reads a transcript's table. Only its times and its text reach recognition."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from statistics import median

from cdss.protocol.events import LONGEST_CASE_S, LONGEST_UTTERANCE_CHARACTERS, MOST_UTTERANCES
from cdss.protocol.facts import Utterance
from recognition.errors import UnreadableFileError
from recognition.files import Openable

SUFFIXES = (".csv", ".tsv", ".txt")
LARGEST_MB = 20
HEADER_WITHIN_LINES = 30
WORDS_A_SECOND = 2.8
SLOWEST_S_A_WORD = 60
COLUMNS = {
    "start": ("start", "starttime", "begin", "begintime", "time", "timestamp"),
    "end": ("end", "endtime", "stop", "stoptime"),
    "text": ("text", "utterance", "transcript", "speech"),
}
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d*)?(?:e[-+]?\d+)?|[.,]\d+) ?(?:s|secs?|seconds?)?", re.I | re.A)
# An export puts this apostrophe before what a spreadsheet would run as a formula.
GUARD = re.compile(r"""(?:^|(?<=;))'(?=[\s"']*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


@dataclass(frozen=True)
class _Header:
    lines: int
    delimiter: str
    width: int
    columns: dict[str, int]


@dataclass(frozen=True)
class TableRow:
    line: int
    utterance: Utterance
    # By their column's name, in lower case.
    cells: dict[str, str]


def make_utterance(start: float, end: float | None, text: str) -> Utterance:
    """The same checks and tidying for a file's row and a posted one. Raises ValueError with the cause."""
    text = " ".join(text.split())
    end = round(start + len(text.split()) / WORDS_A_SECOND, 1) if end is None else end
    if "\0" in text:
        raise ValueError("the text holds a null character")
    if len(text) > LONGEST_UTTERANCE_CHARACTERS:
        raise ValueError(f"the text is longer than the limit of {LONGEST_UTTERANCE_CHARACTERS:,} characters")
    if not (0 <= start <= LONGEST_CASE_S and 0 <= end <= LONGEST_CASE_S):
        raise ValueError(f"times are seconds from the start of the recording, from 0 to {LONGEST_CASE_S:,}")
    if end < start:
        raise ValueError(f"the end, {end:g} s, is before the start, {start:g} s")
    return Utterance(start=start, end=end, text=text)


def is_transcript(path: Openable, name: str) -> bool:
    """By its name, or else by its header, since an upload's name may say nothing."""
    if name.lower().endswith(SUFFIXES):
        return True
    return _find_header(_bytes(path, 8192).decode("utf-8-sig", "replace")) is not None


def read_transcript(path: Openable) -> list[Utterance]:
    return [row.utterance for row in read_table(path)]


def read_table(path: Openable) -> list[TableRow]:
    """The rows of speech, in the order of their starts."""
    text = _text(path)
    header = _find_header(text)
    if header is None:
        raise UnreadableFileError("no header row names the columns start and text")
    lines = islice(io.StringIO(text, newline=""), header.lines, None)
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=header.delimiter != "\t")
    table: list[TableRow] = []
    line, widths = header.lines + 1, []
    try:
        for row in rows:
            table += _table_row(line, row, header)
            widths.append(len(row))
            line = header.lines + rows.line_num + 1
            if len(table) > MOST_UTTERANCES:
                raise UnreadableFileError(f"the transcript has more than the limit of {MOST_UTTERANCES:,} rows")
    except csv.Error as error:
        raise UnreadableFileError(f"line {line}: a quotation mark is out of place, or the file is cut short") from error
    except ValueError as error:
        raise UnreadableFileError(f"line {line}: {error}") from error
    if not table:
        raise UnreadableFileError("the transcript has no rows of speech")
    if not text.endswith(("\n", "\r")) and widths[-1] < header.width == min(filter(None, widths[:-1]), default=0):
        raise UnreadableFileError(f"line {line - 1}: the file is cut short in the middle of this row")
    utterances = (row.utterance for row in table)
    if median((each.end - each.start) / len(each.text.split()) for each in utterances) > SLOWEST_S_A_WORD:
        raise UnreadableFileError("the times look like milliseconds: give them in seconds")
    return sorted(table, key=lambda row: row.utterance.start)


def _bytes(path: Openable, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise UnreadableFileError(f"the file cannot be read: {error.strerror}") from error


def _text(path: Openable) -> str:
    content = _bytes(path, LARGEST_MB * 2**20 + 1)
    if len(content) > LARGEST_MB * 2**20:
        raise UnreadableFileError(f"the transcript is larger than the limit of {LARGEST_MB} MB")
    if not content.strip():
        raise UnreadableFileError("the file is empty")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnreadableFileError('the file is not UTF-8 text: save it as "CSV UTF-8"') from error


def _find_header(text: str) -> _Header | None:
    for number, line in enumerate(io.StringIO(text[:65536], newline="").readlines()[:HEADER_WITHIN_LINES], 1):
        for delimiter in ",;\t|":
            # "Start time (s)" and "start_time" are one name.
            names = [re.sub(r"\((s|secs?|seconds)\)|[\W_]", "", cell.lower()) for cell in line.split(delimiter)]
            columns = {
                column: names.index(name)
                for column, spellings in COLUMNS.items()
                if (name := next((spelling for spelling in spellings if spelling in names), None))
            }
            if {"start", "text"} <= columns.keys():
                others = {name: index for index, name in enumerate(names) if name}
                return _Header(number, delimiter, len(names), others | columns)
    return None


def _table_row(line: int, row: list[str], header: _Header) -> list[TableRow]:
    if any(cell.strip() for cell in row[header.width :]):
        raise ValueError(
            f"the row has more cells than the header: put quotation marks round text with {header.delimiter!r}"
        )
    cells = {name: row[index].strip() if index < len(row) else "" for name, index in header.columns.items()}
    if len(row) <= header.columns["text"] and TIME.fullmatch(cells["start"]):
        raise ValueError("the row stops before its text, as if the file were cut short")
    if re.search(rf"[\r\n][\d:.]+{re.escape(header.delimiter)}[\d:.]+{re.escape(header.delimiter)}", cells["text"]):
        raise ValueError("a quotation mark is left open, and takes in the rows after it")
    if not cells["text"] or cells["start"].lower() in COLUMNS["start"]:
        return []
    end = seconds_in(cells["end"], "end") if cells.get("end") else None
    return [
        TableRow(line, make_utterance(seconds_in(cells["start"], "start"), end, GUARD.sub("", cells["text"])), cells)
    ]


def seconds_in(cell: str, column: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(
            f"the {column} {cell} may have a thousands separator or a decimal comma: write it with a point"
        )
    grouped = re.fullmatch(r"\d{1,3}([,. \xa0\u202f'])\d{3}(?!\1)[.,]\d+", cell)
    if not (match := TIME.fullmatch(cell.replace(grouped[1], "") if grouped else cell)):
        raise ValueError(
            f"the {column} is not a time in seconds, m:ss or h:mm:ss" if cell else f"the {column} is empty"
        )
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups())
    return round(hours * 3600 + minutes * 60 + seconds, 6)
