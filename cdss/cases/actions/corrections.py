"""A reviewer's changes to a case. What the team saw at the time stays in the log."""

from uuid import UUID

from django.db.models import Q

from cdss.cases.actions.entries import append_once
from cdss.cases.actions.erasure import erase_confirmed_details, erase_words
from cdss.cases.actions.log import locked, revise
from cdss.cases.background import jobs
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.models import Case, Job, Site, Utterance
from cdss.cases.reading import clock, fold
from cdss.cases.signals import redacting
from cdss.protocol.corrections import Boundaries, Correction, Redact, Relabel, Reword, Undo
from cdss.protocol.entries import targets_of
from recognition.transcripts import make_utterance

UNDOABLE = ("mark", "enter", "strike", "relabel", "boundaries")


def correct(case_id: UUID, command_id: str, time: float, correction: Correction, author: str) -> int:
    """`time` is the moment of the case that it is about. Returns its sequence number, the same when sent again."""
    with locked(case_id) as case:
        if stored := case.events.filter(command_id=command_id).first():
            return stored.seq
        length = max(clock(case), case.listened_until(), case.spoken_until())
        starts = correction.starts.values() if isinstance(correction, Boundaries) else ()
        if not all(0 <= each <= length for each in (time, *starts)):
            raise RefusedError(f"the time must lie in the case, from 0 to {length:g} s")
        match correction:
            case Reword():
                time = _reword(case, correction).end
            case Relabel():
                time = _utterance(case, correction.number).end
            case Redact():
                _redact(case, time, correction.end)
            case _ if targets := targets_of(correction):
                time = _time_of(case, targets)
            case Undo() if not case.events.filter(seq=correction.seq, afterwards=True, kind__in=UNDOABLE).exists():
                raise RefusedError("only a correction of a tick, value, label or phase can be undone")
        return append_once(case, command_id, min(time, clock(case)), correction, author, afterwards=True)


def recognise_again(case_id: UUID) -> None:
    """Reads the case's words with the site's present model. Corrections name utterances, so they all still hold."""
    with locked(case_id) as case:
        case.text_model = Site.get().text_model
        case.save(update_fields=["text_model"])
        _read_again(case, Q())


def _time_of(case: Case, targets: tuple[str, ...]) -> float:
    standing = fold(case).chart.standing
    if not set(targets) <= standing.keys():
        raise ConflictError("the entry is no longer in this case")
    return max(standing[target].time for target in targets)


def _reword(case: Case, correction: Reword) -> Utterance:
    row = _utterance(case, correction.number)
    if row.erased:
        raise RefusedError("these words were erased, and cannot be written again")
    try:
        text = make_utterance(row.start, row.end, correction.text).text
    except ValueError as error:
        raise RefusedError(str(error)) from error
    # A person's words are certain, so the recogniser's confidences go.
    row.first_text, row.text, row.words = row.first_text or row.text, text, []
    row.save(update_fields=["first_text", "text", "words"])
    _read_again(case, Q(pk=row.pk))
    return row


def _redact(case: Case, start: float, end: float) -> None:
    if end <= start:
        raise RefusedError("the stretch must end after it starts")
    if case.jobs.filter(queue__in=Job.RECOGNITION, due_at__isnull=False).exists():
        raise RefusedError("the case is still being recognised: redact it once that has finished")
    erase_confirmed_details(case, start, end)
    erase_words(case, start, end)
    redacting.send(None, case=case, start=start, end=end)


def _utterance(case: Case, number: int) -> Utterance:
    if (row := case.utterances.filter(number=number).first()) is None:
        raise RefusedError(f"the case has no utterance {number}")
    return row


def _read_again(case: Case, which: Q) -> None:
    revise(case)
    case.utterances.filter(which).update(understood=False)
    jobs.request(case, Job.Kind.UNDERSTAND, case.pk, Job.Queue.BATCH)
