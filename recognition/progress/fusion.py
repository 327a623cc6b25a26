"""Our own watcher: each sense says which phase a second looks like, and an estimator reads how that has gone."""

import math
from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn

from recognition.progress.estimator import Estimator, Steady
from recognition.progress.senses import SOUND_FRAMES, Card, Sensed, Senses, State
from recognition.understanding.convolution import SoundConvolution

# Fading averages look back about this many seconds.
SECONDS = torch.tensor([[3.0], [15.0], [60.0], [240.0]])
SECONDS_AT_ONCE = 256


class PictureReader(nn.Module):
    """A linear layer on the pretrained encoder, which a site has too few cases to improve."""

    def __init__(self, width: int, phases: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.BatchNorm1d(width, eps=0.1, affine=False), nn.Dropout(0.3), nn.Linear(width, phases)
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.as_tensor(self.layers(features.float()))


class SoundReader(nn.Module):
    def __init__(self, phases: int) -> None:
        super().__init__()
        self.encoder = SoundConvolution(0.125, SOUND_FRAMES)
        self.answer = nn.Sequential(nn.Dropout(0.2), nn.Linear(self.encoder.width, phases))

    def forward(self, maps: Tensor) -> Tensor:
        return torch.as_tensor(self.answer(self.encoder.embed(maps)))


def new_reader(name: str, card: Card) -> nn.Module | None:
    """Signals need none."""
    if name == "picture":
        return PictureReader(card.shapes[name][0], card.phases)
    return SoundReader(card.phases) if name == "sound" else None


@torch.no_grad()
def read(reader: nn.Module, sensed: Sensed) -> Sensed:
    chances = torch.cat([reader(part).softmax(-1) for part in torch.split(sensed.values, SECONDS_AT_ONCE)])
    return Sensed(chances, sensed.present).only(sensed.present)


def remember(signals: Senses, state: Mapping[str, Tensor]) -> tuple[Tensor, State]:
    """The estimator's features for each second, and the memory after the last."""
    parts = [part.float() for _, (values, present) in sorted(signals.items()) for part in (values, present[:, None])]
    now = torch.cat([*parts, torch.ones(len(parts[0]), 1)], 1)
    nothing = torch.zeros(now.shape[1])
    lately = torch.stack(list(_fading(now, state.get("lately", nothing))))
    peak = lately[:, 0].cummax(0).values.maximum(state.get("peak", nothing))
    total = now.cumsum(0) + state.get("total", nothing)
    clock = total[:, -1:]
    last_on = (clock * (lately[:, 0] > 0.5)).cummax(0).values.maximum(state.get("last_on", nothing))
    since = ((clock - last_on) / 30).log1p() / 3 * (last_on > 0)
    features = torch.cat([now, lately.flatten(1).sqrt(), peak, (total / 30).log1p() / 3, since], 1)
    return features, {"lately": lately[-1], "peak": peak[-1], "total": total[-1], "last_on": last_on[-1]}


def _fading(seconds: Tensor, average: Tensor) -> Iterator[Tensor]:
    shares = 1 / SECONDS
    for now in seconds:
        yield (average := average.lerp(now, shares))


class Fusion(nn.Module):
    def __init__(self, card: Card) -> None:
        super().__init__()
        self.card = card
        self.readers = nn.ModuleDict({name: reader for name in card.shapes if (reader := new_reader(name, card))})
        widths = {name: card.phases if name in self.readers else shape[0] for name, shape in card.shapes.items()}
        features, _ = remember({name: Sensed(torch.zeros(1, n), torch.ones(1)) for name, n in widths.items()}, {})
        self.estimator = Estimator(features.shape[1], card.phases)

    def follow(self, senses: Senses, state: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, State]:
        """For each second the phase, and the time left between the ends of its range. Then the state."""
        signals = {name: read(self.readers[name], own) if name in self.readers else own for name, own in senses.items()}
        return follow_signals(self.estimator, signals, state)


@torch.no_grad()
def follow_signals(estimator: Estimator, signals: Senses, state: Mapping[str, Tensor]) -> tuple[Tensor, Tensor, State]:
    features, memory = remember(signals, state)
    chances, remaining_s = estimator.forward(features)
    phase, changed_at, went_back = state.get("steady", torch.tensor([0, -math.inf, 0])).tolist()
    steady, phases = Steady(int(phase), changed_at, bool(went_back)), []
    for second, row in enumerate(chances.tolist(), int(memory["total"][-1]) - len(chances)):
        steady = steady.after(row, second)
        phases.append(steady.phase)
    return torch.tensor(phases), remaining_s, memory | {"steady": torch.tensor(steady, dtype=torch.float32)}
