from uuid import uuid4

from django.db import models

from cdss.accounts.models import Bay
from cdss.cases.files.storage import case_file
from cdss.cases.models import Case


class FilmedBay(models.Model):
    """An administrator has allowed a camera here."""

    bay = models.OneToOneField(Bay, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"filming in bay {self.bay_id}"


class Frame(models.Model):
    """A picture from the bay's camera. Its JPEG lies in the case's folder."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="frames")
    time = models.FloatField()
    # The socket that sent it.
    sender = models.UUIDField()
    digest = models.BigIntegerField()
    is_dark = models.BooleanField()
    # The camera was turned off after it, and so is not lost.
    is_last = models.BooleanField(default=False)

    class Meta:
        ordering = ["time"]
        indexes = [models.Index(fields=["case", "time"])]

    def __str__(self) -> str:
        return f"frame {self.pk} of {self.case_id}"

    @property
    def file_name(self) -> str:
        return case_file(self.case_id, f"frames/{self.pk}.jpg")


class Watch(models.Model):
    """Where a watcher stands in a case, so that any worker can go on from here."""

    # Its job's subject. Not the case's id, whose failed jobs mean that the room is not heard.
    id = models.UUIDField(primary_key=True, default=uuid4)
    case = models.OneToOneField(Case, models.CASCADE, related_name="watch")
    version = models.CharField(max_length=40, blank=True)
    next_second = models.PositiveIntegerField(default=0)
    # The end of the last utterance that it was told of.
    heard_until = models.FloatField(default=-1)
    state = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"watch on {self.case_id}"
