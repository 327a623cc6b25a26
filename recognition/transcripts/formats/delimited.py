"""CSV and TSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterator, Sequence

from recognition.errors import UnreadableFileError
from recognition.transcripts.formats.table import HEADER_WITHIN_ROWS, NO_HEADER, Cells, Header, find_header, read_table
from recognition.transcripts.rows import Rows, at
from recognition.transcripts.times import is_time

DELIMITERS = ",;\t|"
LONGEST_HEADER = 4000


def is_table(opening: str) -> bool:
    """One known word could as well be a line of plain text."""
    found = _header(opening.split("\n"))
    return found is not None and len(found[0].columns) > 1


def read(text: str) -> Rows:
    lines = text.split("\n")
    if (found := _header(lines)) is None:
        raise UnreadableFileError(NO_HEADER)
    header, delimiter = found
    rows = read_table(header, _cells(lines, header, delimiter)).rows
    return Rows(rows, are_captions=_is_whispers(lines, header, delimiter))


def _header(lines: Sequence[str]) -> tuple[Header, str] | None:
    top = [line[:LONGEST_HEADER] for line in lines[:HEADER_WITHIN_ROWS]]
    found = (
        (header, delimiter)
        for delimiter in DELIMITERS
        if (header := find_header(next(csv.reader([line], delimiter=delimiter), []) for line in top))
    )
    return max(found, key=lambda pair: (pair[0].rank, len(pair[0].titles)), default=None)


def _is_whispers(lines: Sequence[str], header: Header, delimiter: str) -> bool:
    """Its rows are a recogniser's segments, in whole milliseconds."""
    first = lines[header.rows].split(delimiter) if len(lines) > header.rows else []
    in_ms = len(first) > 2 and first[0].isdecimal() and first[1].isdecimal() and float(first[1]) > float(first[0]) + 200
    return list(header.titles) == ["start", "end", "text"] and in_ms


def _cells(lines: Sequence[str], header: Header, delimiter: str) -> Iterator[Cells]:
    below = [line + "\n" for line in lines[header.rows :]]
    # Tools that write tabs seldom quote, so there a quotation mark may be part of the speech.
    rows = csv.reader(below, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t")
    line, width, narrowest = header.rows + 1, len(header.titles), None
    try:
        for row in rows:
            is_unended = rows.line_num == len(below)
            with at(f"line {line}"):
                if width > 1:
                    _check(row, header, delimiter)
                if row and is_unended and len(row) < width == narrowest:
                    raise ValueError("the file is cut short in the middle of this row")
            yield f"line {line}", row if width > 1 else [", ".join(row)]
            narrowest = min(len(row), narrowest or width) if row else narrowest
            line = header.rows + rows.line_num + 1
    except csv.Error as error:
        raise UnreadableFileError(f"line {line}: a quotation mark is out of place, or the file is cut short") from error


def _check(row: Sequence[str], header: Header, delimiter: str) -> None:
    if any(cell.strip() for cell in row[len(header.titles) :]):
        raise ValueError(f"the row has more cells than the header: put quotation marks round text with {delimiter!r}")
    start, text = header.columns.get("start", len(row)), header.columns.get("text", 0)
    if start < len(row) <= text and is_time(row[start]):
        raise ValueError("the row stops before its text, as if the file were cut short")
    between = re.escape(delimiter)
    if text < len(row) and re.search(rf"\n[\d:.]+{between}[\d:.]+{between}", row[text]):
        raise ValueError("a quotation mark is left open, and takes in the rows after it")
