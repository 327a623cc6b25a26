"""Deletes a whole case, or the part of it whose period has run out."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from cdss.accounts import audit
from cdss.accounts.models import Bay
from cdss.cases.actions.erasure import ERASED, erase_words
from cdss.cases.actions.log import announce, locked
from cdss.cases.background.tasks import task
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.files.storage import delete_case_files
from cdss.cases.models import Case, Event, Job
from cdss.cases.remembered import forget_outdated
from cdss.cases.signals import case_written, erasing, redacting, words_erased
from cdss.privacy import scrubbing
from cdss.privacy.models import ErasedCase, Expiry, Retention
from cdss.privacy.retention import Part, count_cases, due, refuse_if_held
from cdss.protocol.events import LONGEST_CASE_S


def erase(case_id: UUID) -> None:
    with locked(case_id) as case:
        refuse_if_held(case)
        if scrubbing.listening().filter(case=case).exists():
            raise ConflictError("A microphone is recording this case. End the case first.")
        remove(case)
    # Should it fail, the job tries again and reports why.
    with suppress(OSError):
        delete_case_files(case_id)
    forget_outdated()
    scrubbing.scrub_if_quick()


def remove(case: Case) -> None:
    """Its rows go now, and a job sweeps up its files. `case` comes from `locked`."""
    erasing.send(None, case=case)
    ids = [case.pk, *case.aliases.values_list("pk", flat=True)]
    ErasedCase.objects.bulk_create([ErasedCase(pk=each) for each in ids])
    earlier = Q(cleared_at=None) | Q(cleared_at__lt=case.started_at)
    Bay.objects.filter(earlier, case=case).update(cleared_at=case.started_at)
    announce(case)
    case.delete()
    scrubbing.scrub_database.request()
    sweep_erased.request()


def expire(case_id: UUID, part: Part) -> None:
    with locked(case_id) as case:
        # A hold, or a longer period, may have come since the case was listed.
        if not due(Retention.objects.get(), part).filter(pk=case_id).exists():
            return
        if part == "recordings":
            case.recordings.update(upload="", state=b"", closed=True)
            # Before the commit, so that after a crash it is still due.
            delete_case_files(case_id)
            redacting.send(None, case=case, start=0, end=LONGEST_CASE_S)
        else:
            # A file is often named for its patient.
            case.recordings.update(name=ERASED, problem="")
            erase_words(case)
        Expiry.objects.update_or_create(case=case, defaults={f"{part}_at": timezone.now()})
        audit.record(None, audit.Action.CHANGE, f"Deleted the {part} at the end of their period", case_id)


@task("sweep", Job.Queue.CHORES, delay_s=10, every_s=3600)
def sweep_erased(job: Job) -> None:
    """A crash, or a worker that was still writing, may have left files of an erased case."""
    report(failures_of(delete_case_files, ErasedCase.objects.values_list("pk", flat=True)))


def failures_of(delete: Callable[[UUID], None], ids: Iterable[UUID]) -> dict[UUID, OSError]:
    """One case whose files will not go must not keep all those after it."""
    failures = {}
    for case_id in ids:
        try:
            with suppress(Case.DoesNotExist):
                delete(case_id)
        except OSError as error:
            failures[case_id] = error
    return failures


def report(failures: dict[UUID, OSError]) -> None:
    if failures:
        case_id, error = next(iter(failures.items()))
        example = f"{case_id}: {error.strerror or error}"
        raise RefusedError(f"the files of {count_cases(len(failures))} could not be deleted ({example})")


@receiver(case_written)
def refuse_erased_id(case: Case, events: list[Event], **_: Any) -> None:
    if not events and ErasedCase.objects.filter(pk=case.pk).exists():
        raise RefusedError("this case has been erased")


@receiver(words_erased)
def scrub_erased_words(**_: Any) -> None:
    scrubbing.scrub_database.request()
