"""Stores utterances, and what recognition made of them. All of it needs the case's lock."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from cdss.cases import sql
from cdss.cases.actions.log import append
from cdss.cases.background import jobs
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.models import Case, Event, Job, Recording, Utterance
from cdss.protocol import facts
from cdss.protocol.events import MOST_UTTERANCES


def add_utterances(
    case: Case, by_key: Mapping[str, facts.Utterance], queue: str, recording: Recording | None = None
) -> list[Utterance]:
    """Adds those whose keys are new, and returns them."""
    stored = set(case.utterances.filter(key__in=by_key).values_list("key", flat=True))
    last = newest_number(case.pk)
    fresh = [(key, utterance) for key, utterance in by_key.items() if key not in stored]
    if last + len(fresh) > MOST_UTTERANCES:
        raise RefusedError(f"a case holds at most {MOST_UTTERANCES:,} utterances")
    rows = [
        Utterance(case=case, number=number, key=key, recording=recording, **utterance.model_dump(mode="json"))
        for number, (key, utterance) in enumerate(fresh, last + 1)
    ]
    if rows:
        Utterance.objects.bulk_create(rows)
        jobs.request(case, Job.Kind.UNDERSTAND, case.pk, queue)
    return rows


def newest_number(case_id: UUID) -> int:
    statement = "SELECT id, number FROM cases_utterance WHERE case_id = %(case)s ORDER BY number DESC LIMIT 1"
    return next((row.number for row in sql.fetch(Utterance, statement, case=case_id)), 0)


def post_utterance(case: Case, key: str, utterance: facts.Utterance) -> Utterance:
    if added := add_utterances(case, {key: utterance}, Job.Queue.LIVE):
        return added[0]
    stored = case.utterances.get(key=key)
    if stored.spoken != utterance:
        raise ConflictError("this Idempotency-Key was already used for another utterance of the case")
    return stored


def record_understanding(case: Case, rows: Sequence[Utterance], understandings: Sequence[facts.Understanding]) -> None:
    """An utterance that is read again, after a late one or a correction, gets an event only if its meaning changed."""
    logged = dict(Event.objects.filter(utterance__in=rows).values_list("utterance_id", "body"))
    bodies = (understanding.model_dump(mode="json") for understanding in understandings)
    events = [
        Event(
            command_id=f"heard-{row.number}-{case.last_seq}",
            time=row.end,
            kind="heard",
            body=body,
            utterance=row,
            afterwards=row.pk in logged and case.revision > 0,
        )
        for row, body in zip(rows, bodies, strict=True)
        if logged.get(row.pk) != body and not row.erased
    ]
    if events:
        append(case, events)
    Utterance.objects.filter(pk__in=[row.pk for row in rows]).update(understood=True)


def shifted(utterance: facts.Utterance, by_s: float) -> facts.Utterance:
    """From a recording's time to the case's."""

    def times(part: facts.Utterance | facts.Word) -> dict[str, float]:
        return {"start": round(part.start + by_s, 6), "end": round(part.end + by_s, 6)}

    words = tuple(word.model_copy(update=times(word)) for word in utterance.words)
    return utterance.model_copy(update={**times(utterance), "words": words})
