"""Gives a trained model outputs for labels that it has never met."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from recognition.training.corpus import Label
from recognition.understanding.heads import Heads
from recognition.understanding.model import Model
from recognition.understanding.network import best_device

# A new label starts as most unlikely, and its outputs learn faster than the rest.
UNLIKELY, NEW_LABEL_RATE = -6.0, 4.5e-3


@torch.no_grad()
def widened(model: Model, heads: Heads) -> Model:
    """The same model, with an output for each of these labels."""
    kept = [heads.column[label] for label in model.heads.column]

    def spread(rows: Tensor, fill: float) -> Tensor:
        return rows.new_full((heads.size, *rows.shape[1:]), fill).index_copy(0, torch.tensor(kept), rows)

    for layer in model.network.outputs:
        layer.weight = nn.Parameter(spread(layer.weight, 0))
        if layer.bias is not None:
            layer.bias = nn.Parameter(spread(layer.bias, UNLIKELY))
    model.network.to(best_device())
    calibration = torch.stack([spread(model.calibration[0], 1), spread(model.calibration[1], 0)])
    card = model.card.model_copy(update={"labels": heads.labels})
    return replace(model, card=card, heads=heads, calibration=calibration)


@contextmanager
def learning_faster(model: Model, labels: Collection[Label], rate: float) -> Iterator[None]:
    """Meanwhile an optimiser that runs at `rate` moves these labels' outputs at NEW_LABEL_RATE."""
    gains = torch.tensor([NEW_LABEL_RATE / rate if label in labels else 1.0 for label in model.heads.column])
    for layer in model.network.outputs:
        parametrize.register_parametrization(layer, "weight", _Gain(gains.to(model.network.device)))
    yield
    for layer in model.network.outputs:
        parametrize.remove_parametrizations(layer, "weight")


class _Gain(nn.Module):
    """Adam takes steps of one size, so rows that are stored smaller learn faster."""

    def __init__(self, gains: Tensor) -> None:
        super().__init__()
        self._gains = gains[:, None]

    def forward(self, stored: Tensor) -> Tensor:
        return stored * self._gains

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight / self._gains
