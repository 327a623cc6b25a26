"""Reads a case's utterances in the order in which they were spoken, and logs what they mean."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Q

from cdss.cases import sql
from cdss.cases.actions.log import pin_model
from cdss.cases.actions.speech import newest_number, record_understanding
from cdss.cases.background import jobs
from cdss.cases.files import sound
from cdss.cases.models import Case, Job, Utterance
from cdss.cases.remembered import PerCase
from cdss.cases.text_models import models_folder
from cdss.operations import tallies
from cdss.protocol.events import LONGEST_CASE_S
from recognition.recogniser import Recogniser
from recognition.understanding.excerpts import Samples

if TYPE_CHECKING:
    from recognition.interpreter import Conversation, Interpreter

# A long transcript goes to the back of the queue after each slice, so that other cases get their turn.
SLICE = 32

_OF_THE_CASE = "SELECT * FROM cases_utterance WHERE case_id = %(case)s"
_FIRST_WAITING = f"{_OF_THE_CASE} AND NOT understood ORDER BY start, number LIMIT 1"
_ADDED = f"{_OF_THE_CASE} AND number > %(newest)s"
_NEXT = f"""{_OF_THE_CASE} AND (start, number) > (%(start)s, %(number)s) AND number <= %(newest)s
    ORDER BY start, number LIMIT {SLICE}"""


class Checkpoint(NamedTuple):
    """The conversation up to the utterance `last`. Without one, a worker reads the case from its start."""

    last: Utterance
    state: "Conversation"
    # The highest number that the case's utterances had then.
    newest: int


_checkpoints: PerCase[deque[Checkpoint]] = PerCase(lambda: deque(maxlen=16))


def understand(job: Job, recogniser: Recogniser) -> float | None:
    cases = sql.fetch(Case, "SELECT * FROM cases_case WHERE id = %(case)s", case=job.subject)
    if not (waiting := sql.fetch(Utterance, _FIRST_WAITING, case=job.subject)):
        return None
    before = cases[0]
    interpreter, checkpoints = interpreter_of(before, recogniser), _checkpoints.of(before)
    start, newest = _latest_valid(checkpoints, waiting[0])
    after = (
        {"start": start.last.start, "number": start.last.number} if start else {"start": -LONGEST_CASE_S, "number": 0}
    )
    rows = sql.fetch(Utterance, _NEXT, case=job.subject, newest=newest, **after)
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
                case.utterances.filter(_after(rows[-1]), understood=True).update(understood=False)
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


def _latest_valid(checkpoints: deque[Checkpoint], first: Utterance) -> tuple[Checkpoint | None, int]:
    """In one revision utterances are only added, so a checkpoint holds until one is added that was spoken before it.

    Also gives the highest number of which that is known.
    """
    while checkpoints:
        last, _, newest = checkpoints[-1]
        added = sql.fetch(Utterance, _ADDED, case=first.case_id, newest=newest)
        if all((last.start, last.number) < (row.start, row.number) for row in (first, *added)):
            return checkpoints[-1], max((row.number for row in added), default=newest)
        checkpoints.pop()
    return None, newest_number(first.case_id)


def _after(row: Utterance) -> Q:
    return Q(start__gte=row.start) & (Q(start__gt=row.start) | Q(number__gt=row.number))
