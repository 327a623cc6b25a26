"""Fills a database with cases, from labelled transcripts and with no model."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.utils import timezone

from cdss.accounts.models import Bay
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import add_utterances, record_understanding
from cdss.cases.models import Case, Job, Recording, Utterance
from cdss.programme.models import Summary, Words
from cdss.programme.summaries import SUMMARISE, behind, catch_up
from cdss.protocol import facts
from cdss.review.alerts import judged_alerts
from cdss.review.models import Review, Verdict
from cdss.review.state import sign_off
from recognition.training.labelled import LabelledRow, read_labelled

Spoken = tuple[facts.Utterance, facts.Understanding]
YEARS = 3


def add_speech(case: Case, spoken: Sequence[Spoken]) -> None:
    """As if recognition had just finished with it."""
    with locked(case.pk) as held:
        rows = add_utterances(held, {uuid4().hex: utterance for utterance, _ in spoken}, Job.Queue.BATCH)
        record_understanding(held, rows, [understanding for _, understanding in spoken])
        held.jobs.filter(kind=Job.Kind.UNDERSTAND).update(due_at=None)
    case.refresh_from_db()


def labelled_case(path: Path, started_at: datetime) -> Case:
    case = start_case(uuid4(), started_at)
    add_speech(case, [(row.utterance, _understanding(row)) for row in read_labelled(path)])
    return case


def fill(paths: Sequence[Path], count: int) -> None:
    """Each transcript is folded and summarised, and then copied. A copy has all its rows but the log's."""
    chance, bays = random.Random(0), [Bay.objects.get_or_create(name=f"Bay {n}")[0] for n in range(1, 5)]
    originals = [labelled_case(path, _sometime(chance)) for path in paths]
    for case in originals[::2]:
        for each in judged_alerts(case):
            judgement = chance.choices(Verdict.Judgement.values, (8, 2, 1))[0]
            case.verdicts.create(rule=each.alert.rule.code, time=each.alert.start, judgement=judgement, author="Pat")
        sign_off(case.pk, "Pat")
    catch_up(behind())
    Job.objects.update(due_at=None)
    models = list(Words.objects.select_related("summary__case"))
    with transaction.atomic():
        for _ in range(count - len(originals)):
            _copy(chance.choice(models), _sometime(chance), chance.choice(bays))


def _sometime(chance: random.Random) -> datetime:
    return timezone.now() - timedelta(days=chance.uniform(0, 365 * YEARS))


def _copy(words: Words, started_at: datetime, bay: Bay) -> None:
    original = words.summary.case
    case = _like(original, id=uuid4(), started_at=started_at, bay_id=bay.pk)
    _like(words, summary_id=_like(words.summary, id=None, case_id=case.pk, started_s=started_at.timestamp()).pk)
    recording = Recording(case=case, kind=Recording.Kind.MEDIA, name="case.wav", closed=True, sha256=uuid4().hex)
    Recording.objects.bulk_create([recording])
    work = [
        (Job.Kind.READ_UPLOAD, recording.pk, Job.Queue.BATCH),
        (Job.Kind.UNDERSTAND, case.pk, Job.Queue.BATCH),
        (SUMMARISE, case.pk, Job.Queue.CHORES),
    ]
    Job.objects.bulk_create(Job(case=case, kind=k, subject=s, queue=q, due_at=None) for k, s, q in work)
    if hasattr(original, "review"):
        Review.objects.create(case=case, state=original.review.state)
    _copy_utterances(original.pk, case.pk)


def _like(row: Case | Summary | Words, **changes: Any) -> Any:
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)._default_manager.create(**fields | changes)


def _copy_utterances(source: UUID, target: UUID) -> None:
    columns = ", ".join(f'"{f.column}"' for f in Utterance._meta.concrete_fields if f.name not in ("id", "case"))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO cases_utterance (case_id, {columns}) "
            f"SELECT %s, {columns} FROM cases_utterance WHERE case_id = %s",
            [target.hex, source.hex],
        )


def _understanding(row: LabelledRow) -> facts.Understanding:
    values: list[Any] = [{"kind": "reading", "name": name, "value": value} for name, value in row.numbers]
    for kind, said in row.statements:
        values.append({"kind": "medication" if kind == "drug" else kind, "name": said.partition(":")[0]})
    return facts.Understanding(
        activities=tuple(row.activities),
        intention=row.intention or "RP",
        items=tuple(facts.ItemClaim(item=item, state="done", confidence=1) for item in row.done),
        values=tuple(values),
        outlook=facts.Outlook(phase=row.phase or "pre_arrival", remaining_s=0),
    )
