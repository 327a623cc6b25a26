"""The redacted stretches of a case, and how they are blanked."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from cdss.cases.models import Case


class Stretch(NamedTuple):
    start: float
    end: float
    seq: int


def stretches_of(case: Case) -> list[Stretch]:
    return [Stretch(start, end, seq) for seq, (start, end) in case.redactions().items()]


def blank(values: NDArray[Any], start_s: float, per_second: int, stretches: list[Stretch]) -> None:
    """Zeroes those of the values, of which the first is at `start_s`, that touch a stretch."""
    for stretch in stretches:
        if stretch.end > start_s:
            first, last = (int(max(time - start_s, 0) * per_second) for time in (stretch.start, stretch.end))
            values[first : last + 1] = 0
