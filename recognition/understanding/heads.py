"""The network's outputs: named groups of labels, side by side in one vector."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import torch
from torch import Tensor

# In these heads exactly one label is true. In the others any number are.
EXCLUSIVE = ("intention", "phase")

Chances = Mapping[str, Mapping[str, float]]


class Heads:
    def __init__(self, labels: Mapping[str, Sequence[str]]) -> None:
        self.labels = {head: list(names) for head, names in labels.items()}
        ends = list(accumulate(map(len, labels.values()), initial=0))
        self.columns = {head: slice(*span) for head, *span in zip(labels, ends, ends[1:], strict=False)}
        self.size = ends[-1]
        pairs = ((head, name) for head, names in labels.items() for name in names)
        self.column = {pair: column for column, pair in enumerate(pairs)}

    def chances(self, logits: Tensor, calibration: Tensor | None = None) -> Tensor:
        if calibration is not None:
            logits = logits * calibration[0] + calibration[1]
        parts = [(head, logits[..., columns]) for head, columns in self.columns.items()]
        return torch.cat([part.softmax(-1) if head in EXCLUSIVE else part.sigmoid() for head, part in parts], -1)

    def named(self, chances: Tensor) -> Chances:
        values = chances.tolist()
        return {head: dict(zip(names, values[self.columns[head]], strict=True)) for head, names in self.labels.items()}
