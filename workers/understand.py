"""Reads a case's utterances in the order in which they were spoken, and logs what they mean."""

from collections import deque
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from cdss.cases import jobs, sound
from cdss.cases.actions.log import pin_model
from cdss.cases.actions.speech import record_understanding
from cdss.cases.models import Case, Job, Utterance
from cdss.cases.signals import erasing, words_erased
from cdss.cases.text_models import models_folder
from recognition.recogniser import Recogniser
from recognition.understanding.excerpts import Samples

if TYPE_CHECKING:
    from recognition.interpreter import Conversation, Interpreter

# A long transcript goes to the back of the queue after each slice, so that other cases get their turn.
SLICE = 32


class Checkpoint(NamedTuple):
    """The conversation after a case's first `read` utterances. Without one, a worker reads the case from its start."""

    read: int
    last: Utterance
    state: "Conversation"


def understand(job: Job, recogniser: Recogniser) -> float | None:
    utterances = Utterance.objects.filter(case_id=job.subject)
    if (first := utterances.filter(understood=False).first()) is None:
        return None
    before = first.case
    interpreter, checkpoints = interpreter_of(before, recogniser), _checkpoints(before.pk, before.revision)
    start = _latest_valid(checkpoints, first, utterances)
    rows = list(utterances.filter(_after(start.last) if start else Q())[:SLICE])
    state = start.state if start else interpreter.start()
    state, understandings = interpreter.step(state, [row.spoken for row in rows], map(_sound_of, rows))
    with jobs.holding(job) as case:
        if case.revision != before.revision:
            return 0
        # One that came late changes the context of all after it, so they are read again.
        late = next((index for index, row in enumerate(rows) if not row.understood), None)
        if late is not None:
            utterances.filter(_after(rows[-1]), understood=True).update(understood=False)
            pin_model(case, interpreter.version)
            pin_model(case, interpreter.progress_version)
            record_understanding(case, rows[late:], understandings[late:])
    checkpoints.append(Checkpoint((start.read if start else 0) + len(rows), rows[-1], state))
    return 0 if utterances.filter(understood=False).exists() else None


def interpreter_of(case: Case, recogniser: Recogniser) -> "Interpreter":
    return recogniser.interpreter_in(models_folder() / case.text_model) if case.text_model else recogniser.interpreter


def _sound_of(row: Utterance) -> Samples | None:
    """Read only by a model that hears. A transcript's row has none, and deleted sound reads as empty."""
    return sound.between(row.recording, row.start, row.end) if row.recording else None


@lru_cache(128)
def _checkpoints(case_id: UUID, revision: int) -> deque[Checkpoint]:
    return deque(maxlen=16)


@receiver([erasing, words_erased])
def _forget_words(**_: object) -> None:
    _checkpoints.cache_clear()


def _latest_valid(
    checkpoints: deque[Checkpoint], first: Utterance, utterances: QuerySet[Utterance]
) -> Checkpoint | None:
    """In one revision utterances are only added, so a checkpoint holds while the count up to its last stays."""
    while checkpoints:
        read, last, _ = checkpoints[-1]
        if (last.start, last.number) < (first.start, first.number) and utterances.exclude(_after(last)).count() == read:
            return checkpoints[-1]
        checkpoints.pop()
    return None


def _after(row: Utterance) -> Q:
    return Q(start__gte=row.start) & (Q(start__gt=row.start) | Q(number__gt=row.number))
