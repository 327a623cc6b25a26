"""The multimodal attention network's parts: attention over words, over sub-maps of a spectrogram, and over both."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.understanding.batch import Batch
from recognition.understanding.design import scaled
from recognition.understanding.ragged import Ragged, end_to_end
from recognition.understanding.sound import MFSC_40

HEADS = 4
TEXT_WIDTHS, TEXT_HEAD_WIDTHS = (200, 160, 100, 60), (36, 36, 16, 16)
# The frames in a sub-map. They are a band's features, so this is also the width at which text and sound meet.
SHARED = 30
DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self, before: int, after: int, head_width: int) -> None:
        super().__init__()
        self.project, self.mix = nn.Linear(before, 3 * HEADS * head_width), nn.Linear(HEADS * head_width, after)
        self.carry = nn.Identity() if before == after else nn.Linear(before, after, bias=False)
        self.feed = nn.Sequential(nn.Linear(after, after), nn.ReLU(), nn.Linear(after, after), nn.Dropout(DROPOUT))
        self.mix_norm, self.feed_norm = nn.BatchNorm1d(after), nn.BatchNorm1d(after)

    def forward(self, steps: Ragged) -> Ragged:
        attended = self.mix(steps.holding(self.project(steps.values)).self_attended(HEADS))
        states = self.mix_norm(self.carry(steps.values) + functional.dropout(attended, DROPOUT, self.training))
        return steps.holding(self.feed_norm(states + self.feed(states)))


def _shared_layers(count: int, head_width: int) -> nn.Sequential:
    return nn.Sequential(*(Layer(SHARED, SHARED, head_width) for _ in range(count)))


class TextAttention(nn.Module):
    """Four layers, each narrower than the last."""

    width = SHARED

    def __init__(self, words: int, size: float) -> None:
        super().__init__()
        widths = [*(max(scaled(width, size), SHARED) for width in TEXT_WIDTHS), SHARED]
        self.words = nn.Embedding(words, widths[0])
        shapes = zip(pairwise(widths), TEXT_HEAD_WIDTHS, strict=True)
        self.layers = nn.Sequential(*(Layer(*pair, scaled(head_width, size)) for pair, head_width in shapes))

    def forward(self, batch: Batch, marks: Tensor | float) -> Ragged:
        encoded: Ragged = self.layers(batch.by_turn(self.words(batch.tokens) + marks).with_positions())
        return encoded


class SoundAttention(nn.Module):
    """Three layers within each sub-map, whose bands attend to each other, and then two across the sub-maps."""

    width = SHARED

    def __init__(self, size: float) -> None:
        super().__init__()
        self.within, self.across = _shared_layers(3, scaled(16, size)), _shared_layers(2, scaled(9, size))

    def forward(self, frames: Ragged) -> Ragged:
        padded = frames.padded()
        grid = torch.unflatten(functional.pad(padded, (0, 0, 0, -padded.shape[1] % SHARED)), 1, (-1, SHARED)).mT
        maps = Ragged(grid, -(-frames.lengths // SHARED)).unpadded(grid)
        bands = Ragged(maps.values.flatten(0, 1), torch.full_like(maps.owners, MFSC_40.number))
        summaries = self.within(bands.with_positions()).values.unflatten(0, (-1, MFSC_40.number)).mean(1)
        encoded: Ragged = self.across(maps.holding(summaries).with_positions())
        return encoded


class AttentionFusion(nn.Module):
    """Words and sub-maps become one sequence, which two layers weigh and which is then summed."""

    width = SHARED

    def __init__(self, widths: Sequence[int], size: float) -> None:
        super().__init__()
        self.fit = nn.ModuleList(nn.Identity() if width == SHARED else nn.Linear(width, SHARED) for width in widths)
        self.layers, self.norm = _shared_layers(2, scaled(9, size)), nn.LayerNorm(SHARED)

    def forward(self, parts: Sequence[Ragged]) -> Tensor:
        shared = end_to_end([part.holding(fit(part.values).float()) for part, fit in zip(parts, self.fit, strict=True)])
        # The paper sums a fixed number of steps. Ours vary, and normalised, their sum and their mean are the same.
        return self.norm.forward(self.layers(shared).pooled())
