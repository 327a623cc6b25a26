"""Audacity's exported labels: a start, an end and a text, between tabs and with no header."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.rows import Row, Rows
from recognition.transcripts.times import Written, with_times


def is_labels(opening: str) -> bool:
    return bool(re.match(r'(?:[^\t\n]*\n)*"?\d[^\t\n]{0,30}\t(?:"?\d[^\t\n]*)?\t', opening))


def read(text: str) -> Rows:
    return Rows(with_times(limits.limited(_labels(text))))


def _labels(text: str) -> Iterator[Written]:
    lines = csv.reader(text.split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
    try:
        # A title has no tab.
        for cells in dropwhile(lambda cells: len(cells) < 2, lines):
            # A line that begins with a backslash gives the frequencies of the label above it.
            if not "".join(cells).strip() or cells[0] == "\\":
                continue
            place = f"line {lines.line_num}"
            if len(cells) < 2 or "".join(cells[3:]).strip():
                raise UnreadableFileError(
                    f"{place}: a label has a start, an end and a text. A table needs a header row"
                )
            # A point label marks only where the words begin.
            yield Written(Row(place, "".join(cells[2:3])), cells[0], "" if cells[1] == cells[0] else cells[1])
    except csv.Error as error:
        raise UnreadableFileError(f"line {lines.line_num}: the label is too long") from error
