"""Trains the paper's model, end to end on whole cases."""

import math
from collections.abc import Callable, Sequence
from random import Random
from statistics import mean

import torch
from torch import Tensor
from torch.nn import functional

from recognition.progress.paper import STEPS, Mixture, PaperNetwork
from recognition.progress.senses import Card
from recognition.progress.training.truth import Course
from recognition.training.loop import optimise

ALPHA, BETA = 0.6, 0.4
RATE = 3e-3
# Training starts on two cases, and takes in another whenever a step's loss is under this.
LEARNT = 0.1


def stepwise(course: Course) -> Tensor:
    """The middle of each twentieth of the stay, with 0 before it and 1 after."""
    steps = ((course.truth.completeness_at(course.seconds) * STEPS).floor() + 0.5) / STEPS
    return steps.clamp(max=1) * (course.seconds >= course.truth.arrival)


def conditional_loss(completeness: Tensor, phases: Tensor, mixture: Mixture) -> Tensor:
    """Nothing where the phase comes out right, and elsewhere the distance from the true phase's mean."""
    is_wrong = mixture.forward(completeness.detach()) != phases
    return (is_wrong * (completeness - mixture.means[phases]).abs()).mean()


def train_paper(card: Card, courses: Sequence[Course], epochs: float, on_step: Callable[[], object]) -> PaperNetwork:
    torch.manual_seed(card.seed)
    network, steps, taught = PaperNetwork(card), math.ceil(epochs * len(courses)), 2
    labels = [(course, course.truth.phase_at(course.seconds)) for course in courses]
    true_completeness = torch.cat([course.truth.completeness_at(course.seconds) for course in courses])
    network.mixture.fit(true_completeness, torch.cat([phases for _, phases in labels]))
    network.usual_s.fill_(mean(course.truth.stay_s for course in courses))

    def loss(step: int) -> Tensor:
        nonlocal taught
        # Every case is in by a quarter of the way, however the loss goes.
        taught = max(taught, 4 * len(courses) * step // steps)
        course, phases = Random(f"{card.seed}:{step}").choice(labels[:taught])
        completeness, logits, _ = network.forward(course.senses, {})
        if logits is None:
            wrong_phase = conditional_loss(completeness, phases, network.mixture)
        else:
            wrong_phase = functional.cross_entropy(logits, phases)
        total = ALPHA * (completeness - stepwise(course)).abs().mean() + BETA * wrong_phase
        taught += total.item() < LEARNT
        return total

    optimise(network, loss, steps, RATE, on_progress=lambda *_: on_step())
    return network
