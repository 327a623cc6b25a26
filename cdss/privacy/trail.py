"""Searches the audit trail."""

from datetime import date, datetime, time
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from cdss.accounts.models import AuditEntry

ACTIONS = AuditEntry._meta.get_field("action").choices or []


def search(
    words: str = "", action: str = "", case: UUID | None = None, since: date | None = None, until: date | None = None
) -> QuerySet[AuditEntry]:
    first, last = since and _moment(since, time.min), until and _moment(until, time.max)
    wanted = {"action": action, "case_id": case, "at__gte": first, "at__lte": last}
    entries = AuditEntry.objects.filter(**{name: value for name, value in wanted.items() if value})
    for word in words.split():
        entries = entries.filter(Q(actor__icontains=word) | Q(what__icontains=word) | Q(role=word) | Q(address=word))
    return entries


def _moment(day: date, hour: time) -> datetime:
    """A bound that the index can use. The calendar's first and last days would overflow in UTC."""
    return timezone.make_aware(datetime.combine(min(max(day, date(1900, 1, 1)), date(9000, 1, 1)), hour))
