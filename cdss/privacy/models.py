from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from cdss.cases.models import Case

DAYS = [MinValueValidator(1), MaxValueValidator(36_500)]


class Retention(models.Model):
    """How long things are kept. There is no row, and nothing is deleted, until an administrator has chosen."""

    recordings_days = models.PositiveIntegerField(null=True, blank=True, validators=DAYS)
    transcripts_days = models.PositiveIntegerField(null=True, blank=True, validators=DAYS)
    chosen_by = models.CharField(max_length=150)
    chosen_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        recordings, transcripts = (
            f"{days} days" if days else "for ever" for days in (self.recordings_days, self.transcripts_days)
        )
        return f"recordings {recordings}, transcripts {transcripts}"

    def clean(self) -> None:
        if self.transcripts_days and (not self.recordings_days or self.recordings_days > self.transcripts_days):
            message = "A recording holds the same words as its transcript, so it cannot be kept for longer."
            raise ValidationError({"recordings_days": message})


class Hold(models.Model):
    """While it stands, nothing of the case is deleted."""

    case = models.OneToOneField(Case, models.PROTECT, primary_key=True, related_name="hold")
    reason = models.CharField(max_length=200)
    placed_by = models.CharField(max_length=150)
    placed_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"hold on {self.pk}"


class Expiry(models.Model):
    """When retention last deleted each part of a case."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="expiry")
    recordings_at = models.DateTimeField(null=True)
    transcripts_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"expiry of {self.pk}"


class ErasedCase(models.Model):
    """Its id alone, so that neither a tablet that was offline nor a worker that was busy brings any of it back."""

    id = models.UUIDField(primary_key=True)
    erased_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.id)


class KeyBackup(models.Model):
    key_id = models.CharField(max_length=16, primary_key=True)
    made_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.key_id
