"""Sequences of unequal length, laid end to end: most layers then spend nothing on padding, and count none in a norm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Ragged:
    values: Tensor
    lengths: Tensor
    # How a sequence is best summed up, in the view of the part that made it.
    pooling: Literal["mean", "amax"] = "mean"

    @classmethod
    def of(cls, sequences: Sequence[Tensor]) -> "Ragged":
        values = torch.cat(list(sequences))
        return cls(values, torch.tensor([len(sequence) for sequence in sequences], device=values.device))

    @property
    def owners(self) -> Tensor:
        return torch.repeat_interleave(self.lengths)

    @property
    def places(self) -> Tensor:
        """Each step's place in its own sequence."""
        firsts = self.lengths.cumsum(0) - self.lengths
        return torch.arange(len(self.values), device=self.values.device) - firsts[self.owners]

    @property
    def mask(self) -> Tensor:
        return torch.arange(int(self.lengths.max()), device=self.values.device) < self.lengths[:, None]

    def holding(self, values: Tensor) -> "Ragged":
        return replace(self, values=values)

    def padded(self) -> Tensor:
        mask = self.mask
        grid = self.values.new_zeros(mask.numel(), self.values.shape[1])
        return grid.index_copy(0, mask.flatten().nonzero()[:, 0], self.values).view(*mask.shape, -1)

    def unpadded(self, grid: Tensor) -> "Ragged":
        return self.holding(grid.flatten(0, 1).index_select(0, self.mask.flatten().nonzero()[:, 0]))

    def through(self, layer: Callable[[Tensor], Tensor], stride: int = 1) -> "Ragged":
        """After a convolution in time, which never reaches from one sequence into the next."""
        return replace(self, lengths=-(-self.lengths // stride)).unpadded(layer(self.padded().mT).mT)

    def shifted(self, steps: int) -> Tensor:
        """For each step, the one that many earlier in its sequence, or zeros."""
        return self.values.roll(steps, 0) * (self.places >= steps)[:, None]

    def pooled(self) -> Tensor:
        empty = torch.zeros(len(self.lengths), self.values.shape[1], device=self.values.device)
        owners = self.owners[:, None].expand_as(self.values)
        return empty.scatter_reduce(0, owners, self.values.float(), self.pooling, include_self=False)

    def with_positions(self) -> "Ragged":
        """Adds the transformer's sinusoids."""
        width = self.values.shape[1]
        angles = self.places[:, None] / 10_000 ** (torch.arange(0, width, 2, device=self.values.device) / width)
        return self.holding(self.values + torch.cat([angles.sin(), angles.cos()], 1))

    def self_attended(self, heads: int) -> Tensor:
        """The values are each step's queries, keys and values, side by side."""
        query, key, value = torch.unflatten(self.padded(), -1, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, self.mask[:, None, None])
        return self.unpadded(attended.transpose(1, 2).flatten(2)).values


def end_to_end(parts: Sequence[Ragged]) -> Ragged:
    """Each sequence of the first part, followed by its fellows in the others."""
    order = torch.cat([part.owners for part in parts]).argsort(stable=True)
    values = torch.cat([part.values for part in parts]).index_select(0, order)
    return Ragged(values, torch.stack([part.lengths for part in parts]).sum(0))
