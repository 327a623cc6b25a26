"""Times one thing again and again, and sets the two sites' results side by side."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median

MOST_REPEATS, ENOUGH_S = 3, 1.5


@dataclass(frozen=True)
class Run:
    seconds: float
    processor_s: float | None = None
    size: int | None = None
    queries: int | None = None


@dataclass(frozen=True)
class Timing:
    first: Run
    later: list[Run]

    @property
    def usual(self) -> Run:
        runs = self.later or [self.first]
        processor = [run.processor_s for run in runs if run.processor_s is not None]
        seconds = median(run.seconds for run in runs)
        return Run(seconds, median(processor) if processor else None, runs[-1].size, runs[-1].queries)


# By name, a timing or the reason why there is none.
Results = dict[str, Timing | str]
NOT_WRITTEN = "NOT TIMED: nothing says how to ask for it"


def timed(work: Callable[[], int | None]) -> Run:
    """`work` returns the size of its answer."""
    wall, processor = time.perf_counter(), time.process_time()
    size = work()
    return Run(time.perf_counter() - wall, time.process_time() - processor, size)


def repeated(run: Callable[[], Run]) -> Timing:
    """What is slow is repeated less, or not at all."""
    timing = Timing(run(), [])
    while len(timing.later) < MOST_REPEATS and sum(each.seconds for each in (timing.first, *timing.later)) < ENOUGH_S:
        timing.later.append(run())
    return timing


def table(small: Results, large: Results) -> Iterator[str]:
    yield "| what | first ms | median ms | processor ms | kB | queries | small site, ms | tenfold ratio |"
    yield "| --- " * 8 + "|"
    rows = [(name, timing) for name, timing in large.items() if isinstance(timing, Timing)]
    for name, timing in sorted(rows, key=lambda row: -row[1].usual.seconds):
        usual, other = timing.usual, small.get(name)
        before = other.usual if isinstance(other, Timing) else None
        grew = f", from {before.queries}" if before and before.queries != usual.queries else ""
        cells = [
            *map(_ms, (timing.first.seconds, usual.seconds, usual.processor_s)),
            "" if usual.size is None else f"{usual.size / 1000:,.1f}",
            "" if usual.queries is None else f"{usual.queries}{grew}",
            *((_ms(before.seconds), f"{usual.seconds / before.seconds:.1f}") if before else ("", "")),
        ]
        yield f"| `{name}` | {' | '.join(cells)} |"


def left_out(*sites: Results) -> dict[str, str]:
    return {name: reason for site in sites for name, reason in site.items() if isinstance(reason, str)}


def _ms(seconds: float | None) -> str:
    return "" if seconds is None else f"{1000 * seconds:,.0f}"
