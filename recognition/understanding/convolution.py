"""The intention paper's two convolutional networks."""

from dataclasses import replace
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.understanding.batch import Batch
from recognition.understanding.design import scaled
from recognition.understanding.ragged import Ragged
from recognition.understanding.sound import MFSC_64

WORD_WIDTH, PHRASE_LENGTHS, FILTERS = 300, (1, 2, 3), 300
CHANNELS, SOUND_WIDTH, FRAMES = (32, 64, 128, 128), 1024, 256


class TextConvolution(nn.Module):
    """Filters of one, two and three words, each kept where it answers most."""

    def __init__(self, words: int, size: float) -> None:
        super().__init__()
        word_width, filters = scaled(WORD_WIDTH, size), scaled(FILTERS, size)
        self.width = filters * len(PHRASE_LENGTHS)
        self.words = nn.Embedding(words, word_width)
        self.filters = nn.ModuleList(nn.Linear(length * word_width, filters) for length in PHRASE_LENGTHS)

    def forward(self, batch: Batch, marks: Tensor | float) -> Ragged:
        words = batch.by_turn(self.words(batch.tokens) + marks)
        earlier = [words.shifted(steps) for steps in range(max(PHRASE_LENGTHS))]
        pairs = zip(PHRASE_LENGTHS, self.filters, strict=True)
        maps = torch.cat([filters(torch.cat(earlier[:length], 1)) for length, filters in pairs], 1)
        return replace(words, values=maps.relu(), pooling="amax")


class SoundConvolution(nn.Module):
    """A spectrogram stretched to one length, with its deltas and double deltas: four convolutions and poolings."""

    def __init__(self, size: float, frames: int = FRAMES) -> None:
        super().__init__()
        self.width, self._frames = scaled(SOUND_WIDTH, size), frames
        channels = [3, *(scaled(count, size) for count in CHANNELS)]
        stages = [(nn.Conv2d(*pair, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()) for pair in pairwise(channels)]
        cells = (frames >> len(CHANNELS)) * (MFSC_64.number >> len(CHANNELS))
        self.layers = nn.Sequential(
            *(layer for stage in stages for layer in stage),
            nn.Flatten(),
            nn.Linear(channels[-1] * cells, self.width),
            nn.ReLU(),
        )

    def forward(self, frames: Ragged) -> Ragged:
        maps = torch.cat([self._stretched(one[None]) for one in torch.split(frames.values, frames.lengths.tolist())])
        return Ragged(self.embed(maps), torch.ones_like(frames.lengths))

    def embed(self, maps: Tensor) -> Tensor:
        """One vector for each of several spectrograms of one length."""
        static = self._stretched(maps.float())
        [delta] = torch.gradient(static, dim=1)
        [double_delta] = torch.gradient(delta, dim=1)
        # With the channels last in memory, which is several times faster on a processor.
        vectors: Tensor = self.layers(torch.stack([static, delta, double_delta], -1).permute(0, 3, 1, 2))
        return vectors

    def _stretched(self, maps: Tensor) -> Tensor:
        if maps.shape[1] == self._frames:
            return maps
        stretched: Tensor = functional.interpolate(maps[:, None], (self._frames, maps.shape[2]), mode="bicubic")
        return stretched[:, 0]
