"""Searches the audit trail."""

from datetime import date
from uuid import UUID

from django.db.models import Q, QuerySet

from cdss.accounts.models import AuditEntry

ACTIONS = AuditEntry._meta.get_field("action").choices or []


def search(
    words: str = "", action: str = "", case: UUID | None = None, since: date | None = None, until: date | None = None
) -> QuerySet[AuditEntry]:
    wanted = {"action": action, "case_id": case, "at__date__gte": since, "at__date__lte": until}
    entries = AuditEntry.objects.filter(**{name: value for name, value in wanted.items() if value})
    for word in words.split():
        entries = entries.filter(Q(actor__icontains=word) | Q(what__icontains=word) | Q(role=word) | Q(address=word))
    return entries
