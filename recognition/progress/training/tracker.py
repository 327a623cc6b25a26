"""Trains the speech tracker on the text model's predictions for left-out cases, errors and all."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from cdss.protocol.events import Event, Heard
from cdss.protocol.facts import PHASES, Understanding, Utterance
from recognition.progress import measures, store
from recognition.progress.estimator import Estimator, Steady, outlook_of
from recognition.progress.measures import Judged
from recognition.progress.speech import SHIPPED
from recognition.progress.speech_memory import READ, Memory
from recognition.progress.training.fitting import Lesson, fit_estimator
from recognition.progress.training.truth import Truth
from recognition.training.corpus import Case
from recognition.training.measures import Predicted
from recognition.understanding.heads import Heads

STEPS_AN_EPOCH = 30
VARIANTS = 2
# Variations blur how much is said in a case, which is a fair guide to its length, so they count less for the time.
VARIANT_TIME_WEIGHT = 0.2


class Talk(NamedTuple):
    """A case's utterances as the tracker reads them."""

    heard: Tensor
    starts: Tensor
    ends: Tensor
    truth: Truth


def train_tracker(
    views: Sequence[Predicted],
    heads: Heads,
    folds: Sequence[Sequence[Case]],
    out: Path,
    seed: int,
    epochs: float,
    say: Callable[[str], None],
) -> None:
    """Each view holds every case's chances. The first is scored, by trackers trained and calibrated on other folds."""
    talks: dict[str, list[Talk]] = defaultdict(list)
    for case, chances in (pair for view in views for pair in view if pair[0].has_phases):
        talks[case.name].append(_talk(case, chances, heads))
    random, steps = Random(seed), math.ceil(STEPS_AN_EPOCH * epochs)
    lessons = {name: lessons_of(own, random) for name, own in talks.items()}
    phased = [cases for fold in folds if (cases := [case for case in fold if case.name in talks])]

    def fit(parts: Sequence[Sequence[Case]]) -> Estimator:
        return fit_estimator([[lessons[case.name] for case in part] for part in parts], len(PHASES), steps, seed)

    store.save(fit(phased), {"seed": seed, "steps": steps, "cases": len(talks)}, out / SHIPPED.name)
    groups: dict[str, list[Judged]] = defaultdict(list)
    for fold in phased:
        estimator = fit([other for other in phased if other is not fold])
        for case in fold:
            talk = talks[case.name][0]
            judged = talk.truth.judge_log(_log(estimator, talk, lessons[case.name][0].features))
            for name in (case.group, f"{case.folder}/"):
                groups[name].append(judged)
    say(f"Wrote {out / SHIPPED.name}. On cases left out of training, beside a clock that knows each row's mean stay:")
    say(measures.table({name: measures.figures(own, mean(j.stay_s for j in own)) for name, own in groups.items()}))


def _talk(case: Case, chances: Tensor, heads: Heads) -> Talk:
    labels = [(head, label) for head, names in heads.labels.items() for label in names]
    columns = [labels.index(label) if label in labels else -1 for label in READ]
    starts, ends = torch.tensor([[row.start for row in case.rows], [row.end for row in case.rows]]).float()
    truth = Truth.of([(row.start, row.of("phase")[0]) for row in case.rows], case.rows[-1].end)
    return Talk(torch.nn.functional.pad(chances, (0, 1))[:, columns], starts, ends, truth)


def lessons_of(talks: Sequence[Talk], random: Random) -> list[Lesson]:
    """The talks as they are, and then variations on them."""
    lessons = _lessons([*talks, *(_varied(talk, random) for talk in talks for _ in range(VARIANTS))])
    varied = (each._replace(time_weights=each.time_weights * VARIANT_TIME_WEIGHT) for each in lessons[len(talks) :])
    return [*lessons[: len(talks)], *varied]


def _varied(talk: Talk, random: Random) -> Talk:
    """A recording may start in mid-case, miss some of what is said or cut it finer, and a team has its own pace."""
    count, truth, pace = len(talk.heard), talk.truth, math.exp(random.gauss(0, 0.1))
    first = random.choice((0, 0, 0, random.randrange(count) // 2))
    copies, share = random.choice(((1, 0), (0, 0.1), (0, 0.25), (0, 0.4), (2, 0.3)))
    kept = [first, *(n for n in range(first + 1, count) for _ in range(copies if random.random() < share else 1))]
    times = {name: getattr(truth, name) * pace for name in ("starts", "arrival", "departure", "end")}
    return Talk(talk.heard[kept], talk.starts[kept] * pace, talk.ends[kept] * pace, replace(truth, **times))


def _lessons(talks: Sequence[Talk]) -> list[Lesson]:
    heard, starts, ends = (pad_sequence(list(part)) for part in zip(*(talk[:3] for talk in talks), strict=True))
    known = ends.cummax(0).values
    before = torch.cat([starts[:1], known[:-1]])
    memory, rows = Memory(), []
    for turn in zip(heard, (starts - before).clamp(min=0)[..., None], (known - before)[..., None], strict=True):
        memory, row = memory.after(*turn)
        rows.append(row)
    return [
        talk.truth.lesson(features[: len(talk.heard)], times[: len(talk.heard)], talk.truth.phase_at(talk.starts))
        for talk, features, times in zip(talks, torch.stack(rows, 1), known.T, strict=True)
    ]


def _log(estimator: Estimator, talk: Talk, features: Tensor) -> Iterator[Event]:
    steady, (chances, seconds) = Steady(), estimator.forward(features)
    for number, (start, end) in enumerate(zip(talk.starts.tolist(), talk.ends.tolist(), strict=True)):
        steady = steady.after(chances[number].tolist(), end)
        outlook = outlook_of(steady.phase, seconds[number].tolist())
        understanding = Understanding(activities=(), intention="RP", outlook=outlook)
        heard = Heard(number=number, utterance=Utterance(start=start, end=end, text=""), understanding=understanding)
        yield Event(number, "", end, heard)
