"""Excel's xlsx. The transcript is the one visible sheet that has its header."""

import io
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.formats.table import MOST_COLUMNS, NO_HEADER, Cells, Header, find_header, read_table
from recognition.transcripts.rows import Rows

MOST_SHEETS = 50
MOST_PARTS = 1000
DAMAGED = "the file is not an xlsx workbook, or is damaged or locked with a password"
# A time that is typed with no date gets this one in some programs.
NO_DATE_BEFORE = 1905


def read(content: bytes) -> Rows:
    try:
        _check(content)
        with warnings.catch_warnings():
            # Of styles and extensions that openpyxl would not write back.
            warnings.filterwarnings("ignore", module="openpyxl")
            header, table = _table(content)
    except UnreadableFileError:
        raise
    except Exception as error:
        # zipfile and openpyxl have no one error for a damaged file.
        raise UnreadableFileError(DAMAGED) from error
    return read_table(header, table)


def _check(content: bytes) -> None:
    with ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        limits.check(len(parts), MOST_PARTS, "parts")
        limits.check_size(sum(part.file_size for part in parts), ", once unpacked,")
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise UnreadableFileError(DAMAGED)
        # With a length, a part that understates its size is not unpacked past it.
        documents = [archive.open(part).read(part.file_size + 1) for part in parts]
    limits.check_xml(documents)
    limits.check(sum(document.count(b"sheetId=") for document in documents), MOST_SHEETS, "sheets")


def _table(content: bytes) -> tuple[Header, list[Cells]]:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    found = [(header, sheet) for sheet in visible if (header := find_header(map(_texts, _rows(sheet))))]
    found = [pair for pair in found if "start" in pair[0].columns] or found
    found = [pair for pair in found if "text" in pair[0].columns] or found
    if not found:
        raise UnreadableFileError(f"{NO_HEADER}, on any sheet")
    if found[1:]:
        names = " and ".join(repr(sheet.title) for _, sheet in found[:2])
        raise UnreadableFileError(f"the sheets {names} both hold a transcript: keep one case in a workbook")
    header, sheet = found[0]
    return header, list(_below(header, sheet))


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # The size that a sheet states of itself is often wrong.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS), 1):
        limits.check(number, limits.MOST_ROWS, "rows")
        yield row


def _below(header: Header, sheet: Any) -> Iterator[Cells]:
    characters, text = 0, header.columns.get("text")
    width = max(index + 1 for index, title in enumerate(header.titles) if title)
    for number, row in islice(enumerate(_rows(sheet), 1), header.rows, None):
        if text is not None and (isinstance(row[text].value, date | time | timedelta) or row[text].data_type == "e"):
            raise UnreadableFileError(f"row {number}: Excel made a date or an error of the text: type it again as text")
        cells = _texts(row[:width])
        # One long string may be shared by every cell.
        limits.check_size(characters := characters + sum(map(len, cells)), ", once unpacked,")
        yield f"row {number}", cells


def _texts(row: tuple[Any, ...]) -> list[str]:
    return [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case datetime() if value.year < NO_DATE_BEFORE:
            return value.time().isoformat()
        case timedelta():
            minutes, seconds = divmod(value.total_seconds(), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        case int() | float() if "%" in cell.number_format:
            return f"{value * 100:g}%"
    return str(value)
