"""The model of "Progress Estimation and Phase Detection for Sequential Processes"."""

import math
from collections.abc import Mapping
from itertools import pairwise

import torch
from torch import Tensor, nn

from recognition.progress.senses import PAPER_SIDE, SOUND_FRAMES, Card, Senses, State
from recognition.understanding.convolution import SoundConvolution

WIDTH = 64
CHANNELS = (3, 8, 16, 32, 32)
# Completeness is taught in twenty steps. Within a quarter of one of 0 or 1, the process has not begun or is over.
STEPS = 20
EDGE = 1 / STEPS / 4
# The past half of a Gaussian, since the estimate may not wait for the future.
SMOOTHING = (-(torch.arange(-6, 1) ** 2) / (2 * 2.0**2)).softmax(0)


def rtanh(values: Tensor) -> Tensor:
    return values.tanh().relu()


def time_left(elapsed_s: Tensor, completeness: Tensor) -> Tensor:
    """The rest will go as fast as what is done has gone."""
    return elapsed_s / completeness * (1 - completeness)


class Mixture(nn.Module):
    """One Gaussian over completeness for each phase. The first and the last phase are told by thresholds."""

    weights: Tensor
    means: Tensor
    spreads: Tensor

    def __init__(self, phases: int) -> None:
        super().__init__()
        for name in ("weights", "means", "spreads"):
            self.register_buffer(name, torch.ones(phases))

    def fit(self, completeness: Tensor, phases: Tensor) -> None:
        for phase in range(len(self.weights)):
            own = completeness[phases == phase]
            self.weights[phase] = len(own) / len(phases)
            if len(own):
                self.means[phase], self.spreads[phase] = own.mean(), own.std(correction=0).clamp(min=EDGE)

    def forward(self, completeness: Tensor) -> Tensor:
        distance = (completeness[:, None] - self.means) / self.spreads
        likelihood = self.weights.log() - self.spreads.log() - distance**2 / 2
        phases = 1 + likelihood[:, 1:-1].argmax(1)
        phases[(completeness < EDGE) & (self.weights[0] > 0)] = 0
        phases[(completeness > 1 - EDGE) & (self.weights[-1] > 0)] = len(self.weights) - 1
        return phases


class Remembering(nn.Module):
    """An LSTM that keeps its state under its own name."""

    def __init__(self, name: str, inputs: int) -> None:
        super().__init__()
        self._key, self.lstm = f"lstm.{name}", nn.LSTM(inputs, WIDTH)
        # Its cells start with memories of 2 s to half an hour. Left at a few seconds, it never learns to count minutes.
        forgetting = torch.linspace(0, math.log(1800), WIDTH)
        self.lstm.get_parameter("bias_ih_l0").data[: 2 * WIDTH] = torch.cat([-forgetting, forgetting])

    def forward(self, seconds: Tensor, state: State) -> Tensor:
        outputs, memory = self.lstm(seconds, tuple(state[self._key]) if self._key in state else None)
        state[self._key] = torch.stack(memory)
        return torch.as_tensor(outputs)


class Branch(nn.Module):
    def __init__(self, name: str, shape: tuple[int, ...]) -> None:
        super().__init__()
        self.encoder: nn.Module = nn.Identity()
        width = shape[0]
        if name == "picture":
            stages = [(nn.Conv2d(*pair, 3, 2, 1), nn.GroupNorm(1, pair[1]), nn.ReLU()) for pair in pairwise(CHANNELS)]
            self.encoder = nn.Sequential(*(layer for stage in stages for layer in stage), nn.Flatten())
            width = CHANNELS[-1] * (PAPER_SIDE >> len(stages)) ** 2
        elif name == "sound":
            self.encoder = SoundConvolution(0.125, SOUND_FRAMES)
            width = self.encoder.width
        self.dense = nn.Sequential(nn.Linear(width, WIDTH), nn.ReLU(), nn.Dropout(0.1))
        self.remember = Remembering(name, WIDTH)

    def forward(self, values: Tensor, present: Tensor, state: State) -> Tensor:
        encode = self.encoder.embed if isinstance(self.encoder, SoundConvolution) else self.encoder
        return self.remember.forward(self.dense(encode(values.float())) * present[:, None], state)


class PaperNetwork(nn.Module):
    usual_s: Tensor

    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self.branches = nn.ModuleDict({name: Branch(name, shape) for name, shape in sorted(card.shapes.items())})
        inputs = WIDTH * len(self.branches)
        self.fuse = nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.regress = nn.Linear(WIDTH, 1)
        # Below zero the rectifier would pass no gradient.
        self.regress.bias.data.fill_(0.5)
        self.mixture = Mixture(card.phases)
        self.register_buffer("usual_s", torch.tensor(0.0))
        self.is_ordered = card.recipe == "paper"
        if not self.is_ordered:
            self.remember_phase, self.name_phase = Remembering("phase", WIDTH + 1), nn.Linear(WIDTH, card.phases)

    def forward(self, senses: Senses, before: Mapping[str, Tensor]) -> tuple[Tensor, Tensor | None, State]:
        """Each second's completeness and, for a process that does not run in order, its phase's logits."""
        state = dict(before)
        features = self.fuse(torch.cat([branch(*senses[name], state) for name, branch in self.branches.items()], 1))
        raw = rtanh(self.regress(features)[:, 0])
        recent = torch.cat([state.get("recent", raw[:1].expand(len(SMOOTHING) - 1)), raw])
        state["recent"] = recent[len(raw) :]
        completeness = recent.unfold(0, len(SMOOTHING), 1) @ SMOOTHING
        if self.is_ordered:
            return completeness, None, state
        context = self.remember_phase(torch.cat([features, completeness[:, None]], 1), state)
        return completeness, self.name_phase(context), state

    @torch.no_grad()
    def follow(self, senses: Senses, before: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, State]:
        """For each second the phase and the time left, which has no range. Then the state."""
        completeness, logits, state = self.forward(senses, before)
        phases = self.mixture(completeness) if logits is None else logits.argmax(1)
        elapsed_s = (phases > 0).cumsum(0) + before.get("elapsed_s", 0)
        remaining_s = torch.where(elapsed_s > 0, time_left(elapsed_s, completeness.clamp(min=EDGE)), self.usual_s)
        return phases, remaining_s.clamp(min=0)[:, None], state | {"elapsed_s": elapsed_s[-1]}
