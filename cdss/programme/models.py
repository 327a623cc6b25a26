from django.db import models

from cdss.cases.models import Case
from cdss.programme.standing import Standing


class Summary(models.Model):
    """What the list, the dashboard and the registry need of a case. It follows from the log and the review.

    A list of codes is text with a space on each side of each, which is counted far faster than rows or JSON.
    """

    case = models.OneToOneField(Case, models.CASCADE, related_name="summary")
    # The count of requests of the case's summarising job that this row answers.
    requests = models.PositiveIntegerField(default=0)
    # False while the case can change by itself, as its clock runs.
    settled = models.BooleanField(default=False)
    by_log = models.CharField(max_length=12, choices=Standing, default=Standing.EMPTY)
    # The case's start as a Unix time, which is read ten times faster than a date.
    started_s = models.FloatField(default=0)
    age = models.FloatField(null=True, blank=True)
    arrival_s = models.FloatField(null=True, blank=True)

    # Seconds from arrival.
    first_vitals_s = models.FloatField(null=True, blank=True)
    first_gcs_s = models.FloatField(null=True, blank=True)
    primary_end_s = models.FloatField(null=True, blank=True)
    intubation_s = models.FloatField(null=True, blank=True)
    blood_s = models.FloatField(null=True, blank=True)
    secondary_end_s = models.FloatField(null=True, blank=True)
    departure_s = models.FloatField(null=True, blank=True)

    items_done = models.PositiveSmallIntegerField(default=0)
    items_applying = models.PositiveSmallIntegerField(default=0)
    # The required items, and those of them that were not simply heard. A monitor's tick counts as confirmed.
    items = models.TextField(blank=True)
    confirmed = models.TextField(blank=True)
    missing = models.TextField(blank=True)
    not_applicable = models.TextField(blank=True)

    # A rule's code for each alert: those that the corrected case raises, and those raised at the time.
    alerts = models.TextField(blank=True)
    raised = models.TextField(blank=True)
    # Of those raised at the time.
    right = models.TextField(blank=True)
    wrong = models.TextField(blank=True)
    unsure = models.TextField(blank=True)

    open_follow_ups = models.PositiveIntegerField(default=0)
    # The registry's other cells, by their column.
    cells = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"summary of {self.case_id}"


class Words(models.Model):
    """A case's transcript as search reads it. The database keeps a full-text index of it: see the migrations."""

    summary = models.OneToOneField(Summary, models.CASCADE, primary_key=True, related_name="words")
    # The number of the utterance on each line of the text.
    numbers = models.JSONField(default=list)
    text = models.TextField()

    def __str__(self) -> str:
        return f"words of summary {self.pk}"
