"""From each case's counts to figures, with intervals from resampling whole cases."""

from collections.abc import Sequence
from typing import Any, TypedDict, get_args

import numpy as np

from cdss.evaluation.judge import CHANCE_BINS
from cdss.protocol.facts import PHASES, Intention, Stage
from cdss.protocol.result import Json
from recognition.training.scoring import NOTHING, Counts

RESAMPLINGS = 2000
FEW_CASES = 10
DIGITS = 6
CONFUSED = ("activity", "stage", "intention", "phase")
KINDS = ("tick", "value", "finding", "alert", *CONFUSED)
_ORDER = {name: rank for rank, name in enumerate((*get_args(Stage), *get_args(Intention), *PHASES, NOTHING))}


class Figure(TypedDict):
    """The value is None if there was nothing to score, and the interval if there was only one case."""

    value: float | None
    low: float | None
    high: float | None


def figures_of(cases: Sequence[Counts], seed: int) -> Json:
    total, drawn = Counts(cases), _resampled(cases, seed)
    return {
        "cases": len(cases),
        "headline": {name: _figure(values) for name, values in _headline(drawn).items()},
        "classes": {kind: _classes(total, drawn, kind) for kind in KINDS if total.names(kind)},
        "confusion": {kind: _confusion(total, kind) for kind in CONFUSED if total.names(kind)},
        "calibration": _calibration(total, drawn),
        "unscored_alerts": {
            rule: total.total("unscored alert", "measured", rule) for rule in total.names("unscored alert")
        },
    }


def differences(before: Sequence[Counts], after: Sequence[Counts], seed: int) -> dict[str, Figure]:
    """How much each headline figure rose between two scorings of the same cases. Both get the same draws."""
    old, new = (_headline(_resampled(cases, seed)) for cases in (before, after))
    return {name: _figure(new[name] - old[name]) for name in new}


def _resampled(cases: Sequence[Counts], seed: int) -> Counts:
    """Each count becomes an array: first for the cases as they are, then for each draw with replacement."""
    count = len(cases)
    draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, RESAMPLINGS if count > 1 else 0)
    weights, drawn = np.vstack([np.ones(count), draws]), Counts()
    for key in Counts(cases).sums:
        drawn.sums[key] = weights @ np.array([case.sums.get(key, 0) for case in cases], dtype=float)
    return drawn


def _figure(values: Any) -> Figure:
    value, draws = np.atleast_1d(values)[0], np.atleast_1d(values)[1:]
    if np.isnan(value):
        return Figure(value=None, low=None, high=None)
    if np.isnan(draws).all():
        return Figure(value=round(float(value), DIGITS), low=None, high=None)
    low, high = np.nanpercentile(draws, [2.5, 97.5]).round(DIGITS).tolist()
    return Figure(value=round(float(value), DIGITS), low=low, high=high)


def _headline(drawn: Counts) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for kind in ("tick", "value", "alert"):
        figures |= {f"{kind}_precision": drawn.precision(kind), f"{kind}_recall": drawn.recall(kind)}
    return figures | {
        "activity_f1": drawn.weighted_f1("activity"),
        "stage_f1": drawn.weighted_f1("stage"),
        "intention_accuracy": drawn.recall("intention"),
        "phase_accuracy": drawn.recall("phase"),
        "completeness_error": drawn.mean("error", "completeness"),
        "remaining_error_min": drawn.mean("error", "minutes"),
    }


def _classes(total: Counts, drawn: Counts, kind: str) -> dict[str, Json]:
    return {
        name: {field: total.total(kind, field, name) for field in ("labelled", "found", "given", "right")}
        | {
            "precision": _figure(drawn.precision(kind, name)),
            "recall": _figure(drawn.recall(kind, name)),
            "f1": _figure(drawn.f1(kind, name)),
        }
        for name in _ordered(total.names(kind))
    }


def _confusion(total: Counts, kind: str) -> Json:
    """A row for each label, and a column for each thing that the product gave."""
    pairs = {(true, given): n for (its, true, given), n in total.sums.items() if its == f"{kind} confusion"}
    names = _ordered(sorted({name for pair in pairs for name in pair}))
    return {"names": names, "rows": [[pairs.get((true, given), 0) for given in names] for true in names]}


def _calibration(total: Counts, drawn: Counts) -> list[Json]:
    return [
        {
            "from": low,
            "to": high,
            "claims": total.total("chance", "measured", str(low)),
            "mean_chance": round(float(total.mean("chance", str(low))), DIGITS),
            "came_true": _figure(drawn.mean("came true", str(low))),
        }
        for low, high in zip(CHANCE_BINS, [*CHANCE_BINS[1:], 1.0], strict=True)
        if str(low) in total.names("chance")
    ]


def _ordered(names: Sequence[str]) -> list[str]:
    return sorted(names, key=lambda name: _ORDER.get(name, -1))
