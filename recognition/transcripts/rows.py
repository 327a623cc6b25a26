"""What every format's reader gives."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from recognition.errors import UnreadableFileError

LABEL_COLUMNS = ("activity", "stage", "intention", "phase", "done", "values")
# The colours of text that was copied from a terminal, and whisper.cpp's notes to itself.
UNSPOKEN = re.compile(r"\x1b\[[0-9;]*m|\[(?:BLANK_AUDIO|SPEAKER_TURN|_[A-Z]+_\d*)\]")


class TimedWord(NamedTuple):
    text: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Row:
    # Where a person would look for it, such as "line 12".
    place: str
    text: str
    start: float | None = None
    end: float | None = None
    # These three only help to find where a turn of speech ends.
    speaker: str = ""
    opens_turn: bool = False
    words: Sequence[TimedWord] = ()
    # The speaker and LABEL_COLUMNS, as far as the file has them.
    labels: Mapping[str, str] = field(default_factory=dict)


class Rows(NamedTuple):
    rows: Sequence[Row]
    # Cut to fit a screen or a recogniser's window, and not by someone who heard where a turn ends.
    are_captions: bool = False


@contextmanager
def at(place: str) -> Iterator[None]:
    """Adds the place to the cause."""
    try:
        yield
    except ValueError as error:
        raise UnreadableFileError(f"{place}: {error}") from error
