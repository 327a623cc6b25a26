"""Continues the speech tracker on a site's few cases."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from recognition.interpreter import Interpreter
from recognition.progress import store
from recognition.progress.speech import SHIPPED, SpeechTracker
from recognition.progress.training.fitting import fit_phases, fit_times, joined
from recognition.progress.training.tracker import Talk, lessons_of
from recognition.progress.training.truth import Truth
from recognition.training.labelled import LabelledRow

FEWEST_CASES = 3
# Gentle and brief, since what the corpus taught is not taught again.
RATE, STEPS_A_CASE, MOST_STEPS = 5e-4, 6, 300


def teach_tracker(interpreter: Interpreter, start: Path, cases: Sequence[Sequence[LabelledRow]], out: Path) -> bool:
    """`start` names a text model, and `interpreter` should not have met the cases. Returns whether any was written."""
    talks = [_talk(interpreter, rows) for rows in cases if rows and all(row.phase for row in rows)]
    if len(talks := [talk for talk in talks if talk.truth.stay_s > 0]) < FEWEST_CASES:
        return False
    torch.manual_seed(0)
    tracker, steps = SpeechTracker.beside(start), min(STEPS_A_CASE * len(talks), MOST_STEPS)
    lesson = joined(lessons_of(talks, Random(0)))
    fit_phases(tracker.estimator, lesson, steps, RATE)
    fit_times(tracker.estimator.timer, lesson, steps, RATE)
    store.save(tracker.estimator, {"from": tracker.version, "steps": steps, "cases": len(talks)}, out / SHIPPED.name)
    return True


def _talk(interpreter: Interpreter, rows: Sequence[LabelledRow]) -> Talk:
    state, heard = interpreter.start(), []
    for row in rows:
        state, _ = interpreter.step(state, [row.utterance])
        heard.append(state.track.heard.tolist())
    starts, ends = torch.tensor([(row.utterance.start, row.utterance.end) for row in rows]).float().T
    truth = Truth.of([(row.utterance.start, str(row.phase)) for row in rows], rows[-1].utterance.end)
    return Talk(torch.tensor(heard), starts, ends, truth)
