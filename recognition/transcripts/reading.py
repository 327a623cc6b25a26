"""From a file's rows to its utterances."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from cdss.protocol.events import LONGEST_CASE_S
from cdss.protocol.facts import Utterance
from recognition.errors import UnreadableFileError
from recognition.files import Openable
from recognition.transcripts import formats, limits
from recognition.transcripts.rows import UNSPOKEN, Row, at
from recognition.transcripts.sentences import as_turns
from recognition.transcripts.speakers import without_names
from recognition.transcripts.times import check_pace
from recognition.transcripts.utterances import check_times, estimated_end, make_utterance

# Between the rows of a text with no times. The model was trained on pauses, and this is a common one.
USUAL_PAUSE_S = 1.2


class Line(NamedTuple):
    place: str
    utterance: Utterance
    labels: Mapping[str, str]


@dataclass(frozen=True)
class Transcript:
    # In the order of their starts.
    lines: Sequence[Line]
    # If not, the times are made up, and give only the order.
    timed: bool

    @property
    def utterances(self) -> list[Utterance]:
        return [line.utterance for line in self.lines]


def read_transcript(path: Openable, name: str) -> Transcript:
    """Raises UnreadableFileError, with the place and the cause."""
    found, are_captions = formats.read_rows(path, name)
    spoken = [row for row in found if row.text.strip()]
    limits.check_words(row.text for row in spoken)
    tidy = (replace(row, text=" ".join(UNSPOKEN.sub("", row.text).split())) for row in spoken)
    if not (rows := [row for row in without_names(tidy) if row.text]):
        raise UnreadableFileError("the transcript has no rows of speech")
    if timed := rows[0].start is not None:
        check_pace(rows)
    rows = _in_order(rows) if timed else list(_one_after_another(rows))
    if are_captions:
        rows = limits.limited(as_turns(rows))
        rows = rows if timed else list(_one_after_another(rows))
    return Transcript([_line(row) for row in rows], timed)


def _in_order(rows: Sequence[Row]) -> list[Row]:
    """Rows of one time stay as the file has them, which for a file with the newest first is backwards."""
    ended = [_ended(row) for row in rows]
    starts = [row.start or 0 for row in ended]
    if starts[0] > starts[-1] and all(a >= b for a, b in pairwise(starts)):
        ended.reverse()
    return sorted(ended, key=lambda row: row.start or 0)


def _ended(row: Row) -> Row:
    start = row.start or 0.0
    end = estimated_end(start, row.text) if row.end is None else row.end
    with at(row.place):
        check_times(start, end)
    return replace(row, end=end)


def _one_after_another(rows: Sequence[Row]) -> Iterator[Row]:
    start = 0.0
    for row in rows:
        end = estimated_end(start, row.text)
        if end > LONGEST_CASE_S:
            raise UnreadableFileError(f"{row.place}: the text up to here would take over the limit of 24 hours to say")
        yield replace(row, start=start, end=end)
        start = round(end + USUAL_PAUSE_S, 1)


def _line(row: Row) -> Line:
    with at(row.place):
        return Line(row.place, make_utterance(row.start or 0.0, row.end, row.text), row.labels)
