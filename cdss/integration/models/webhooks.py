import secrets
from base64 import b64encode
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from cdss.cases.errors import RefusedError
from cdss.cases.models import Case
from cdss.integration.outbound import check_url, is_private_line
from cdss.integration.sealing import seal, unseal

OLD_SECRET_LASTS = timedelta(hours=24)


class EventType(models.TextChoices):
    STARTED = "case.started", "Case started"
    ENDED = "case.ended", "Case ended"
    REOPENED = "case.reopened", "Case opened again"
    SIGNED_OFF = "case.signed_off", "Case signed off"
    ERASED = "case.erased", "Case erased"
    ALERT_RAISED = "alert.raised", "Alert raised"
    ALERT_WITHDRAWN = "alert.withdrawn", "Alert withdrawn"


def every_event() -> list[str]:
    return list(EventType.values)


class Webhook(models.Model):
    """An address that an administrator has allowed."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    url = models.CharField("Address", max_length=500, validators=[check_url])
    events = models.JSONField(default=every_event)
    with_details = models.BooleanField("Include patient details", default=False)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    sealed_secret = models.TextField(editable=False)
    sealed_old_secret = models.TextField(blank=True, editable=False)
    secret_made_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.url

    def clean(self) -> None:
        if self.with_details and not is_private_line(self.url):
            raise ValidationError({"with_details": "Patient details need an address that starts with https://."})

    def renew_secret(self) -> str:
        """Saves the webhook. The secret is shown this once."""
        secret = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"
        self.sealed_old_secret, self.sealed_secret = self.sealed_secret, seal(secret)
        self.secret_made_at = timezone.now()
        self.save()
        return secret

    def signing_secrets(self) -> list[str]:
        """For a while the old one signs too, so that the receiver can change over with nothing lost."""
        signing = [unseal(self.sealed_secret)]
        if self.sealed_old_secret and timezone.now() - self.secret_made_at < OLD_SECRET_LASTS:
            with suppress(RefusedError):
                signing.append(unseal(self.sealed_old_secret))
        return signing


class Delivery(models.Model):
    """One event for one address: a row of the outbox, and afterwards of the log."""

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        FAILED = "failed"

    message_id = models.UUIDField(default=uuid4, unique=True)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="+")
    type = models.CharField(max_length=30)
    happened_at = models.DateTimeField()
    data = models.JSONField()
    # Patient details, kept only for an address that may have them.
    details = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    queued_at = models.DateTimeField(default=timezone.now, db_index=True)
    due_at = models.DateTimeField(default=timezone.now)
    # It waits only because the receiver was away, so it goes as soon as another gets through.
    held_back = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    # The latest attempts, each with `at`, `status` and `error`.
    log = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["webhook", "state", "due_at"])]

    def __str__(self) -> str:
        return f"{self.type} {self.message}"

    @property
    def message(self) -> str:
        """Its `webhook-id`, the same at every attempt."""
        return f"msg_{self.message_id.hex}"


class AnnouncedAlert(models.Model):
    """Alerts are worked out afresh from the log, so this is how one is known to have been announced."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    rule = models.CharField(max_length=40)
    severity = models.CharField(max_length=10)
    # The stretch in which it is known to have held. Late speech can move its start.
    start = models.FloatField()
    until = models.FloatField()

    def __str__(self) -> str:
        return f"{self.rule} in {self.case_id}"
