"""Trains a watcher on a site's recordings, and scores it on cases left out."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import mean

import torch
from torch import Tensor
from tqdm import tqdm

from cdss.protocol.facts import PHASES
from recognition.progress import measures, store
from recognition.progress.choice import WATCHER
from recognition.progress.fusion import follow_signals
from recognition.progress.measures import Judged
from recognition.progress.senses import Card, Senses, State, perceive, speech_outlooks, stacked
from recognition.progress.training.examples import Example, find_examples
from recognition.progress.training.fusion import Folds, read_left_out, train_estimator, train_fusion
from recognition.progress.training.paper import train_paper
from recognition.progress.training.truth import Course, Truth
from recognition.recogniser import Recogniser
from recognition.training.recipe import UntrainableError

EPOCHS = 40
ROOM = ("picture", "sound")
# With no speech to compare it with, sound may stand in for a lost picture only if it is right this often.
SOUND_ALONE_ACCURACY = 0.8

Follow = Callable[[Senses, State], tuple[Tensor, Tensor, State]]
Scores = dict[str, dict[str, float]]


def train_watcher(
    folders: Sequence[Path],
    out: Path,
    recipe: str,
    seed: int,
    epochs: float | None,
    folds: int,
    say: Callable[[str], None],
) -> None:
    card = Card(recipe=recipe, seed=seed)
    examples = find_examples(folders, None if card.is_papers else Recogniser())
    say(f"{len(examples)} recordings, the recipe {recipe}, seed {seed}")
    with tqdm(unit="step", disable=None) as bar:
        scores = teach_watcher(examples, out, card, epochs or EPOCHS, folds, bar.update)
    say(f"Wrote {out / WATCHER}: name it in CDSS_WATCHER to use it. On cases left out of training:")
    say(measures.table(scores))


def teach_watcher(
    examples: Sequence[Example], out: Path, card: Card, epochs: float, fold_count: int, on_step: Callable[[], object]
) -> Scores:
    """Writes the watcher, and returns its left-out scores. Whatever `on_step` raises stops the run."""
    if len(examples) < 3:
        raise UntrainableError(f"a watcher needs three recordings or more, and there are {len(examples)}")
    out.mkdir(parents=True, exist_ok=True)
    card, courses = _courses(examples, card, on_step)
    folds = [courses[first::fold_count] for first in range(min(fold_count, len(courses)))]
    if card.is_papers:
        scores = _scores([(train_paper(card, [*chain(*rest)], epochs, on_step).follow, f) for f, rest in _apart(folds)])
        network: torch.nn.Module = train_paper(card, courses, epochs, on_step)
    else:
        signals = read_left_out(card, folds, epochs, on_step)
        scores = _scores(
            [(partial(follow_signals, train_estimator(card, rest, epochs)), f) for f, rest in _apart(signals)]
        )
        network = train_fusion(card, folds, signals, epochs, on_step)
    store.save(network, card.model_copy(update={"leads": _leads(card, scores)}).model_dump(), out / WATCHER)
    return scores


def _courses(examples: Sequence[Example], card: Card, on_step: Callable[[], object]) -> tuple[Card, list[Course]]:
    cases, shapes, kinds = [], dict[str, tuple[int, ...]](), set[bool]()
    for example in examples:
        state, seconds = State(), []
        for moment in example.moments():
            if moment.picture and moment.picture.is_depth not in kinds:
                kinds.add(moment.picture.is_depth)
                card = card.model_copy(update={"is_depth": moment.picture.is_depth})
            state, sensed = perceive(card, state, moment, ROOM if card.is_papers else (*ROOM, "speech"))
            seconds.append(sensed)
            shapes |= {name: tuple(values.shape) for name, values in sensed.items()}
            on_step()
        if len(kinds) > 1:
            raise UntrainableError(
                f"{example.name}: one watcher reads either colour or depth, and these cases mix them"
            )
        cases.append((seconds, _truth(example, len(seconds))))
    if shapes.keys().isdisjoint(ROOM):
        raise UntrainableError("every recording is dark and silent")
    return card.model_copy(update={"shapes": shapes}), [Course(stacked(own, shapes), truth) for own, truth in cases]


def _truth(example: Example, length_s: int) -> Truth:
    phases = [(0.0, PHASES[0]), *((start, phase) for start, phase in example.phases if start < length_s)]
    if (truth := Truth.of(phases, length_s)).stay_s < 2:
        raise UntrainableError(f"{example.name}: the patient is not there in the {length_s} s of the recording")
    return truth


def _apart(folds: Folds) -> Iterator[tuple[Sequence[Course], Folds]]:
    return ((fold, [other for other in folds if other is not fold]) for fold in folds)


def _scores(trained: Sequence[tuple[Follow, Sequence[Course]]]) -> Scores:
    pairs = [(follow, course) for follow, fold in trained for course in fold]
    names = list(pairs[0][1].senses)
    rows = {"every sense": [judge(follow, course) for follow, course in pairs]}
    rows |= {f"without the {name}": [judge(follow, c.without(name)) for follow, c in pairs] for name in names}
    if "speech" in names:
        rows["speech alone, as now"] = [judge(_by_speech, course) for _, course in pairs]
    usual_s = mean(course.truth.stay_s for _, course in pairs)
    return {name: measures.figures(judged, usual_s) for name, judged in rows.items()}


def judge(follow: Follow, course: Course) -> Judged:
    phases, remaining_s, _ = follow(course.senses, {})
    if remaining_s.shape[1] == 1:
        remaining_s = remaining_s * torch.tensor([torch.nan, 1, torch.nan])
    elapsed_s = (phases > 0).cumsum(0)
    return course.truth.judge(
        course.seconds, phases, elapsed_s / (elapsed_s + remaining_s[:, 1]).clamp(min=1), remaining_s
    )


def _by_speech(senses: Senses, state: State) -> tuple[Tensor, Tensor, State]:
    return (*speech_outlooks(senses["speech"]), state)


def _leads(card: Card, scores: Scores) -> tuple[str, ...]:
    """A lost camera must not leave the case to a sense that is worse than speech alone."""
    room = tuple(name for name in ROOM if name in card.shapes)
    bar = scores.get("speech alone, as now", {"accuracy": SOUND_ALONE_ACCURACY})["accuracy"]
    return room if len(room) == 1 or scores["without the picture"]["accuracy"] >= bar else ("picture",)
