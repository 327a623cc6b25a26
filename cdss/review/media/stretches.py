"""The redacted stretches of a case. They are read from the log's rows, so that no later event can lift one."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from cdss.cases.models import Case


class Stretch(NamedTuple):
    start: float
    end: float
    seq: int


def stretches_of(case: Case) -> list[Stretch]:
    rows = case.events.filter(kind="redact").values_list("time", "body", "seq")
    return [Stretch(time, body["end"], seq) for time, body, seq in rows]


def blank(values: NDArray[Any], start_s: float, per_second: int, stretches: list[Stretch]) -> None:
    """Zeroes those of the values, of which the first is at `start_s`, that touch a stretch."""
    for stretch in stretches:
        if stretch.end > start_s:
            first, last = (int(max(time - start_s, 0) * per_second) for time in (stretch.start, stretch.end))
            values[first : last + 1] = 0
