"""Trains our own watcher in two stages, so that its estimator learns from the mistakes that its readers really make."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import torch
from torch import nn
from torch.nn import functional

from recognition.progress.estimator import Estimator
from recognition.progress.fusion import Fusion, new_reader, read, remember
from recognition.progress.senses import Card, Sensed
from recognition.progress.training.fitting import Lesson, fit_estimator
from recognition.progress.training.truth import Course, Truth
from recognition.training.loop import optimise

READER_STEPS_AN_EPOCH, ESTIMATOR_STEPS_AN_EPOCH = 6, 15
SECONDS_A_STEP = 48
# Neighbouring seconds teach much the same, so no more than this many of a case are kept.
ROWS_A_CASE = 300
VARIANTS = 6


Folds = Sequence[Sequence[Course]]


def read_left_out(card: Card, folds: Folds, epochs: float, on_step: Callable[[], object]) -> Folds:
    """The cases as signals, with the picture and the sound read by readers that were trained on the other folds."""
    signals = []
    for fold in folds:
        readers = _readers(card, [course for other in folds if other is not fold for course in other], epochs, on_step)
        signals.append(
            [replace(c, senses={**c.senses, **{n: read(r, c.senses[n]) for n, r in readers.items()}}) for c in fold]
        )
    return signals


def train_fusion(card: Card, folds: Folds, signals: Folds, epochs: float, on_step: Callable[[], object]) -> Fusion:
    network = Fusion(card)
    network.readers.update(_readers(card, [course for fold in folds for course in fold], epochs, on_step))
    network.estimator = train_estimator(card, signals, epochs)
    return network.eval()


def train_estimator(card: Card, signals: Folds, epochs: float) -> Estimator:
    random = Random(card.seed)
    lessons = [
        [[_lesson(course), *(_lesson(_varied(course, random)) for _ in range(VARIANTS))] for course in fold]
        for fold in signals
    ]
    return fit_estimator(lessons, card.phases, math.ceil(ESTIMATOR_STEPS_AN_EPOCH * epochs), card.seed)


def _readers(
    card: Card, courses: Sequence[Course], epochs: float, on_step: Callable[[], object]
) -> dict[str, nn.Module]:
    torch.manual_seed(card.seed)
    readers = {name: reader for name in card.shapes if (reader := new_reader(name, card))}
    for name, reader in readers.items():
        _fit_reader(reader, name, courses, math.ceil(READER_STEPS_AN_EPOCH * epochs), on_step)
    return readers


def _fit_reader(
    reader: nn.Module, name: str, courses: Sequence[Course], steps: int, on_step: Callable[[], object]
) -> None:
    values = [course.senses[name].values for course in courses]
    moments = [
        (number, second, phase)
        for number, course in enumerate(courses)
        for second, (present, phase) in enumerate(
            zip(course.senses[name].present.tolist(), course.truth.phase_at(course.seconds).tolist(), strict=True)
        )
        if present
    ]

    def loss(step: int) -> torch.Tensor:
        chosen = Random(step).choices(moments, k=SECONDS_A_STEP)
        logits = reader(torch.stack([values[number][second] for number, second, _ in chosen]))
        return functional.cross_entropy(logits, torch.tensor([phase for *_, phase in chosen]), label_smoothing=0.02)

    if moments:
        optimise(reader, loss, steps, 3e-3, on_progress=lambda *_: on_step())
    reader.eval()


def _lesson(course: Course) -> Lesson:
    features, _ = remember(course.senses, {})
    kept = slice(None, None, math.ceil(len(features) / ROWS_A_CASE))
    return course.truth.lesson(
        features[kept].clone(), course.seconds[kept], course.truth.phase_at(course.seconds[kept])
    )


def _varied(course: Course, random: Random) -> Course:
    """Each phase at a pace of its own, so that the clock alone never tells it. Senses fail, for a while or for good."""
    phases = course.truth.phase_at(course.seconds)
    paces = torch.tensor([random.lognormvariate(-0.045, 0.3) for _ in range(int(phases.max()) + 1)])
    ends = paces[phases].cumsum(0)
    source = torch.searchsorted(ends, torch.arange(math.ceil(ends[-1])).float(), right=True).clamp(max=len(ends) - 1)
    times = (course.truth.arrival, course.truth.departure)
    arrival, departure = (float(torch.searchsorted(source, math.ceil(time))) for time in times)
    truth = Truth(torch.arange(len(source)).float(), phases[source], arrival, departure, len(source))
    senses = {name: Sensed(values[source], present[source]) for name, (values, present) in course.senses.items()}
    if random.random() < 0.5:
        name, kept = random.choice(sorted(senses)), torch.ones(len(source), dtype=torch.bool)
        first = random.randrange(len(source))
        brief = slice(first, first + len(source) // 10)
        kept[random.choice([brief, slice(first, None), slice(None)]) if len(senses) > 1 else brief] = False
        senses[name] = senses[name].only(kept)
    return Course(senses, truth)
