"""Whether a case's record is whole enough to judge. One that is not must look neither good nor bad."""

from django.db.models import Case as Choose
from django.db.models import Q, TextChoices, Value, When

from cdss.cases.models import Case, Job, Recording
from cdss.review.models import Review


class Standing(TextChoices):
    RECORDED = "recorded", "Recorded"
    RUNNING = "running", "Still running"
    PROCESSING = "processing", "Being recognised"
    FAILED = "failed", "Recognition failed"
    EMPTY = "empty", "No input"
    NO_ARRIVAL = "no_arrival", "No arrival heard"


# In these, that an item was not heard or an alert not raised says nothing about the team.
UNJUDGED = (Standing.PROCESSING, Standing.FAILED, Standing.EMPTY)


def standing_now(by_log: object, case: str = "") -> Choose:
    """What the log alone says, overruled by the jobs, which change with no event. `case` is the path to the case."""
    recognition = Job.objects.filter(queue__in=Job.RECOGNITION)

    def among(rows: object) -> Q:
        return Q(**{f"{case}pk__in": rows})

    broken = among(recognition.exclude(error="").values("case")) | among(
        Recording.objects.exclude(problem="").values("case")
    )
    # A reviewer who signs a case off vouches for what there is of it.
    vouched = among(Review.objects.filter(state=Review.State.SIGNED_OFF).values("case"))
    waiting = among(recognition.filter(due_at__isnull=False).values("case"))
    return Choose(
        When(waiting, then=Value(Standing.PROCESSING.value)),
        When(broken & ~vouched, then=Value(Standing.FAILED.value)),
        default=by_log,
    )


def standing_of(case: Case, by_log: Standing) -> Standing:
    found = Case.objects.filter(pk=case.pk).values_list(standing_now(Value(by_log.value)), flat=True)
    return Standing(found.get())
