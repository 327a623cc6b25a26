from datetime import datetime
from math import inf
from uuid import uuid4

from django.db import models
from django.utils import timezone

from cdss.accounts.models import Bay
from cdss.cases.models.site import ProtocolVersion
from cdss.protocol import facts


class Case(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    # The true date and time of second zero.
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    bay = models.ForeignKey(Bay, models.PROTECT, null=True, blank=True)
    # Run from a tablet, so that its clock follows the wall clock.
    live = models.BooleanField(default=False)
    # A demonstration: no statistic counts it.
    sample = models.BooleanField(default=False)
    silent = models.BooleanField(default=False)
    adult_protocol = models.ForeignKey(ProtocolVersion, models.PROTECT, related_name="+")
    paediatric_protocol = models.ForeignKey(ProtocolVersion, models.PROTECT, related_name="+")
    # The versions of the models that recognised it, in the order in which they were first used.
    model_versions = models.JSONField(default=list)
    # The folder of the site's own text model that reads it, or empty for the one that came with the product.
    text_model = models.CharField(max_length=64, blank=True)
    # Counts the changes to stored words and to the model, after which nothing that was read of the case holds.
    revision = models.PositiveIntegerField(default=0)
    # Both follow from the log, and are kept here so that a query can ask for them.
    last_seq = models.PositiveIntegerField(default=0)
    ended = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["bay", "-started_at"])]

    def __str__(self) -> str:
        return str(self.id)

    def seconds_at(self, moment: datetime) -> float:
        return (moment - self.started_at).total_seconds()

    def listened_until(self) -> float:
        """The end of the sound that has been recognised."""
        end = models.Max(models.F("offset_s") + models.F("recognised_s"), default=0)
        return float(self.recordings.aggregate(end=end)["end"])

    def paused(self) -> list[tuple[float, float]]:
        """A device that was offline may not have heard of a pause, but the wish not to be recorded still holds."""
        taps = list(self.events.filter(kind="pause").order_by("time", "seq").values_list("time", "body"))
        ends = [*(time for time, _ in taps[1:]), inf]
        return [
            (time, end)
            for (time, body), end in zip(taps, ends, strict=False)
            if body["paused"] and not body["after_silence"]
        ]

    def redactions(self) -> dict[int, tuple[float, float]]:
        """By their events' numbers. They are read from the log's rows, so that no later event can lift one."""
        rows = self.events.filter(kind="redact").order_by("time").values_list("seq", "time", "body")
        return {seq: (time, body["end"]) for seq, time, body in rows}

    def redacted(self) -> list[tuple[float, float]]:
        """The stretches of which no sound may be kept, even if it comes again."""
        return list(self.redactions().values())

    def spoken_until(self) -> float:
        return float(self.utterances.aggregate(end=models.Max("end", default=0))["end"])


class CaseAlias(models.Model):
    """The id that a second tablet chose when it started a case that was already running."""

    id = models.UUIDField(primary_key=True)
    case = models.ForeignKey(Case, models.CASCADE, related_name="aliases")

    def __str__(self) -> str:
        return str(self.id)


class Utterance(models.Model):
    """Speech is stored here alone. An event that was heard points to it."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="utterances")
    number = models.PositiveIntegerField()
    # Names the request or the place in a recording that it came from, so that a retry adds nothing.
    key = models.CharField(max_length=80)
    start = models.FloatField()
    end = models.FloatField()
    text = models.TextField()
    # The words that the team saw, if a reviewer has changed them.
    first_text = models.TextField(blank=True)
    # Its words were erased. What was made of them stays, and it is not recognised again.
    erased = models.BooleanField(default=False)
    words = models.JSONField(default=list)
    recording = models.ForeignKey("cases.Recording", models.RESTRICT, null=True, blank=True)
    understood = models.BooleanField(default=False)

    class Meta:
        ordering = ["start", "number"]
        constraints = [
            models.UniqueConstraint(fields=["case", "number"], name="one_utterance_a_number"),
            models.UniqueConstraint(fields=["case", "key"], name="one_utterance_a_key"),
        ]
        indexes = [
            models.Index(fields=["case", "start", "number"]),
            models.Index(fields=["case", "end"]),
            models.Index(fields=["case", "start", "number"], condition=models.Q(understood=False), name="waiting"),
        ]

    def __str__(self) -> str:
        return f"utterance {self.number} of {self.case_id}"

    @property
    def spoken(self) -> facts.Utterance:
        return facts.Utterance(start=self.start, end=self.end, text=self.text, words=self.words)


class Event(models.Model):
    """A row of a case's log. Rows are appended, and changed only to erase words."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="events")
    seq = models.PositiveIntegerField()
    command_id = models.CharField(max_length=80)
    time = models.FloatField()
    kind = models.CharField(max_length=20)
    # An entry, or for the kind "heard" what recognition made of the utterance.
    body = models.JSONField()
    utterance = models.ForeignKey(Utterance, models.RESTRICT, null=True, blank=True)
    author = models.CharField(max_length=150, blank=True)
    # Made in review, or by recognising the case again.
    afterwards = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["seq"]
        constraints = [
            models.UniqueConstraint(fields=["case", "seq"], name="one_event_a_seq"),
            models.UniqueConstraint(fields=["case", "command_id"], name="one_event_a_command"),
        ]
        indexes = [models.Index(fields=["case", "kind", "time"])]

    def __str__(self) -> str:
        return f"event {self.seq} of {self.case_id}"
