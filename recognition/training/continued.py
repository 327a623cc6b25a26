"""Teaches a trained model further cases, in minutes on a processor, without its losing what it knew.

Part of each step rehearses old material, the lower layers stay as they are, and whatever a row leaves unlabelled is
held to what the old model says of it.
"""

import math
import shutil
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from recognition.progress import speech
from recognition.training import provenance
from recognition.training.calibration import TICK_PRECISION, lowest_tick
from recognition.training.corpus import Case, Label, digest, heads_of, with_sound
from recognition.training.lessons import Lessons, head_weights, loss_of, predict, run
from recognition.training.loop import OnProgress, optimise
from recognition.training.measures import Predicted, tick_scores
from recognition.training.new_labels import learning_faster, widened
from recognition.training.phrasebook import Phrasebook
from recognition.training.recipe import UntrainableError
from recognition.training.runs import RUN_TURNS, Runs, Said
from recognition.training.trainer import rate_groups
from recognition.training.windowing import windowed
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.heads import Heads
from recognition.understanding.model import SHIPPED, Model, load_model, save_model
from recognition.understanding.network import Network
from recognition.understanding.weights import compress

# Of new cases. With cases to replay there are as many again of rehearsal, and else one of the phrasebook.
RUNS_PER_STEP = 2
EPOCHS, FEWEST_STEPS, MOST_STEPS = 5, 80, 400
SET_ASIDE = 5
CASES_TO_TICK = 5


class Pace(NamedTuple):
    encoder_rate: float
    head_rate: float
    # How much a new row that shows an item done counts, beside one that does not.
    tick_weight: float


WITH_REPLAY, ALONE = Pace(4e-5, 1.5e-4, 1), Pace(1e-4, 4e-4, 2)


@dataclass(frozen=True)
class Taught:
    path: Path
    version: str
    tick: float
    new_labels: Sequence[Label]
    offered_only: Sequence[str]
    # The cases that checked the threshold, and were not taught.
    set_aside: Sequence[str]


