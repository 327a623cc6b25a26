"""Makes chances honest and sets the thresholds, from predictions for cases that were left out of training."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from recognition.training.corpus import Row
from recognition.training.lessons import targets_of
from recognition.training.measures import Predicted, tick_scores
from recognition.understanding.claims import Thresholds
from recognition.understanding.heads import EXCLUSIVE, Heads

TICK_PRECISION = 0.985
# Confirming an offer costs one tap, so it is worth making while about one in four is right.
OFFER = 0.25


def fit_calibration(rows: Sequence[Row], logits: Tensor, heads: Heads) -> Tensor:
    """Platt scaling: one scale and one shift for each head whose labels are independent."""
    calibration = torch.stack([torch.ones(heads.size), torch.zeros(heads.size)])
    truth, known = targets_of(rows, heads)
    for head, columns in heads.columns.items():
        if head not in EXCLUSIVE and (its := known[:, columns]).any():
            calibration[:, columns] = _platt(logits[:, columns][its], truth[:, columns][its])[:, None]
    return calibration


def _platt(logits: Tensor, truth: Tensor) -> Tensor:
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([line], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        error = functional.binary_cross_entropy_with_logits(logits * line[0] + line[1], truth.float(), reduction="sum")
        # A little pull towards no change keeps a head with few examples sane.
        error = error + (line[0] - 1) ** 2 + line[1] ** 2
        torch.autograd.backward(error)
        return error

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return line.detach()


def choose_thresholds(predicted: Predicted, heads: Heads) -> Thresholds:
    return Thresholds(tick=lowest_tick(predicted, heads, TICK_PRECISION, 0.5), offer=OFFER)


def lowest_tick(predicted: Predicted, heads: Heads, precision: float, floor: float) -> float:
    """The lowest chance that keeps ticks this precise. If none is shown to, the highest."""
    candidates = [floor, *(percent / 100 for percent in range(50, 100, 2) if percent / 100 > floor)]
    return next((each for each in candidates if tick_scores(predicted, heads, each)[0] >= precision), candidates[-1])
