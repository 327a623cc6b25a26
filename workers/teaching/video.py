"""Teaches a candidate to follow progress in the site's video, and keeps that only if it helps."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count

from cdss.cases.files.stored import Stored
from cdss.protocol.facts import Utterance
from cdss.teaching.learnt import VideoLearnt
from recognition.errors import ModelUnavailableError, UnreadableFileError
from recognition.interpreter import Interpreter
from recognition.progress.choice import WATCHER
from recognition.progress.senses import Card, Moment
from recognition.progress.training.examples import Example
from recognition.progress.training.watcher import EPOCHS, teach_watcher
from recognition.progress.watching import moments_of, moments_of_file
from recognition.training.recipe import UntrainableError
from recognition.video.jpeg import read_jpeg
from recognition.video.pictures import Picture
from workers.teaching.messages import Film, Order

FOLDS = 4
STEPS_A_REPORT = 25


def teach_video(order: Order, interpreter: Interpreter, report: Callable[[float, float], None]) -> VideoLearnt:
    """Video that cannot be learnt from costs the candidate nothing else."""
    words = {case: [row.utterance for row in order.lessons[case]] for case in order.films}
    examples = [
        Example(
            f"case {case[:8]}",
            [(start - film.offset_s, phase) for start, phase in film.phases],
            partial(_moments, film, words[case], interpreter),
        )
        for case, film in order.films.items()
    ]
    steps, seconds = count(1), sum(own[-1].end for own in words.values())

    def on_step() -> None:
        # A step is a second of video, and then one of training, of which nobody knows how many are to come.
        if (step := next(steps)) % STEPS_A_REPORT == 0:
            report(step, step + seconds / 2)

    try:
        scores = teach_watcher(examples, order.folder, Card(recipe="default"), order.epochs or EPOCHS, FOLDS, on_step)
    except (ModelUnavailableError, UnreadableFileError, UntrainableError) as error:
        return VideoLearnt(cases=len(examples), kept=False, with_video=None, speech_alone=None, problem=str(error))
    with_video, alone = (scores[row]["accuracy"] for row in ("every sense", "speech alone, as now"))
    if not (kept := with_video > alone):
        (order.folder / WATCHER).unlink()
    return VideoLearnt(cases=len(examples), kept=kept, with_video=with_video, speech_alone=alone, problem="")


def _moments(film: Film, words: Sequence[Utterance], interpreter: Interpreter) -> Iterator[Moment]:
    _, understood = interpreter.step(interpreter.start(), words)
    speech = zip((utterance.end - film.offset_s for utterance in words), understood, strict=True)
    if film.upload:
        return moments_of_file(Stored(film.upload), speech)
    return moments_of((_picture(film.frames.get(second)) for second in range(max(film.frames) + 1)), (), speech)


def _picture(name: str | None) -> Picture | None:
    if name is None:
        return None
    with Stored(name).open("rb") as file:
        return read_jpeg(file.read())
