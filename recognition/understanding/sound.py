"""Log-mel spectrograms, in the form that each audio encoder reads."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from recognition.audio.decode import SAMPLE_RATE
from recognition.understanding.design import Audio
from recognition.understanding.excerpts import Samples

# An encoder hears the last six seconds of a turn: its cost grows faster than its length.
HEARD_S = 6


class Bands(NamedTuple):
    number: int
    window_ms: int
    hop_ms: int

    @property
    def per_second(self) -> int:
        return 1000 // self.hop_ms


FILTER_BANKS_80, MFSC_40, MFSC_64 = Bands(80, 25, 10), Bands(40, 25, 10), Bands(64, 40, 20)
BANDS: dict[Audio, Bands] = {"conformer": FILTER_BANKS_80, "attention": MFSC_40, "convolution": MFSC_64}


def spectrogram(samples: Samples, bands: Bands) -> Tensor:
    """(frames, bands), about zero whatever the microphone's gain. Half precision, since training keeps them all."""
    if not len(samples):
        return silence(bands)
    logs: Tensor = _mel(bands)(torch.tensor(samples, dtype=torch.float32)).T.log1p()
    return ((logs - logs.mean()) / 4).half().contiguous()


def silence(bands: Bands) -> Tensor:
    """What stands for a turn that has no sound."""
    return torch.zeros(1, bands.number, dtype=torch.half)


@cache
def _mel(bands: Bands) -> nn.Module:
    # Imported late: only a network that hears needs it.
    from torchaudio.transforms import MelSpectrogram

    window, hop = (SAMPLE_RATE * ms // 1000 for ms in (bands.window_ms, bands.hop_ms))
    mel: nn.Module = MelSpectrogram(
        SAMPLE_RATE, 1 << window.bit_length(), window, hop, n_mels=bands.number, pad_mode="constant"
    )
    return mel
