"""Fits an estimator, and calibrates its range on cases that it has not met."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.progress.estimator import MEMBERS, Estimator, Timer, stretched
from recognition.training.loop import optimise

QUANTILES = torch.tensor([0.1, 0.5, 0.9])
ROWS_A_MEMBER = 96
RATE, DECAY = 2e-2, 0.1
PHASE_DROPOUT, TIME_DROPOUT = 0.15, 0.03
STRETCHES = torch.arange(0.5, 4, 0.02)


class Lesson(NamedTuple):
    """Moments of one or more cases. An estimate stands until the next, so each counts for that many seconds."""

    features: Tensor
    phases: Tensor
    remaining_s: Tensor
    phase_weights: Tensor
    time_weights: Tensor


# A case as it was, and then any variations on it.
Versions = Sequence[Lesson]


def joined(lessons: Sequence[Lesson]) -> Lesson:
    return Lesson(*map(torch.cat, zip(*lessons, strict=True)))


def fit_estimator(folds: Sequence[Sequence[Versions]], phases: int, steps: int, seed: int) -> Estimator:
    """With a single fold nothing can be left out, and the range stays as it was learnt."""
    torch.manual_seed(seed)
    parts = [joined([lesson for case in fold for lesson in case]) for fold in folds]
    whole = joined(parts)
    estimator = Estimator(whole.features.shape[1], phases)
    fit_phases(estimator, whole, steps, RATE)
    estimator.timer = _new_timer(whole, steps)
    if len(folds) > 1:
        timers = (_new_timer(joined([*parts[:index], *parts[index + 1 :]]), steps) for index in range(len(parts)))
        left_out = (joined([case[0] for case in fold]) for fold in folds)
        estimator.timer.stretch.fill_(_stretch(list(map(_seconds_held, timers, left_out))))
    return estimator.eval()


def fit_phases(estimator: Estimator, lesson: Lesson, steps: int, rate: float) -> None:
    def loss(features: Tensor, rows: Tensor) -> Tensor:
        return functional.cross_entropy(estimator.phase(features).flatten(0, 1), lesson.phases[rows].flatten())

    _fit(estimator.phase, loss, lesson.features, lesson.phase_weights, steps, rate, PHASE_DROPOUT)


def fit_times(timer: Timer, lesson: Lesson, steps: int, rate: float) -> None:
    def loss(features: Tensor, rows: Tensor) -> Tensor:
        short_by = (lesson.remaining_s[rows, None] - timer.members(features)) / timer.unit_s
        return torch.maximum(QUANTILES * short_by, (QUANTILES - 1) * short_by).mean()

    _fit(timer, loss, lesson.features, lesson.time_weights, steps, rate, TIME_DROPOUT)


def _new_timer(lesson: Lesson, steps: int) -> Timer:
    usual_s = float((lesson.remaining_s * lesson.time_weights).sum() / lesson.time_weights.sum())
    timer = Timer(lesson.features.shape[1], max(usual_s * 2 / 3, 1))
    # How long a case takes is mostly luck, which longer training would learn by heart.
    fit_times(timer, lesson, max(steps // 4, 1), RATE / 2)
    return timer


def _fit(
    network: nn.Module,
    loss: Callable[[Tensor, Tensor], Tensor],
    features: Tensor,
    weights: Tensor,
    steps: int,
    rate: float,
    dropout: float,
) -> None:
    rows = torch.multinomial(weights, steps * MEMBERS * ROWS_A_MEMBER, replacement=True).view(steps, MEMBERS, -1)
    # Drawing from a stock of dropout masks is several times quicker than making each anew.
    masks = functional.dropout(torch.ones(1024, features.shape[1]), dropout)

    def step_loss(step: int) -> Tensor:
        return loss(features[rows[step]] * masks[torch.randint(len(masks), rows[step].shape)], rows[step])

    optimise(network, step_loss, steps, rate, decay=DECAY, on_progress=lambda *_: None)


@torch.no_grad()
def _seconds_held(timer: Timer, lesson: Lesson) -> tuple[Tensor, Tensor]:
    """How many seconds the range holds at each stretch, and of how many."""
    low, _, high = stretched(timer.forward(lesson.features), STRETCHES[:, None, None]).unbind(-1)
    inside = (low <= lesson.remaining_s) & (lesson.remaining_s <= high)
    return inside.float() @ lesson.time_weights, lesson.time_weights.sum()


def _stretch(folds: Sequence[tuple[Tensor, Tensor]]) -> float:
    """A fold that needs far more than another has a kind of case to itself, which no range could hold."""

    def needed(pooled: Sequence[tuple[Tensor, Tensor]]) -> float:
        held, seconds = (torch.stack(part).sum(0) for part in zip(*pooled, strict=True))
        return float(STRETCHES[(held < (QUANTILES[-1] - QUANTILES[0]) * seconds)[:-1].sum()])

    least = min(needed([fold]) for fold in folds)
    return needed([fold for fold in folds if needed([fold]) <= 2 * least])
