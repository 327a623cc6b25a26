"""A tablet that was offline reports its pause late, and another device may have filmed meanwhile."""

from math import nextafter
from typing import Any
from uuid import uuid5

from cdss.camera import frames
from cdss.cases.background import jobs
from cdss.cases.background.tasks import task
from cdss.cases.models import Case, Event, Job

HOLD_CHECKED_EVERY_S = 3600


# It waits for the rest of the tablet's queue, without which a pause that is long over would seem to last until now.
@task("erase_paused", Job.Queue.CHORES, delay_s=10)
def erase_paused(job: Job) -> float | None:
    with jobs.holding(job) as case:
        if hasattr(case, "hold"):
            return HOLD_CHECKED_EVERY_S
        for start, end in case.paused():
            frames.erase(case, start, nextafter(end, 0))
    return None


def follow_pauses(case: Case, events: list[Event], **_: Any) -> None:
    if any(event.kind == "pause" and case.frames.filter(time__gte=event.time).exists() for event in events):
        # Not under the case's id, whose failed jobs mean that the room is not heard.
        erase_paused.request(uuid5(case.pk, "frames"), case)
