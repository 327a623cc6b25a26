from django.db import models
from django.utils import timezone

from cdss.cases.models.case import Case


class Job(models.Model):
    """Work on one subject. Asking again while it runs makes it run once more, never twice at once."""

    class Kind(models.TextChoices):
        """The steps of recognition. Other kinds are named by their tasks."""

        LISTEN = "listen"
        READ_UPLOAD = "read_upload"
        UNDERSTAND = "understand"

    class Queue(models.TextChoices):
        LIVE = "live"
        BATCH = "batch"
        MEDIA = "media"
        TRAINING = "training"
        OUTBOUND = "outbound"
        CHORES = "chores"

    # The queues on which a case's input waits.
    RECOGNITION = (Queue.LIVE, Queue.BATCH)
    # The queues whose jobs decode what users bring, which could crash a library or use up the memory.
    READS_FILES = (Queue.BATCH, Queue.MEDIA, Queue.TRAINING)

    case = models.ForeignKey(Case, models.CASCADE, related_name="jobs", null=True, blank=True)
    kind = models.CharField(max_length=20)
    subject = models.UUIDField()
    queue = models.CharField(max_length=10, choices=Queue)
    # Counts the requests, so that one which comes during a run is noticed at its end.
    requests = models.PositiveIntegerField(default=1)
    # When it may next run; None when there is nothing to do.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    lease = models.UUIDField(null=True, blank=True)
    lease_until = models.DateTimeField(null=True, blank=True)
    # Runs begun since the last one that ended well.
    attempts = models.PositiveIntegerField(default=0)
    # How much of the run under way is done, from 0 to 1.
    share_done = models.FloatField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_a_subject")]
        indexes = [models.Index(fields=["queue", "due_at"], condition=models.Q(due_at__isnull=False), name="due")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
