"""Empties one address's outbox. Each address has a job of its own, so one that is down delays no other."""

import json
import random
import time
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import httpx
from django.db.models import Min
from django.utils import timezone
from standardwebhooks.webhooks import Webhook as Signer

from cdss.cases.errors import RefusedError
from cdss.cases.models import Job
from cdss.integration import outbound
from cdss.integration.models import Delivery, Identity, Webhook

GIVE_UP_AFTER = timedelta(days=3)
LONGEST_PAUSE_S = 600
LONGEST_RETRY_AFTER_S = 3600
LONGEST_RUN_S = 5
ATTEMPTS_LOGGED = 10
# These say that the receiver is away or busy, and nothing about one event.
AWAY = (None, 429, 502, 503, 504)


class Outcome(NamedTuple):
    status: int | None
    error: str = ""
    retry_after_s: int = 0


def deliver(job: Job) -> float | None:
    waiting = Delivery.objects.filter(webhook=job.subject, webhook__enabled=True, state=Delivery.State.WAITING)
    began = time.monotonic()
    with outbound.client() as http:
        while time.monotonic() - began < LONGEST_RUN_S:
            due = waiting.filter(due_at__lte=timezone.now()).select_related("webhook")
            if (delivery := due.order_by("id").first()) is None:
                break
            outcome = _attempt(http, delivery)
            _record(delivery, outcome)
            if outcome.status == httpx.codes.GONE:
                Webhook.objects.filter(pk=job.subject).update(enabled=False)
            elif outcome.status in AWAY:
                waiting.filter(due_at__lt=delivery.due_at).update(due_at=delivery.due_at, held_back=True)
            elif not outcome.error:
                waiting.filter(held_back=True).update(due_at=timezone.now(), held_back=False)
    waiting.filter(queued_at__lt=timezone.now() - GIVE_UP_AFTER).update(state=Delivery.State.FAILED)
    next_at = waiting.aggregate(next_at=Min("due_at"))["next_at"]
    return max((next_at - timezone.now()).total_seconds(), 0) if next_at else None


def payload_of(delivery: Delivery) -> dict[str, Any]:
    data = delivery.data
    if delivery.webhook.with_details and delivery.case_id:
        # Read now, so that a link which was corrected while the event waited is not passed on.
        identity = Identity.objects.filter(case=delivery.case_id).values("record_number", "encounter").first()
        data = data | {"details": delivery.details | (identity or {})}
    return {"type": delivery.type, "timestamp": delivery.happened_at.astimezone(UTC).isoformat(), "data": data}


def _attempt(http: httpx.Client, delivery: Delivery) -> Outcome:
    body, name, now = json.dumps(payload_of(delivery)), delivery.message, datetime.now(UTC)
    try:
        signatures = (Signer(secret).sign(name, now, body) for secret in delivery.webhook.signing_secrets())
        headers = {
            "content-type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        }
        # The answer's body is never read: it could be of any size, and hold anything.
        with http.stream("POST", delivery.webhook.url, content=body, headers=headers) as response:
            status, wait = response.status_code, response.headers.get("retry-after", "")
    except httpx.HTTPError as error:
        return Outcome(None, outbound.cause_of(error))
    except RefusedError as error:
        return Outcome(None, str(error))
    if response.is_success:
        return Outcome(status)
    note = " Redirects are not followed." if response.is_redirect else " So it was switched off." * (status == 410)
    return Outcome(status, f"It answered {status}.{note}", int(wait[:9]) if wait.isdecimal() else 0)


def _record(delivery: Delivery, outcome: Outcome) -> None:
    now = timezone.now()
    pause_s = min(2 ** min(delivery.attempts + 1, 20), LONGEST_PAUSE_S) * random.uniform(0.8, 1)
    delivery.due_at = now + timedelta(seconds=max(pause_s, min(outcome.retry_after_s, LONGEST_RETRY_AFTER_S)))
    entry = {"at": now.isoformat(), "status": outcome.status, "error": outcome.error}
    Delivery.objects.filter(pk=delivery.pk).update(
        state=Delivery.State.WAITING if outcome.error else Delivery.State.DELIVERED,
        attempts=delivery.attempts + 1,
        log=[*delivery.log, entry][-ATTEMPTS_LOGGED:],
        due_at=delivery.due_at,
        held_back=outcome.status in AWAY,
    )
