"""Trains a candidate, and has it and the model in use read the cases kept apart."""

from collections.abc import Callable

from recognition.interpreter import Interpreter
from recognition.training.continued import continue_training
from recognition.training.corpus import make_cases
from workers.teach_messages import Finished, Message, Order, Progress, Readings

# The part of the progress bar that each stage fills.
SPANS = {"speech": (0.02, 0.7), "progress": (0.7, 0.8), "comparing": (0.8, 1.0)}


def carry_out(order: Order, tell: Callable[[Message], None]) -> None:
    def reporter(stage: str) -> Callable[[float, float], None]:
        start, end = SPANS[stage]
        tell(Progress(stage=stage, share=start))
        return lambda done, of: tell(Progress(stage=stage, share=start + (end - start) * done / of))

    # Of a run that was interrupted, only the checkpoint is of use, and that only for the very same cases.
    for stale in order.folder.glob("*.safetensors"):
        stale.unlink()
    # First, so that a model in use which does not load costs no training.
    current = Interpreter.load(order.current)
    cases = make_cases(order.lessons)
    taught = continue_training(order.start, cases, order.folder, epochs=order.epochs, on_progress=reporter("speech"))
    for stale in order.folder.glob("*.checkpoint"):
        stale.unlink()
    candidate, report = Interpreter.load(taught.path), reporter("comparing")
    for done, (case, words) in enumerate(order.apart.items(), 1):
        before, after = (model.step(model.start(), words)[1] for model in (current, candidate))
        tell(Readings(case=case, current=before, candidate=after))
        report(done, len(order.apart))
    tell(Finished(version=candidate.version, phases=False, video=False))
