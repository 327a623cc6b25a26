from typing import Any, NoReturn

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from cdss.accounts.roles import PEOPLES_ROLES


class Bay(models.Model):
    name = models.CharField(max_length=40, unique=True)
    # The start of the latest case that was erased, so that the patient before it does not become current again.
    cleared_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Device(models.Model):
    """A tablet or display that stays signed in. A display with no bay is a board of all of them."""

    class Kind(models.TextChoices):
        TABLET = "tablet"
        DISPLAY = "display"

    user = models.OneToOneField(User, models.CASCADE, related_name="device")
    name = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TABLET)
    bay = models.ForeignKey(Bay, models.CASCADE, null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.kind == self.Kind.TABLET and not self.bay_id:
            raise ValidationError({"bay": "A tablet belongs to one bay."})


class Person(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="person")
    role = models.CharField(max_length=20, choices=[(role.value, role.label) for role in PEOPLES_ROLES])
    # Signs in at the hospital's identity provider, whose groups decide the role.
    external = models.BooleanField(default=False)

    class Meta:
        ordering = ["user__first_name"]

    def __str__(self) -> str:
        return self.user.first_name

    @property
    def standing(self) -> str:
        return f"{self}: {self.role if self.user.is_active else 'no access'}"


class Provider(models.Model):
    """The hospital's OpenID Connect provider. There is one row, or none."""

    name = models.CharField("Name on the sign-in button", max_length=60, default="your hospital account")
    issuer = models.CharField("Issuer", max_length=255, help_text="Its address, as in its discovery document.")
    client_id = models.CharField("Client ID", max_length=255)
    client_secret = models.CharField(max_length=1000, blank=True)
    scopes = models.CharField(max_length=255, default="openid profile email", help_text="Some need groups here too.")
    groups_claim = models.CharField(
        "Claim that lists a person's groups",
        max_length=100,
        default="groups",
        help_text="A dot leads into a nested one, as in realm_access.roles.",
    )
    clinician_groups = models.TextField("Groups of clinicians", blank=True, help_text="One a line.")
    reviewer_groups = models.TextField("Groups of reviewers", blank=True, help_text="One a line.")
    administrator_groups = models.TextField("Groups of administrators", blank=True, help_text="One a line.")

    def __str__(self) -> str:
        return self.name


class Secret(models.Model):
    """Only a hash is kept, so a copy of the database gives no token or link away."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Token(Secret):
    user = models.OneToOneField(User, models.CASCADE, related_name="token")
    scopes = models.JSONField(default=list)
    bay = models.ForeignKey(Bay, models.CASCADE, null=True, blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.user.first_name

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class SignInLink(Secret):
    user = models.ForeignKey(User, models.CASCADE)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.user}"


class AppendOnly(models.QuerySet["AuditEntry"]):
    def update(self, **fields: Any) -> NoReturn:
        raise TypeError("the audit trail cannot be changed")

    def delete(self) -> NoReturn:
        raise TypeError("the audit trail cannot be changed")


class AuditEntry(models.Model):
    """It names people and cases by value, so that it outlives both."""

    class Action(models.TextChoices):
        VIEW = "view"
        PLAYBACK = "playback"
        EXPORT = "export"
        CHANGE = "change"
        SIGN_IN = "sign_in", "Sign-in"
        REFUSED = "refused"
        NONE = "none"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    actor_id = models.BigIntegerField(null=True)
    role = models.CharField(max_length=20, blank=True)
    address = models.CharField(max_length=45, blank=True)
    action = models.CharField(max_length=10, choices=Action.choices[:-1])
    what = models.TextField()
    case_id = models.UUIDField(null=True, db_index=True)

    objects = AppendOnly.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.action} by {self.actor}"

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError("the audit trail cannot be changed")
