"""Scores of progress, second by second. The phase measures are the paper's: each phase against the rest, by weight."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognition.tables import markdown

COLUMNS = (
    "accuracy", "F1", "MCC", "fragmentation", "under-fill", "over-fill",
    "completeness error", "minutes' error", "clock's completeness error", "clock's minutes' error", "in range",
)  # fmt: skip


class Judged(NamedTuple):
    """One case: the truth beside what was shown. The times cover only the seconds from arrival to departure."""

    true_phases: Sequence[Hashable]
    phases: Sequence[Hashable]
    elapsed_s: NDArray[np.float64]
    stay_s: float
    completeness: NDArray[np.float64]
    # For each second the low end of the range, the time left and the high end. The ends are NaN if there is no range.
    remaining_s: NDArray[np.float64]


def phase_measures(cases: Iterable[tuple[Sequence[Hashable], Sequence[Hashable]]]) -> dict[str, float]:
    """Takes each case's true and shown phases. Segment errors are shares of the seconds in or out of a phase."""
    pairs = [(np.array(true), np.array(shown)) for true, shown in cases]
    true, shown = (np.concatenate(each) for each in zip(*pairs, strict=True))
    phases, seconds = np.unique(true, return_counts=True)
    each = [
        _detection(true == phase, shown == phase) | _segment_errors([(t == phase, s == phase) for t, s in pairs])
        for phase in phases
    ]
    weighted = {name: float(np.average([one[name] for one in each], weights=seconds)) for name in each[0]}
    return {"accuracy": float((true == shown).mean())} | weighted


def _detection(true: NDArray[np.bool_], shown: NDArray[np.bool_]) -> dict[str, float]:
    precision, recall = _share(true[shown]), _share(shown[true])
    informedness, markedness = recall - _share(shown[~true]), precision - _share(true[~shown])
    return {
        "precision": precision,
        "recall": recall,
        "F1": 2 * precision * recall / (precision + recall or 1),
        "informedness": informedness,
        "markedness": markedness,
        "MCC": float(np.sign(informedness) * np.sqrt(max(informedness * markedness, 0))),
    }


def _share(flags: NDArray[np.bool_]) -> float:
    return float(flags.mean()) if len(flags) else 0.0


def _segment_errors(cases: Sequence[tuple[NDArray[np.bool_], NDArray[np.bool_]]]) -> dict[str, float]:
    """A miss between two hits fragments, a miss beside one under-fills, and an excess beside one over-fills."""
    wrong = {"fragmentation": 0, "under-fill": 0, "over-fill": 0}
    for true, shown in cases:
        runs = [(kind, len(list(run))) for kind, run in groupby(zip(true.tolist(), shown.tolist(), strict=True))]
        hits = [False, *(all(kind) for kind, _ in runs), False]
        for ((is_true, is_shown), length), before, after in zip(runs, hits, hits[2:], strict=False):
            if is_true and not is_shown and (before or after):
                wrong["fragmentation" if before and after else "under-fill"] += length
            elif is_shown and not is_true and before != after:
                wrong["over-fill"] += length
    inside, outside = (sum(int((true == side).sum()) for true, _ in cases) for side in (True, False))
    return {name: count / max(outside if name == "over-fill" else inside, 1) for name, count in wrong.items()}


def figures(cases: Sequence[Judged], usual_stay_s: float) -> dict[str, float]:
    """The clock knows when the patient came, and takes every stay to be the usual one."""
    elapsed = np.concatenate([case.elapsed_s for case in cases])
    stay = np.concatenate([np.full(len(case.elapsed_s), case.stay_s) for case in cases])
    completeness = np.concatenate([case.completeness for case in cases])
    low, remaining, high = np.concatenate([case.remaining_s for case in cases]).T
    left = stay - elapsed
    return phase_measures((case.true_phases, case.phases) for case in cases) | {
        "completeness error": _error(completeness, elapsed / stay),
        "minutes' error": _error(remaining, left) / 60,
        "clock's completeness error": _error((elapsed / usual_stay_s).clip(max=1), elapsed / stay),
        "clock's minutes' error": _error((usual_stay_s - elapsed).clip(min=0), left) / 60,
        "in range": np.nan if np.isnan(low).all() else _share((low <= left) & (left <= high)),
    }


def _error(given: Any, true: Any) -> float:
    return float(np.abs(given - true).mean())


def table(rows: Mapping[str, Mapping[str, float]]) -> str:
    return markdown(("", *COLUMNS), ([name, *(row[column] for column in COLUMNS)] for name, row in rows.items()))
