"""Trains a candidate, and has it and the model in use read the cases kept apart."""

from collections.abc import Callable

from recognition.interpreter import Interpreter
from recognition.progress.training.continued import teach_tracker
from recognition.training.continued import continue_training
from recognition.training.corpus import make_cases
from workers.teaching.messages import Finished, Message, Order, Progress, Readings
from workers.teaching.video import FOLDS, teach_video

# Roughly how long each stage takes, for the progress bar.
EFFORT = {"speech": 6, "progress": 1, "video": 12, "comparing": 2}


def carry_out(order: Order, tell: Callable[[Message], None]) -> None:
    has_video = len(order.films) >= FOLDS
    efforts = EFFORT | ({} if has_video else {"video": 0})

    def begin(stage: str) -> Callable[[float, float], None]:
        before = sum(list(efforts.values())[: list(efforts).index(stage)])

        def report(done: float, of: float) -> None:
            tell(Progress(stage=stage, share=(before + efforts[stage] * done / of) / sum(efforts.values())))

        report(0, 1)
        return report

    # Of a run that was interrupted, only the checkpoint is of use, and that only for the very same cases.
    for stale in order.folder.glob("*.safetensors"):
        stale.unlink()
    # First, so that a model in use which does not load costs no training.
    current = Interpreter.load(order.current)
    cases = make_cases(order.lessons)
    taught = continue_training(order.start, cases, order.folder, epochs=order.epochs, on_progress=begin("speech"))
    for stale in order.folder.glob("*.checkpoint"):
        stale.unlink()
    begin("progress")
    # Progress must learn from the mistakes of a model that has not met these cases.
    standard = current if order.current == order.start else Interpreter.load(order.start)
    phases = teach_tracker(standard, order.start, list(order.lessons.values()), order.folder)
    video = teach_video(order, standard, begin("video")) if has_video else None
    report, candidate = begin("comparing"), Interpreter.load(taught.path)
    for done, (case, words) in enumerate(order.apart.items(), 1):
        before, after = (model.step(model.start(), words)[1] for model in (current, candidate))
        tell(Readings(case=case, current=before, candidate=after))
        report(done, len(order.apart))
    tell(Finished(version=candidate.version, phases=phases, video=video))
