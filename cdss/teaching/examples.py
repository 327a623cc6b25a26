"""Which signed-off cases a model may learn from, and which are kept apart to test it."""

from typing import Any

from django.db.models import Count, F, Q, QuerySet
from typing_extensions import TypedDict

from cdss.cases.models import Case
from cdss.review.models import Review
from cdss.teaching.models import Example

FEWEST_A_SIDE = 3
# They bound the time and memory of a training. The latest cases are taken.
MOST_TO_LEARN, MOST_TO_COMPARE = 300, 100
# Evidence is scarce at first, so every second case is kept apart until there are this many. Then one in five is.
ENOUGH_APART, LEARNT_FOR_ONE_APART = 20, 4


class Stock(TypedDict):
    """The signed-off cases."""

    to_learn: int
    apart: int
    # Redacted or erased in part, or without speech.
    unusable: int
    unmeasured: int
    # How many more must be signed off before a model can be taught.
    lacking: int


def signed_off() -> QuerySet[Example]:
    """Those whose measurement is of the case as it was signed off. The latest come first."""
    current = Example.objects.filter(case__review__state=Review.State.SIGNED_OFF, seq=F("case__review__signed_seq"))
    return current.order_by("-case__started_at", "case")


def unmeasured() -> QuerySet[Case]:
    cases = Case.objects.filter(review__state=Review.State.SIGNED_OFF, sample=False)
    # A model would learn the made-up pauses of a text with no times.
    cases = cases.exclude(recordings__timed=False)
    return cases.filter(Q(example=None) | ~Q(example__seq=F("review__signed_seq"))).order_by("review__signed_at")


def usable(apart: bool) -> QuerySet[Example]:
    return signed_off().filter(apart=apart, erased=False)


def stock() -> Stock:
    to_learn, apart, measured = _sides()
    return Stock(
        to_learn=to_learn,
        apart=apart,
        unusable=measured - to_learn - apart,
        unmeasured=unmeasured().count(),
        lacking=max(FEWEST_A_SIDE - to_learn, 0) + max(FEWEST_A_SIDE - apart, 0),
    )


def goes_apart(fingerprint: str) -> bool:
    """The side for a case that has none yet. Nothing of its score has a say."""
    if twin := Example.objects.filter(fingerprint=fingerprint).exclude(apart=None).first():
        return bool(twin.apart)
    learnt, apart, _ = _sides()
    return apart < max(min(learnt, ENOUGH_APART), learnt // LEARNT_FOR_ONE_APART)


def withdraw(case: Case, **_: Any) -> None:
    Example.objects.filter(case=case).update(erased=True, fingerprint="")


def _sides() -> tuple[int, ...]:
    """How many there are to learn from, kept apart, and in all."""
    learnt, apart = (Count("pk", filter=Q(apart=side, erased=False)) for side in (False, True))
    return tuple(signed_off().aggregate(learnt=learnt, kept=apart, all=Count("pk")).values())
