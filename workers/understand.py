"""Reads a case's utterances in the order in which they were spoken, and logs what they mean."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Max, Q, QuerySet

from cdss.cases import jobs, sound
from cdss.cases.actions.log import pin_model
from cdss.cases.actions.speech import record_understanding
from cdss.cases.models import Case, Job, Utterance
from cdss.cases.remembered import PerCase
from cdss.cases.text_models import models_folder
from cdss.operations import tallies
from recognition.recogniser import Recogniser
from recognition.understanding.excerpts import Samples

if TYPE_CHECKING:
    from recognition.interpreter import Conversation, Interpreter

# A long transcript goes to the back of the queue after each slice, so that other cases get their turn.
SLICE = 32


class Checkpoint(NamedTuple):
    """The conversation up to the utterance `last`. Without one, a worker reads the case from its start."""

    last: Utterance
    state: "Conversation"
    # The highest number that the case's utterances had then.
    newest: int


_checkpoints: PerCase[deque[Checkpoint]] = PerCase(lambda: deque(maxlen=16))


def understand(job: Job, recogniser: Recogniser) -> float | None:
    utterances = Utterance.objects.filter(case_id=job.subject)
    if (first := utterances.filter(understood=False).select_related("case").first()) is None:
        return None
    before = first.case
    interpreter, checkpoints = interpreter_of(before, recogniser), _checkpoints.of(before)
    start, newest = _latest_valid(checkpoints, first, utterances)
    rows = list(utterances.filter(_after(start.last) if start else Q(), number__lte=newest)[:SLICE])
    state = start.state if start else interpreter.start()
    state, understandings = interpreter.step(state, [row.spoken for row in rows], map(_sound_of, rows))
    # What has come since has asked for another run.
    more = len(rows) == SLICE
    with jobs.holding(job) as case:
        if case.revision != before.revision:
            return 0
        # One that came late changes the context of all after it, so they are read again.
        late = next((index for index, row in enumerate(rows) if not row.understood), None)
        if late is not None:
            if more:
                utterances.filter(_after(rows[-1]), understood=True).update(understood=False)
            pin_model(case, interpreter.version)
            pin_model(case, interpreter.progress_version)
            record_understanding(case, rows[late:], understandings[late:])
    tallies.note_understood(job, case, rows)
    checkpoints.append(Checkpoint(rows[-1], state, newest))
    return 0 if more else None


def interpreter_of(case: Case, recogniser: Recogniser) -> "Interpreter":
    return recogniser.interpreter_in(models_folder() / case.text_model) if case.text_model else recogniser.interpreter


def _sound_of(row: Utterance) -> Samples | None:
    """Read only by a model that hears. A transcript's row has none, and deleted sound reads as empty."""
    return sound.between(row.recording, row.start, row.end) if row.recording else None


def _latest_valid(
    checkpoints: deque[Checkpoint], first: Utterance, utterances: QuerySet[Utterance]
) -> tuple[Checkpoint | None, int]:
    """In one revision utterances are only added, so a checkpoint holds until one is added that was spoken before it.

    Also gives the highest number of which that is known.
    """
    while checkpoints:
        last, _, newest = checkpoints[-1]
        added = list(utterances.filter(number__gt=newest).order_by().values_list("start", "number"))
        if (last.start, last.number) < min([(first.start, first.number), *added]):
            return checkpoints[-1], max((number for _, number in added), default=newest)
        checkpoints.pop()
    return None, utterances.aggregate(newest=Max("number"))["newest"]


def _after(row: Utterance) -> Q:
    return Q(start__gte=row.start) & (Q(start__gt=row.start) | Q(number__gt=row.number))
