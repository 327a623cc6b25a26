"""The filters that the list, the dashboard and the registry share."""

from datetime import date, datetime, time
from typing import Any

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from rest_framework import serializers

from cdss.accounts.access import Access
from cdss.cases.access import cases_for
from cdss.programme.digest import STEPS
from cdss.programme.models import Summary
from cdss.programme.standing import Standing, standing_now
from cdss.programme.words import VERDICTS
from cdss.review.models import Review

AGE_GROUPS = {
    "child": ("Under 18", Q(age__lt=18)),
    "adult": ("18 to 64", Q(age__gte=18, age__lt=65)),
    "older": ("65 and over", Q(age__gte=65)),
    "unknown": ("Age not heard", Q(age=None)),
}
REVIEW_STATES = {"to_review": "Needs sign-off", **dict(Review.State.choices), "follow_up": "Open follow-up"}
STATES = {**dict(Standing.choices), "sample": "Sample"}
CODE = r"^[a-z][a-z0-9_]{0,39}$"
EARLIEST, LATEST = date(1900, 1, 1), date(9000, 1, 1)


class CaseFilters(serializers.Serializer[None]):
    since = serializers.DateField(required=False, help_text="The first day, in the site's time zone.")
    until = serializers.DateField(required=False, help_text="The last day.")
    bay = serializers.IntegerField(required=False, min_value=0, max_value=2**31, help_text="Its id, or 0 for no bay.")
    age_group = serializers.ChoiceField([*AGE_GROUPS], required=False)
    alert = serializers.RegexField(CODE, required=False, help_text="A rule's code, or `any` or `none`.")
    verdict = serializers.ChoiceField([*VERDICTS], required=False, help_text="On that alert, or else on any.")
    review = serializers.ChoiceField([*REVIEW_STATES], required=False)
    state = serializers.ChoiceField([*STATES], required=False)
    missing = serializers.RegexField(CODE, required=False, help_text="An item that was neither heard nor entered.")
    step = serializers.ChoiceField([*STEPS], required=False, help_text="A key step that has a time.")

    def validate(self, chosen: dict[str, Any]) -> dict[str, Any]:
        if not all(EARLIEST <= chosen.get(name, EARLIEST) <= LATEST for name in ("since", "until")):
            raise serializers.ValidationError(f"The year must be from {EARLIEST.year} to {LATEST.year}.")
        if chosen.get("since", EARLIEST) > chosen.get("until", LATEST):
            raise serializers.ValidationError("The first day is after the last day.")
        return chosen


def summaries_for(user: Any, chosen: dict[str, Any]) -> QuerySet[Summary]:
    """Each has `started_at`, `review_state` and `standing`."""
    rows = Summary.objects.annotate(
        started_at=F("case__started_at"),
        review_state=Coalesce("case__review__state", Value(Review.State.UNREVIEWED.value)),
        standing=standing_now(F("by_log"), "case__"),
    )
    if Access.of(user).bay_id is not None:
        rows = rows.filter(case__in=cases_for(user))
    return rows.filter(*(_condition(name, value, chosen) for name, value in chosen.items()))


def _condition(name: str, value: Any, chosen: dict[str, Any]) -> Q:
    match name, value:
        case "since", _:
            return Q(started_at__gte=timezone.make_aware(datetime.combine(value, time.min)))
        case "until", _:
            return Q(started_at__lte=timezone.make_aware(datetime.combine(value, time.max)))
        case "bay", _:
            return Q(case__bay=value or None)
        case "age_group", _:
            return AGE_GROUPS[value][1]
        case "alert", "any":
            return _has("alerts") | _has("raised")
        case "alert", "none":
            return ~_has("alerts") & ~_has("raised") & Q(standing=Standing.RECORDED)
        case "alert", _:
            return _has("alerts", value) | _has("raised", value)
        case "verdict", _:
            return _has(value) if chosen.get("alert", "any") == "any" else _has(value, chosen["alert"])
        case "review", "to_review":
            return ~Q(review_state=Review.State.SIGNED_OFF) & Q(case__sample=False)
        case "review", "follow_up":
            return Q(open_follow_ups__gt=0)
        case "review", _:
            return Q(review_state=value)
        case "state", "sample":
            return Q(case__sample=True)
        case "state", _:
            return Q(standing=value, case__sample=False)
        case "missing", _:
            return _has("missing", value) & Q(standing=Standing.RECORDED)
    return Q(**{f"{value}_s__isnull": False})


def _has(field: str, code: str | None = None) -> Q:
    return Q(**{f"{field}__contains": f" {code} "}) if code else ~Q(**{f"{field}__in": ("", " ")})
