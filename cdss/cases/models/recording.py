from uuid import uuid4

from django.db import models

from cdss.cases.files.stored import Stored
from cdss.cases.models.case import Case
from cdss.cases.sealed import SealedField


class Recording(models.Model):
    """One run of a microphone, or one uploaded file."""

    class Kind(models.TextChoices):
        STREAM = "stream"
        MEDIA = "media"
        TRANSCRIPT = "transcript"

    id = models.UUIDField(primary_key=True, default=uuid4)
    case = models.ForeignKey(Case, models.CASCADE, related_name="recordings")
    kind = models.CharField(max_length=10, choices=Kind)
    # The device's name or the file's.
    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)
    # The case's time at the first sample. An upload has none until the ones before it have been read.
    offset_s = models.FloatField(null=True, blank=True)
    # Seconds of sound that are stored, and that have been recognised.
    length_s = models.FloatField(default=0)
    recognised_s = models.FloatField(default=0)
    # No more sound will come.
    closed = models.BooleanField(default=False)

    upload = models.FileField(blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    # False for a text with no times. Those of its utterances are made up, and give only their order.
    timed = models.BooleanField(default=True)
    # Why some or all of an upload could not be read.
    problem = models.TextField(blank=True)

    fed_at = models.DateTimeField(null=True, blank=True)
    # The [start, end] of each stretch of a stream that was not digital silence, in the case's time.
    audible = models.JSONField(default=list)
    # Where live recognition stands, so that any worker can go on from here.
    state = SealedField(default=b"")

    class Meta:
        ordering = ["offset_s", "created_at"]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    @property
    def uploaded(self) -> Stored:
        return Stored(str(self.upload), self.name)

    @property
    def start_s(self) -> float:
        return self.offset_s or 0.0

    @property
    def end_s(self) -> float:
        return self.start_s + self.length_s
