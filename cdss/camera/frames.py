"""A case's stored frames."""

from math import inf
from typing import Any

from django.core.files.storage import default_storage

from cdss.cases.models import Case
from cdss.protocol.events import LONGEST_CASE_S

# A frame stands for no longer than this.
SHOWN_FOR_S = 3


def times(case: Case) -> list[float]:
    return list(case.frames.values_list("time", flat=True))


def jpeg_at(case: Case, time: float) -> bytes | None:
    if (frame := case.frames.filter(time__range=(time - SHOWN_FOR_S, time)).last()) is None:
        return None
    try:
        with default_storage.open(frame.file_name) as file:
            return bytes(file.read())
    except FileNotFoundError:
        return None


def erase(case: Case, start: float = 0, end: float = inf, **_: Any) -> None:
    """The files go first: after a crash a row with no file shows nothing, where a file with no row would be kept."""
    frames = case.frames.filter(time__range=(start, min(end, LONGEST_CASE_S)))
    for frame in frames:
        default_storage.delete(frame.file_name)
    frames.delete()
