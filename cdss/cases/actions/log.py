"""Appends to a case's log."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from django.db import transaction

from cdss.cases import sql
from cdss.cases.models import Case, Event
from cdss.cases.signals import case_changed, case_written


@contextmanager
def locked(case_id: UUID) -> Iterator[Case]:
    """Writers of one case take turns, so its sequence numbers have no gaps and appear in order."""
    with transaction.atomic():
        statement = f"SELECT * FROM cases_case WHERE id = %(id)s {sql.for_update()}"
        if not (found := sql.fetch(Case, statement, id=UUID(str(case_id)))):
            raise Case.DoesNotExist
        yield found[0]


def append(case: Case, events: Sequence[Event]) -> None:
    """`case` comes from `locked`."""
    for event in events:
        case.last_seq += 1
        event.case, event.seq = case, case.last_seq
    Event.objects.bulk_create(events)
    sql.change("UPDATE cases_case SET last_seq = %(seq)s WHERE id = %(id)s", seq=case.last_seq, id=case.pk)
    case_written.send(None, case=case, events=events)
    announce(case, None if any(event.kind == "end" for event in events) else case.last_seq)


def revise(case: Case) -> None:
    """Makes every process forget what it has read of the case."""
    case.revision += 1
    case.save(update_fields=["revision"])
    announce(case)


def announce(case: Case, seq: int | None = None) -> None:
    """`seq` says that nothing has changed but that the log has grown to this."""
    transaction.on_commit(partial(case_changed.send, None, case_id=case.pk, bay_id=case.bay_id, seq=seq), robust=True)


def pin_model(case: Case, version: str) -> None:
    if version not in case.model_versions:
        case.model_versions.append(version)
        case.save(update_fields=["model_versions"])
