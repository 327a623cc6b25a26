"""How each queue stands."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Min, Q
from django.utils import timezone

from cdss.cases.background import jobs, presence
from cdss.cases.models import Job


@dataclass(frozen=True)
class Standing:
    queue: str
    workers: int
    waiting: int = 0
    running: int = 0
    failing: int = 0
    longest_wait_s: float = 0


def worker_counts() -> Counter[str]:
    return Counter(queue for queues in presence.present().values_list("queues", flat=True) for queue in queues)


def standings() -> list[Standing]:
    now, workers = timezone.now(), worker_counts()
    running, failing = Q(lease_until__gte=now), ~Q(error__in=["", jobs.CANCELLED])
    waiting = Q(due_at__lte=now) & ~running
    counted = Job.objects.values("queue").annotate(
        waiting=Count("pk", filter=waiting),
        running=Count("pk", filter=running),
        failing=Count("pk", filter=failing),
        since=Min("due_at", filter=waiting, default=now),
    )
    found = {
        row["queue"]: (row["waiting"], row["running"], row["failing"], (now - row["since"]).total_seconds())
        for row in counted
    }
    return [Standing(queue, workers[queue], *found.get(queue, ())) for queue in Job.Queue.values]
