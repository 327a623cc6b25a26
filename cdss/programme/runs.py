"""Run charts: a measure month by month, about its median."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from math import ceil, log2
from statistics import median

# Within the viewBox of run_chart.html.
LEFT, RIGHT, TOP, BOTTOM = 52, 312, 12, 142
# A point that rests on fewer cases or alerts is drawn hollow.
FEW = 5
MOST_LABELS = 3


@dataclass(frozen=True)
class Sample:
    month: date
    value: float | None
    count: int
    href: str


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    title: str
    href: str
    few: bool


@dataclass(frozen=True)
class RunChart:
    title: str
    caption: str
    dots: list[Dot]
    path: str
    median_y: float | None
    levels: list[tuple[float, str]]
    months: list[tuple[float, str]]


def run_chart(title: str, samples: Sequence[Sample], show: Callable[[float], str], step: float) -> RunChart:
    """The axis starts at zero, and each half of it is a multiple of `step`."""
    known = [(index, each, each.value) for index, each in enumerate(samples) if each.value is not None]
    if not known:
        return RunChart(title, "Nothing to show yet.", [], "", None, [], [])
    values = [value for _, _, value in known]
    middle, top = median(values), 2 * step * max(ceil(max(values) / step / 2), 1)

    def x(index: int) -> float:
        return round(LEFT + 8 + (RIGHT - LEFT - 8) * (index / (len(samples) - 1) if samples[1:] else 0.5), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)

    present = {index for index, _, _ in known}
    labelled = range(len(samples) - 1, -1, -ceil(len(samples) / MOST_LABELS))
    return RunChart(
        title=title,
        caption=f"Median of the months: {show(middle)}. {_shift([(s.month, v) for _, s, v in known], middle)}",
        dots=[Dot(x(i), y(v), f"{s.month:%B %Y}: {show(v)}, of {s.count}", s.href, s.count < FEW) for i, s, v in known],
        # A month with no figure breaks the line.
        path=" ".join(f"{'L' if index - 1 in present else 'M'}{x(index)} {y(value)}" for index, _, value in known),
        median_y=y(middle),
        levels=[(y(value), show(value)) for value in (0, top / 2, top)],
        months=[(x(index), f"{samples[index].month:%b %Y}") for index in labelled],
    )


def _shift(points: list[tuple[date, float]], middle: float) -> str:
    """The latest one. A point on the median neither makes nor breaks a run."""
    off = [(month, value > middle) for month, value in points if value != middle]
    runs = [(above, [month for month, _ in run]) for above, run in groupby(off, key=lambda point: point[1])]
    # Chance makes longer runs in a longer chart, so a fixed limit would find a shift in half of all three-year charts.
    limit = round(log2(len(off) or 1) + 3)
    for above, months in reversed(runs):
        if len(months) > limit:
            return f"A shift: {'above' if above else 'below'} it from {months[0]:%b %Y} to {months[-1]:%b %Y}."
    return ""
