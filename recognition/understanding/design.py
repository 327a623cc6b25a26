"""Which parts a network is made of. No torch here, so that a command's help can show them at once."""

from dataclasses import dataclass
from typing import Literal

Text = Literal["pretrained", "conformer", "attention", "convolution", "none"]
Audio = Literal["conformer", "attention", "convolution", "none"]
Fusion = Literal["linear", "late", "attention", "joint"]
Context = Literal["recurrent", "attention", "both", "none"]
Readout = Literal["words", "turn"]
Spotting = Literal["mark", "drop"]
Unit = Literal["utterance", "window"]


@dataclass(frozen=True)
class Design:
    # The pretrained text encoder. Any other text encoder starts from its word vectors.
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    text: Text = "pretrained"
    audio: Audio = "none"
    fusion: Fusion = "linear"
    context: Context = "recurrent"
    # Whether a label is read from the turn alone, or also from its strongest word.
    readout: Readout = "words"
    # What becomes of a word that is no keyword.
    spotting: Spotting = "mark"
    unit: Unit = "utterance"
    # Scales the widths of the papers' parts. At 1 they are as published.
    size: float = 1.0


def scaled(width: int, size: float) -> int:
    return width if size == 1 else max(8, 8 * round(width * size / 8))
