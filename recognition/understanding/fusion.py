"""Joins what the encoders made of a turn into one vector."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from recognition.understanding.attention import AttentionFusion
from recognition.understanding.design import Fusion, scaled
from recognition.understanding.ragged import Ragged

WIDTH = 320


class Dense(nn.Sequential):
    """Each part is summed up, and one layer reads them side by side."""

    def __init__(self, widths: Sequence[int], width: int, *after: nn.Module) -> None:
        super().__init__(nn.Linear(sum(widths), width), *after)
        self.width = width

    def forward(self, parts: Sequence[Ragged]) -> Tensor:
        fused: Tensor = super().forward(torch.cat([part.pooled() for part in parts], -1))  # type: ignore[no-untyped-call]
        return fused


# Each is made from the widths of the parts, and the size.
FUSIONS: dict[Fusion, Callable[[Sequence[int], float], Dense | AttentionFusion]] = {
    "linear": lambda widths, _: Dense(widths, WIDTH, nn.LayerNorm(WIDTH)),
    "late": lambda widths, size: Dense(widths, scaled(WIDTH, size), nn.GELU(), nn.LayerNorm(scaled(WIDTH, size))),
    "joint": lambda widths, _: Dense(widths, sum(widths), nn.ReLU()),
    "attention": AttentionFusion,
}
