"""What other systems are told when a case changes. These run inside the transaction of the change."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from cdss.cases.errors import ConflictError
from cdss.cases.models import Case, Event
from cdss.cases.signals import case_written, erasing
from cdss.integration import charts
from cdss.integration.models import EventType
from cdss.integration.webhooks import alerts, outbox
from cdss.review.signals import review_changed, signed_off


@receiver(case_written)
def written(case: Case, events: Sequence[Event], **_: Any) -> None:
    if case.sample:
        return
    if events:
        charts.follow(case)
    if not (webhooks := outbox.listening()):
        return
    # Reading a case again may append nothing too.
    if not events and not case.last_seq:
        outbox.publish(webhooks, EventType.STARTED, case, case.started_at)
    if any(event.kind == "end" for event in events):
        # Taps can arrive out of order, and two tablets can both end a case. `case.ended` is still as it was.
        last = case.events.filter(kind="end").latest("time", "seq")
        if last.body["ended"] != case.ended:
            kind = EventType.REOPENED if case.ended else EventType.ENDED
            outbox.publish(webhooks, kind, case, case.started_at + timedelta(seconds=last.time))
    if not case.silent and not all(event.afterwards for event in events):
        alerts.look_soon(case)


@receiver(review_changed)
def reviewed(case: Case, **_: Any) -> None:
    charts.follow(case)


@receiver(signed_off)
def signed(case: Case, **_: Any) -> None:
    outbox.publish(outbox.listening(), EventType.SIGNED_OFF, case, timezone.now())
    charts.send_if_automatic(case)


@receiver(erasing)
def erased(case: Case, **_: Any) -> None:
    if charts.misplaced().filter(charting=case.pk).exists():
        raise ConflictError(
            "the case is still in the chart to which it was linked before: erase it once that is put right"
        )
    outbox.publish(outbox.listening(), EventType.ERASED, case, timezone.now())
