"""Conformer encoders for keywords and for filter banks, as in the activity-and-stage paper."""

from torch import Tensor, nn
from torch.nn import functional

from recognition.understanding.batch import Batch
from recognition.understanding.design import scaled
from recognition.understanding.ragged import Ragged
from recognition.understanding.sound import FILTER_BANKS_80

WIDTH, BLOCKS, HEAD_WIDTH, KERNEL = 256, 3, 32, 7
SUBSAMPLING = 4
DROPOUT = 0.15


class Block(nn.Module):
    """Half a feed-forward step, attention, convolution and the other half, each normalised after its residual."""

    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.heads, self.stride = width // HEAD_WIDTH if width % HEAD_WIDTH == 0 else 2, stride
        self.first, self.last = (
            nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)) for _ in range(2)
        )
        self.project, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.gate = nn.Sequential(nn.Linear(width, 2 * width), nn.GLU())
        self.depthwise = nn.Conv1d(width, width, KERNEL, stride, KERNEL // 2, groups=width)
        self.pointwise = nn.Sequential(nn.BatchNorm1d(width), nn.SiLU(), nn.Linear(width, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(4))

    def forward(self, steps: Ragged) -> Ragged:
        states = self._added(0, steps.values, self.first(steps.values) / 2)
        states = self._added(1, states, self.mix(steps.holding(self.project(states)).self_attended(self.heads)))
        local = steps.holding(self.gate(states)).through(self.depthwise, self.stride)
        states = self._added(2, states[steps.places % self.stride == 0], self.pointwise(local.values))
        return local.holding(self._added(3, states, self.last(states) / 2))

    def _added(self, norm: int, states: Tensor, change: Tensor) -> Tensor:
        added: Tensor = self.norms[norm](states + functional.dropout(change, DROPOUT, self.training))
        return added


class TextConformer(nn.Module):
    def __init__(self, words: int, size: float) -> None:
        super().__init__()
        self.width = scaled(WIDTH, size)
        self.words = nn.Embedding(words, self.width)
        self.blocks = nn.Sequential(*(Block(self.width, stride=1) for _ in range(BLOCKS)))

    def forward(self, batch: Batch, marks: Tensor | float) -> Ragged:
        encoded: Ragged = self.blocks(batch.by_turn(self.words(batch.tokens) + marks).with_positions())
        return encoded


class SoundConformer(nn.Module):
    """Sound has ten times as many steps as text, so it is subsampled first, and again by each block."""

    def __init__(self, size: float) -> None:
        super().__init__()
        self.width = scaled(WIDTH, size)
        self.subsample = nn.Conv1d(
            FILTER_BANKS_80.number, self.width, 2 * SUBSAMPLING - 1, SUBSAMPLING, SUBSAMPLING - 1
        )
        self.blocks = nn.Sequential(*(Block(self.width, stride=2) for _ in range(BLOCKS)))

    def forward(self, frames: Ragged) -> Ragged:
        steps = frames.through(self.subsample, SUBSAMPLING)
        encoded: Ragged = self.blocks(steps.holding(functional.gelu(steps.values)).with_positions())
        return encoded
