"""A review's state. A sign-off vouches for the case as it then stood, so a later change calls for another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils import timezone

from cdss.cases.actions.log import locked
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.models import Case, Event, Job
from cdss.review.models import Review
from cdss.review.signals import review_changed, signed_off


def review_of(case: Case) -> Review:
    return Review.objects.filter(case=case).first() or Review(case_id=case.pk, state=Review.State.UNREVIEWED)


def being_recognised(case: Case) -> bool:
    return case.jobs.filter(queue__in=Job.RECOGNITION, due_at__isnull=False).exists()


def sign_off(case_id: UUID, author: str, seq: int | None = None, summary: str = "") -> Review:
    """`seq` is the last event that the reviewer saw: nobody signs for a change that they have not seen."""
    with locked(case_id) as case:
        if case.live and not case.ended:
            raise RefusedError("the case is still running: sign it off once it has ended")
        if being_recognised(case):
            raise RefusedError("the case is still being recognised: sign it off once that has finished")
        if seq not in (None, case.last_seq):
            raise ConflictError("the case has changed since you read it: look at it again before you sign it off")
        review = Review(case_id=case.pk, state=Review.State.SIGNED_OFF, summary=summary)
        review.signed_by, review.signed_at, review.signed_seq = author, timezone.now(), case.last_seq
        review.save()
        review_changed.send(None, case=case)
        signed_off.send(None, case=case)
        return review


def withdraw_sign_off(case_id: UUID) -> None:
    with locked(case_id) as case:
        Review.objects.filter(case=case).update(
            state=Review.State.IN_REVIEW, signed_by="", signed_at=None, signed_seq=0
        )
        review_changed.send(None, case=case)


@contextmanager
def working_on(case_id: UUID) -> Iterator[Case]:
    with locked(case_id) as case:
        yield case
        worked_on(case)


def worked_on(case: Case, unsettles: bool = False) -> None:
    """`unsettles` says that the work changed something that a sign-off vouches for. `case` comes from `locked`."""
    Review.objects.get_or_create(case_id=case.pk)
    if unsettles:
        _unsettle(case)
    review_changed.send(None, case=case)


def follow_log(case: Case, events: Sequence[Event], **_: Any) -> None:
    # A redaction takes words away and changes no tick or number.
    changes = [event for event in events if event.kind != "redact"]
    if any(event.afterwards and event.author for event in changes):
        worked_on(case, unsettles=True)
    elif changes and _unsettle(case):
        review_changed.send(None, case=case)


def _unsettle(case: Case) -> bool:
    return bool(Review.objects.filter(case=case, state=Review.State.SIGNED_OFF).update(state=Review.State.CHANGED))