def continue_training(
    weights: Path,
    cases: Sequence[Case],
    out: Path,
    *,
    replay: Sequence[Case] = (),
    seed: int = 0,
    epochs: float | None = None,
    on_progress: OnProgress | None = None,
) -> Taught:
    """`replay` holds cases that the model already knows. Without any, it rehearses the phrasebook alone."""
    if not any(row.labels or row.denied for case in cases for row in case.rows):
        raise UntrainableError("no row has a label, so there is nothing to learn")
    if (path := out / SHIPPED.name).resolve() == weights.resolve():
        raise UntrainableError(f"{path} is the model to start from: write to another folder")
    old = load_model(weights)
    names = {case.name for case in cases}
    cases, replay = _as_read_by(old, cases), _as_read_by(old, [case for case in replay if case.name not in names])
    checks = Random(seed).sample(cases, len(cases) // SET_ASIDE)
    taught = [case for case in cases if case not in checks]
    heads = Heads(
        {head: [*dict.fromkeys(old.heads.labels[head] + its)] for head, its in heads_of(taught).labels.items()}
    )
    new_labels = [label for label in heads.column if label not in old.heads.column]
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / f"continued-{digest([*taught, *replay], old.version, seed, epochs)}.checkpoint"
    teacher, student = (widened(load_model(weights), heads) for _ in range(2))
    _teach(
        student,
        teacher,
        _lessons(student, taught, replay, new_labels, seed, epochs),
        new_labels,
        bool(replay),
        checkpoint,
        on_progress,
    )

    untried = [*old.card.offered_only, *(name for head, name in new_labels if head == "done")]
    shown = Counter(item for case in taught for item in {item for row in case.rows for item in row.of("done")})
    offered_only = [item for item in untried if shown[item] < CASES_TO_TICK]
    card = student.card.model_copy(update={"offered_only": offered_only})
    tick = _safe_tick(replace(student, card=card), teacher, checks)
    card = card.model_copy(update={"thresholds": replace(old.thresholds, tick=tick)})
    changed = [name for name, weight in student.network.named_parameters() if weight.requires_grad]
    _lower_layers(student.network).requires_grad_(True)
    save_model(path, card, compress(student.network, exact=changed), student.calibration)
    version = load_model(path).version
    if (known := provenance.recorded_cases(weights, old.version)) is not None:
        provenance.record_cases(path, version, known.union(*(case.fingerprints for case in (*taught, *replay))))
    if (progress := weights.with_name(speech.SHIPPED.name)).exists():
        shutil.copyfile(progress, out / progress.name)
    checkpoint.unlink(missing_ok=True)
    return Taught(path, version, tick, new_labels, offered_only, [case.name for case in checks])


def _as_read_by(model: Model, cases: Sequence[Case]) -> list[Case]:
    heard = [with_sound(case, model.card.recipe.audio) for case in cases]
    return [windowed(case) for case in heard] if model.card.recipe.unit == "window" else heard


def _lessons(
    model: Model, cases: Sequence[Case], replay: Sequence[Case], new: Collection[Label], seed: int, epochs: float | None
) -> Lessons:
    items = model.heads.labels["done"]
    fresh = Runs(cases, favoured=new)
    known = Runs(replay, items) if replay or Phrasebook(items) else fresh

    def draw(random: Random, _: float) -> list[list[Said]]:
        if replay:
            return [runs.draw(random) for runs in (fresh, known) for _ in range(RUNS_PER_STEP)]
        # Rewording would hide the very manner of speech that a site's few cases are there to teach.
        return [*(fresh.draw_as_said(random) for _ in range(RUNS_PER_STEP)), known.draw(random)]

    steps = math.ceil((epochs or EPOCHS) * sum(len(case.rows) for case in cases) / (RUNS_PER_STEP * RUN_TURNS))
    steps = steps if epochs else min(max(steps, FEWEST_STEPS), MOST_STEPS)
    return Lessons(draw, model.tokeniser, model.heads, steps, seed)


def _teach(
    student: Model,
    teacher: Model,
    lessons: Lessons,
    new_labels: Collection[Label],
    has_replay: bool,
    checkpoint: Path,
    on_progress: OnProgress | None,
) -> None:
    torch.manual_seed(lessons.seed)
    network, heads = student.network, student.heads
    feed, weights = lessons.feed(network.device), head_weights(heads).to(network.device)
    pace, new_rows, done = WITH_REPLAY if has_replay else ALONE, RUNS_PER_STEP * RUN_TURNS, heads.columns["done"]
    _lower_layers(network).requires_grad_(False)

    def loss(step: int) -> Tensor:
        batch, targets, known = feed(step)
        with torch.no_grad():
            believed = heads.chances(run(teacher.network, batch).logits.flatten(0, 1).float())
        if not has_replay:
            # The phrasebook guards the ticks. Its other labels would pull the model away from whole cases.
            known[new_rows:, : done.start] = known[new_rows:, done.stop :] = False
        weighted = weights.repeat(len(targets), 1)
        weighted[:new_rows, done] *= 1 + (pace.tick_weight - 1) * targets[:new_rows, done]
        return loss_of(run(network, batch), heads, torch.where(known, targets, believed), weighted)

    with learning_faster(student, new_labels, pace.head_rate):
        optimise(
            network,
            loss,
            lessons.steps,
            pace.head_rate,
            groups=rate_groups(network, pace.encoder_rate, pace.head_rate),
            decay=0,
            checkpoint=checkpoint,
            on_progress=on_progress,
        )


def _lower_layers(network: Network) -> nn.ParameterList:
    """The lower half of a pretrained encoder, and what is added to its input."""
    if not isinstance(encoder := network.encoder, TextEncoder):
        return nn.ParameterList()
    lower = ("echo", "encoder.norm.", *(f"encoder.layers.{depth}." for depth in range(len(encoder.layers) // 2)))
    return nn.ParameterList(weight for name, weight in network.named_parameters() if name.startswith(lower))


def _safe_tick(student: Model, teacher: Model, checks: Sequence[Case]) -> float:
    """The old threshold, or a higher one if ticks on cases that were not taught have become less precise."""

    def predicted(model: Model) -> Predicted:
        return [(case, model.chances(predict(model.network, model.tokeniser, case.rows))) for case in checks]

    tick = teacher.thresholds.tick
    # With no tick to judge, there is no reason to move it.
    if math.isnan(tick_scores(after := predicted(student), student.heads, tick)[0]):
        return tick
    before, _ = tick_scores(predicted(teacher), teacher.heads, tick)
    return lowest_tick(after, student.heads, before if before < TICK_PRECISION else TICK_PRECISION, tick)
