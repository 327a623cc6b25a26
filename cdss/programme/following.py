"""Keeps the summaries and the search index in step with the cases."""

from collections.abc import Sequence
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from cdss.cases.background import jobs
from cdss.cases.models import Case, Event, Recording
from cdss.cases.signals import case_written, erasing, words_erased
from cdss.programme import index
from cdss.programme.models import Summary
from cdss.programme.tasks import WHILE_RUNNING_S, pause_while_running_s, scrub_index, summarise_case
from cdss.review.signals import review_changed


@receiver(case_written)
def follow_log(case: Case, events: Sequence[Event], **_: Any) -> None:
    if not case.last_seq:
        Summary.objects.get_or_create(case=case)
    delay_s = pause_while_running_s(case) if _goes_on(case, events) else summarise_case.delay_s
    jobs.request(case, summarise_case.kind, case.pk, summarise_case.queue, delay_s)


def _goes_on(case: Case, events: Sequence[Event]) -> bool:
    """Whether more will follow in seconds: at a bedside, or where the API has been fed in step with the clock."""
    if not events or case.ended or any(event.afterwards or event.kind == "end" for event in events):
        return False
    age_s = case.seconds_at(timezone.now())
    return case.live or abs(age_s - events[-1].time) < WHILE_RUNNING_S < age_s


@receiver(post_save, sender=Recording)
def follow_sound(instance: Recording, **_: Any) -> None:
    """Sound with no speech moves the clock, and so raises alerts, with no event."""
    if instance.closed:
        summarise_case.request(instance.case_id, instance.case)


@receiver(review_changed)
def follow_review(case: Case, **_: Any) -> None:
    """With no delay, since a reviewer goes straight on to the list or the dashboard."""
    jobs.request(case, summarise_case.kind, case.pk, summarise_case.queue)


@receiver(words_erased)
def forget_words(case: Case, **_: Any) -> None:
    index.update(case)
    summarise_case.request(case.pk, case)
    scrub_index.request()


@receiver(erasing)
def forget_case(**_: Any) -> None:
    scrub_index.request()
