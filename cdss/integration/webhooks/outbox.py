"""Puts events into the outbox, in the transaction that caused them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils import timezone

from cdss.cases.background import jobs
from cdss.cases.models import Case, Job
from cdss.integration.models import Delivery, EventType, Webhook

KIND = "deliver"
Json = dict[str, Any]


def publish(
    webhooks: Iterable[Webhook],
    kind: str,
    case: Case,
    at: datetime,
    data: Json | None = None,
    details: Json | None = None,
) -> None:
    """An erased case's event is all that is left of it, so that one holds its id alone and outlives it."""
    erased = kind == EventType.ERASED
    for webhook in (webhook for webhook in webhooks if kind in webhook.events and not case.sample):
        about = {} if erased else {"bay": case.bay.name if case.bay else None, "live": case.live}
        Delivery.objects.create(
            webhook=webhook,
            case=None if erased else case,
            type=kind,
            happened_at=at,
            data={"case": str(case.pk), **about, **(data or {})},
            details=details if details and webhook.with_details else {},
        )
        wake(webhook)


def listening() -> list[Webhook]:
    return list(Webhook.objects.filter(enabled=True))


def ping(webhook: Webhook) -> Delivery:
    delivery = Delivery.objects.create(webhook=webhook, type="ping", happened_at=timezone.now(), data={})
    wake(webhook)
    return delivery


def send_again(delivery: Delivery) -> None:
    delivery.state, delivery.queued_at, delivery.due_at = Delivery.State.WAITING, timezone.now(), timezone.now()
    delivery.save(update_fields=["state", "queued_at", "due_at"])
    wake(delivery.webhook)


def wake(webhook: Webhook) -> None:
    jobs.request(None, KIND, webhook.pk, Job.Queue.OUTBOUND)
