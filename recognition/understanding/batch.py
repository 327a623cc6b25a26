"""Turns as tensors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from recognition.understanding.ragged import Ragged
from recognition.understanding.text import ECHO_TURNS, Tokens, echoes

ROW_TOKENS = 128


class Turn(NamedTuple):
    tokens: Tokens
    # Seconds of silence before it.
    pause: float
    # Its spectrogram, for a network that hears.
    sound: Tensor | None = None


class Batch(NamedTuple):
    """Runs of equally many turns. Their tokens are packed into rows, since turns differ so much in length."""

    tokens: Tensor
    positions: Tensor
    echoes: Tensor
    # The turn that each token belongs to, counted through all runs. Padding belongs to one past the last.
    turns: Tensor
    pauses: Tensor
    sounds: Sequence[Tensor | None]

    def to(self, device: torch.device) -> "Batch":
        tokens, positions, echoed, turns, pauses = (tensor.to(device, non_blocking=True) for tensor in self[:5])
        return Batch(tokens, positions, echoed, turns, pauses, self.sounds)

    def by_turn(self, states: Tensor) -> Ragged:
        """From a vector for each place in the rows to a sequence for each turn."""
        is_word = self.turns < len(self.sounds)
        return Ragged(states[is_word], self.turns[is_word].bincount())


def pack(runs: Sequence[Sequence[Turn]], earlier: Sequence[Tokens] = ()) -> Batch:
    """`earlier` holds the turns that came just before the runs."""
    rows: list[list[list[int]]] = []
    count = 0
    for run in runs:
        recent = list(earlier)
        for tokens, *_ in run:
            if not rows or len(rows[-1][0]) + len(tokens) > ROW_TOKENS:
                rows.append([[], [], [], []])
            fields = tokens, range(len(tokens)), echoes(tokens, recent), [count] * len(tokens)
            for column, field in zip(rows[-1], fields, strict=True):
                column.extend(field)
            recent = [*recent, tokens][-ECHO_TURNS:]
            count += 1
    packed = np.zeros((4, len(rows), max(len(row[0]) for row in rows)), dtype=np.int64)
    packed[3] = count
    for index, row in enumerate(rows):
        packed[:, index, : len(row[0])] = row
    pauses = torch.tensor([[[squashed(turn.pause)] for turn in run] for run in runs])
    ids, positions, echoed, turns = torch.from_numpy(packed)
    return Batch(ids, positions, echoed, turns, pauses, [turn.sound for run in runs for turn in run])


def squashed(seconds: float) -> float:
    """A pause on a scale from 0 to about 2, on which overlapping speech is no pause and any long silence is alike."""
    return math.log1p(min(max(seconds, 0), 120)) / 2.5
