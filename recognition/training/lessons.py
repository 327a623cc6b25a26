"""Runs of labelled rows as batches, and the loss on one."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from recognition.training.corpus import ANY, Row
from recognition.training.runs import Said, pauses
from recognition.understanding.batch import Batch, Turn, pack
from recognition.understanding.heads import EXCLUSIVE, Heads
from recognition.understanding.model import Tokeniser
from recognition.understanding.network import Network, Output

HEAD_WEIGHTS = {"done": 2.0, "activity_stage": 0.5, "about": 0.5, "phase": 0.4, "handover": 2.0}
ALONE_WEIGHT = 0.15

# The runs of one step, given the share of training that is done.
Draw = Callable[[Random, float], Sequence[Sequence[Said]]]


class Lesson(NamedTuple):
    batch: Batch
    targets: Tensor
    known: Tensor


class Lessons(Dataset[Lesson]):
    """One lesson for each step. The seed and the step's number decide it."""

    def __init__(self, draw: Draw, tokeniser: Tokeniser, heads: Heads, steps: int, seed: int) -> None:
        self._draw, self._tokeniser, self._heads, self.steps, self.seed = draw, tokeniser, heads, steps, seed

    def __getitem__(self, step: int) -> Lesson:
        runs = self._draw(Random(f"{self.seed}:{step}"), step / self.steps)
        return Lesson(packed(runs, self._tokeniser), *targets_of([row for run in runs for row, _ in run], self._heads))

    def feed(self, device: torch.device) -> Callable[[int], Lesson]:
        """Gives the lessons in order, from whichever step is asked for first. For a GPU they are made ahead."""
        workers, ahead = 2 * (device.type == "cuda"), None

        def lesson(step: int) -> Lesson:
            nonlocal ahead
            # With a generator of its own, the loader leaves the run's random numbers alone.
            ahead = ahead or iter(
                DataLoader(
                    self, None, sampler=range(step, self.steps), num_workers=workers, generator=torch.Generator()
                )
            )
            return Lesson(*(part.to(device) for part in next(ahead)))

        return lesson


def packed(runs: Sequence[Sequence[Said]], tokeniser: Tokeniser) -> Batch:
    return pack([[Turn(tokeniser.turns(row.text)[0], pause, row.sound) for row, pause in run] for run in runs])


def targets_of(rows: Sequence[Row], heads: Heads) -> tuple[Tensor, Tensor]:
    """For each row and label, its truth and whether that is known."""
    targets, known = np.zeros((len(rows), heads.size), np.float32), np.ones((len(rows), heads.size), bool)
    for index, row in enumerate(rows):
        for head, name in row.unknown:
            if name == ANY:
                known[index, heads.columns[head]] = False
            elif (head, name) in heads.column:
                known[index, heads.column[head, name]] = False
        true, false = ([heads.column[x] for x in labels if x in heads.column] for labels in (row.labels, row.denied))
        targets[index, true], known[index, true + false] = 1, True
    for columns in (heads.columns[head] for head in EXCLUSIVE):
        count = targets[:, columns].sum(1, keepdims=True)
        targets[:, columns] /= count.clip(min=1)
        known[:, columns] = count > 0
    return torch.from_numpy(targets), torch.from_numpy(known)


def head_weights(heads: Heads) -> Tensor:
    return torch.tensor([HEAD_WEIGHTS.get(head, 1.0) for head, _ in heads.column])


def run(network: Network, batch: Batch, nudge: Tensor | float = 0.0) -> Output:
    """In half precision where that is faster: in a large encoder, on hardware that has it."""
    has_it = network.device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    with torch.autocast(network.device.type, torch.bfloat16, has_it and network.design.text == "pretrained"):
        return network.forward(batch, nudge=nudge)


def loss_of(output: Output, heads: Heads, targets: Tensor, weights: Tensor) -> Tensor:
    def loss(logits: Tensor) -> Tensor:
        logits = logits.flatten(0, 1).float()
        losses = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        for columns in (heads.columns[head] for head in EXCLUSIVE):
            losses[:, columns] = -targets[:, columns] * logits[:, columns].log_softmax(-1)
        return (losses * weights).sum(1).mean()

    return loss(output.logits) + ALONE_WEIGHT * loss(output.alone)


@torch.no_grad()
def predict(network: Network, tokeniser: Tokeniser, rows: Sequence[Row]) -> Tensor:
    """The logits for each row of a case."""
    batch = packed([list(zip(rows, pauses(rows), strict=True))], tokeniser)
    return network.forward(batch.to(network.device)).logits[0].cpu()
