"""From what is remembered of a process to its phase and the time left. Every input ends here, but the paper's."""

from collections.abc import Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cdss.protocol.facts import PHASES, Outlook

MEMBERS = 8
WIDTH = 32
# A phase begins once it is this likely to have begun, and is taken back once it is this likely not to have.
SURE = 0.7
# No change of phase is reversed sooner than this.
DWELL_S = 10


class Ensemble(nn.Module):
    """Small networks side by side, since a hundred cases leave any one of them erratic."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.read = nn.Parameter(torch.randn(MEMBERS, inputs, WIDTH) * (3 * inputs) ** -0.5)
        self.read_bias = nn.Parameter(torch.zeros(MEMBERS, 1, WIDTH))
        self.answer = nn.Parameter(torch.randn(MEMBERS, WIDTH, outputs) * (3 * WIDTH) ** -0.5)
        self.answer_bias = nn.Parameter(torch.zeros(MEMBERS, 1, outputs))

    def forward(self, features: Tensor) -> Tensor:
        """Takes rows, or rows for each member, and gives each member's answers."""
        return functional.gelu(features @ self.read + self.read_bias) @ self.answer + self.answer_bias


class Timer(nn.Module):
    """The seconds left that one case in ten, five in ten and nine in ten stay under."""

    unit_s: Tensor
    # Widens the range, until it holds on cases that were left out of training.
    stretch: Tensor

    def __init__(self, inputs: int, unit_s: float = 1) -> None:
        super().__init__()
        self.ensemble = Ensemble(inputs, 3)
        self.register_buffer("unit_s", torch.tensor(float(unit_s)))
        self.register_buffer("stretch", torch.tensor(1.0))

    def members(self, features: Tensor) -> Tensor:
        below, middle, above = self.ensemble.forward(features).unbind(-1)
        median = functional.softplus(middle + 1)
        return torch.stack([median * below.sigmoid(), median, median + functional.softplus(above)], -1) * self.unit_s

    def forward(self, features: Tensor) -> Tensor:
        return stretched(self.members(features).mean(0), self.stretch)


def stretched(quantiles: Tensor, stretch: Tensor | float) -> Tensor:
    median = quantiles[..., 1:2].clamp(min=1e-3)
    return median * (quantiles / median) ** stretch


class Estimator(nn.Module):
    def __init__(self, inputs: int, phases: int) -> None:
        super().__init__()
        self.phase, self.timer = Ensemble(inputs, phases), Timer(inputs)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """For each row, the chance of each phase, and the three times left."""
        return self.phase.forward(features).softmax(-1).mean(0), self.timer.forward(features)


class Steady(NamedTuple):
    """The phase that is shown, which does not follow every wobble of the chances."""

    phase: int = 0
    changed_at: float = -inf
    went_back: bool = False

    def after(self, chances: Sequence[float], time: float) -> "Steady":
        not_begun = list(accumulate(chances[:-1]))
        surely, possibly = (sum(chance < bar for chance in not_begun) for bar in (1 - SURE, SURE))
        phase = min(max(self.phase, surely), possibly)
        goes_back = phase < self.phase
        if phase == self.phase or (goes_back != self.went_back and time - self.changed_at < DWELL_S):
            return self
        return Steady(phase, time, goes_back)


def outlook_of(phase: int, seconds: Sequence[float]) -> Outlook:
    """`seconds` is the time left, alone or between the ends of its range."""
    rounded = [0 if PHASES[phase] == "departure" else 5 * max(round(each / 5), 1) for each in seconds]
    range_s = (rounded[0], rounded[-1]) if len(rounded) > 1 else None
    return Outlook(phase=PHASES[phase], remaining_s=rounded[len(rounded) // 2], range_s=range_s)
