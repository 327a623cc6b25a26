"""Fills an empty database with a site that has been in use for three years."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.utils import timezone

from benchmarks.everything.cases import add_film, copy_log, labelled_case, like, long_case
from cdss.accounts.credentials import administrator, new_person, new_token, pair
from cdss.accounts.models import AuditEntry, Bay, Device
from cdss.accounts.roles import Role
from cdss.camera.models import FilmedBay
from cdss.cases.actions.log import pin_model
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import Case, Job, ProtocolVersion, Recording
from cdss.integration.models import Delivery, EventType, Monitor, Webhook
from cdss.privacy.models import Hold
from cdss.programme.models import Summary, Words
from cdss.programme.summaries import SUMMARISE, behind, catch_up
from cdss.review.alerts import judged_alerts
from cdss.review.media.waveform import waveform
from cdss.review.models import Comment, FollowUp, Review, Verdict
from cdss.review.state import sign_off
from cdss.teaching import examples, measuring
from cdss.teaching.comparison import compare
from cdss.teaching.learnt import Learnt
from cdss.teaching.models import Example, Lesson, SiteModel
from cdss.teaching.scoring import unpacked

YEARS = 3
# The rows of each kind on the small site.
CASES, PEOPLE, DEVICES, TOKENS, BAYS, WEBHOOKS, VERSIONS, MODELS = 1000, 50, 8, 5, 2, 2, 3, 2
AUDIT_ENTRIES, DELIVERIES, NOTES = 30_000, 2000, 10
# The case that is timed, on the small site.
LENGTH_S, TRANSCRIPTS = 720, 2
ORIGINALS = 20
# No worker runs while it is switched on.
NOWHERE = "https://hooks.invalid/"

chance = random.Random(0)


class Filled(NamedTuple):
    finished: UUID
    running: UUID
    length_s: int


def fill(paths: Sequence[Path], scale: int) -> Filled:
    administrator("admin")
    with transaction.atomic():
        bays = _settings(scale)
        _cases(paths[:ORIGINALS], CASES * scale, bays)
        _models(MODELS * scale)
        _logs(scale)
        finished, running = (long_case(paths[-TRANSCRIPTS * scale :], LENGTH_S * scale, bay) for bay in (None, bays[0]))
        add_film(finished, LENGTH_S * scale)
        waveform(finished)
        _notes(finished, scale)
        catch_up(behind())
        rest()
    if connection.vendor == "postgresql":
        # Autovacuum would have done it by now.
        connection.cursor().execute("VACUUM ANALYZE")
    return Filled(finished.pk, running.pk, LENGTH_S * scale)


def rest() -> None:
    """As if the workers had done all that was asked of them."""
    Job.objects.filter(due_at__isnull=False).update(due_at=None)


def _settings(scale: int) -> list[int]:
    bays = [Bay.objects.get_or_create(name=f"Bay {n + 1}")[0].pk for n in range(BAYS * scale)]
    FilmedBay.objects.create(bay_id=bays[0])
    Monitor.objects.bulk_create(Monitor(name="Monitor", address="127.0.0.1", bed=bay, bay_id=bay) for bay in bays)
    for n in range(PEOPLE * scale):
        new_person(f"person{n}", Role.CLINICIAN)
    for n in range(DEVICES * scale):
        pair(Device(name=f"Tablet {n}", bay_id=chance.choice(bays)))
    for n in range(TOKENS * scale):
        new_token(f"Program {n}")
    for n in range(WEBHOOKS * scale):
        Webhook(url=f"{NOWHERE}{n}", enabled=False).renew_secret()
    for kind in ProtocolVersion.Kind:
        first = current_version(kind)
        ProtocolVersion.objects.bulk_create(like(first, id=None, number=n + 1) for n in range(1, VERSIONS * scale))
    return bays


def _cases(paths: Sequence[Path], count: int, bays: list[int]) -> None:
    """Each transcript is folded and summarised, and then copied. Only the latest twentieth of the copies get a log."""
    for number, path in enumerate(paths):
        case = labelled_case(path, _sometime())
        pin_model(case, "0123456789ab")
        if number % 2:
            _review(case)
    catch_up(behind())
    rest()
    originals = list(Words.objects.select_related("summary__case__review", "summary__case__example"))
    sources = chance.choices(originals, k=count - len(paths))
    cases = Case.objects.bulk_create(
        like(each.summary.case, id=uuid4(), started_at=moment, bay_id=chance.choice(bays), ended=True)
        for each, moment in zip(sources, sorted(_sometime() for _ in sources), strict=True)
    )
    _copy_rows(sources, cases)
    for each, case in list(zip(sources, cases, strict=True))[-count // 20 :]:
        copy_log(each.summary.case_id, case.pk)
    Hold.objects.bulk_create(Hold(case=case, reason="An inquest", placed_by="Pat") for case in cases[::200])
    measuring.refresh_accuracy()


def _review(case: Case) -> None:
    for each in judged_alerts(case):
        judgement = chance.choices(Verdict.Judgement.values, (8, 2, 1))[0]
        case.verdicts.create(rule=each.alert.rule.code, time=each.alert.start, judgement=judgement, author="Pat")
    sign_off(case.pk, "Pat")
    measuring.measure(Case.objects.get(pk=case.pk))


def _copy_rows(sources: list[Words], cases: list[Case]) -> None:
    pairs = [(each.summary, case) for each, case in zip(sources, cases, strict=True)]
    summaries = Summary.objects.bulk_create(
        (like(summary, id=None, case_id=case.pk, started_s=case.started_at.timestamp()) for summary, case in pairs), 500
    )
    words = (like(each, summary_id=summary.pk) for each, summary in zip(sources, summaries, strict=True))
    Words.objects.bulk_create(words, 500)
    signed = [(summary.case, case) for summary, case in pairs if hasattr(summary.case, "review")]
    Review.objects.bulk_create(like(original.review, case_id=case.pk) for original, case in signed)
    Example.objects.bulk_create((like(original.example, case_id=case.pk) for original, case in signed), 500)
    recordings = Recording.objects.bulk_create(
        Recording(case=case, kind=Recording.Kind.MEDIA, name="case.wav", closed=True, sha256=uuid4().hex)
        for case in cases
    )
    Recording.objects.update(created_at=timezone.now() - timedelta(days=2))
    Job.objects.bulk_create(
        Job(case_id=each.case_id, kind=kind, subject=subject, queue=queue, due_at=None)
        for each in recordings
        for kind, subject, queue in (
            (Job.Kind.READ_UPLOAD, each.pk, Job.Queue.BATCH),
            (Job.Kind.UNDERSTAND, each.case_id, Job.Queue.BATCH),
            (SUMMARISE, each.case_id, Job.Queue.CHORES),
        )
    )


def _models(count: int) -> None:
    taught = list(examples.signed_off()[: examples.MOST_TO_LEARN + examples.MOST_TO_COMPARE])
    counts = [unpacked(each.counts) for each in taught[:ORIGINALS]]
    comparison, learnt = compare(counts, counts), Learnt(items=[], unproven_items=[], phases=True, video=None)
    for number in range(1, count + 1):
        model = SiteModel.objects.create(number=number, stage="ready", comparison=comparison, learnt=learnt)
        Lesson.objects.bulk_create(Lesson(model=model, case_id=e.pk, apart=not n % 4) for n, e in enumerate(taught))


def _logs(scale: int) -> None:
    cases = list(Case.objects.values_list("pk", flat=True)[:1000])
    AuditEntry.objects.bulk_create(
        AuditEntry(
            actor=f"person{n % PEOPLE}", role=Role.CLINICIAN, action="view", what="Opened the review", case_id=pk
        )
        for n, pk in enumerate(cases)
    )
    columns = "actor, role, address, action, what, case_id"
    with connection.cursor() as cursor:
        for moment in sorted(_sometime() for _ in range(AUDIT_ENTRIES * scale // len(cases) - 1)):
            cursor.execute(
                f"INSERT INTO accounts_auditentry (at, {columns}) "
                f"SELECT %s, {columns} FROM accounts_auditentry ORDER BY id LIMIT {len(cases)}",
                [connection.ops.adapt_datetimefield_value(moment)],
            )
    webhooks, now = list(Webhook.objects.all()), timezone.now()
    sent = {"type": EventType.ENDED, "happened_at": now, "data": {}, "state": Delivery.State.DELIVERED, "attempts": 1}
    log = [{"at": now.isoformat(), "status": 200, "error": ""}]
    Delivery.objects.bulk_create(
        Delivery(webhook=chance.choice(webhooks), case_id=chance.choice(cases), log=log, **sent)
        for _ in range(DELIVERIES * scale)
    )


def _notes(case: Case, scale: int) -> None:
    text, times = "The leader could not be heard over the suction.", range(NOTES * scale)
    Comment.objects.bulk_create(Comment(case=case, time=time, text=text, author="Pat") for time in times)
    FollowUp.objects.bulk_create(FollowUp(case=case, text=text, owner="Pat", author="Pat") for _ in times)


def _sometime() -> datetime:
    return timezone.now() - timedelta(days=chance.uniform(2, 365 * YEARS))
