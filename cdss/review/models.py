from uuid import uuid4

from django.conf import settings
from django.db import models

from cdss.cases.models import Case, Recording


class Review(models.Model):
    """How far the review of a case has come. A case that nobody has worked on has no row."""

    class State(models.TextChoices):
        UNREVIEWED = "unreviewed", "Not reviewed"
        IN_REVIEW = "in_review", "In review"
        SIGNED_OFF = "signed_off", "Signed off"
        CHANGED = "changed", "Changed since sign-off"

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="review")
    state = models.CharField(max_length=12, choices=State, default=State.IN_REVIEW, db_index=True)
    # The latest sign-off, and the last event of the log that it covered.
    signed_by = models.CharField(max_length=150, blank=True)
    signed_at = models.DateTimeField(null=True, blank=True)
    signed_seq = models.PositiveIntegerField(default=0)
    summary = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"review of {self.case_id}"


class Verdict(models.Model):
    """Alerts are not stored, so a verdict names a rule and a moment, by which `judged_alerts` finds its alert."""

    class Judgement(models.TextChoices):
        RIGHT = "right", "Right"
        WRONG = "wrong", "Wrong"
        UNSURE = "unsure", "Cannot tell"

    case = models.ForeignKey(Case, models.CASCADE, related_name="verdicts")
    rule = models.CharField(max_length=60)
    time = models.FloatField()
    judgement = models.CharField(max_length=10, choices=Judgement)
    note = models.TextField(blank=True)
    author = models.CharField(max_length=150)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"verdict on {self.rule} in {self.case_id}"


class Comment(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    case = models.ForeignKey(Case, models.CASCADE, related_name="comments")
    time = models.FloatField()
    text = models.TextField()
    author = models.CharField(max_length=150)
    # Only who wrote it may change it.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["time", "created_at"]

    def __str__(self) -> str:
        return f"comment on {self.case_id}"


class FollowUp(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    case = models.ForeignKey(Case, models.CASCADE, related_name="follow_ups")
    text = models.TextField()
    # A person or a post. An owner need have no account here.
    owner = models.CharField(max_length=150)
    due_on = models.DateField(null=True, blank=True)
    done_at = models.DateTimeField(null=True, blank=True)
    done_by = models.CharField(max_length=150, blank=True)
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"follow-up of {self.case_id}"


class PlayableUpload(models.Model):
    """What a worker found of an uploaded recording, and made of it."""

    class Picture(models.TextChoices):
        NONE = "none"
        # Every browser plays the upload as it is.
        UPLOAD = "upload"
        COPY = "copy"

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="playable")
    picture = models.CharField(max_length=6, choices=Picture)
    length_s = models.FloatField()
    # Its files hold nothing of the redactions up to this event of the log.
    redacted_seq = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"playable upload {self.recording_id}"
