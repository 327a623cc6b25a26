"""Which cases a user may reach. What the user may do with them is declared by each route."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.http import Http404
from django.utils import timezone

from cdss.accounts.access import Access
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability, Role
from cdss.cases.models import Case
from cdss.protocol.events import LONGEST_CASE_S


def cases_for(user: Any) -> QuerySet[Case]:
    return cases_within(Access.of(user))


def cases_within(access: Access) -> QuerySet[Case]:
    """Whoever is tied to a bay reaches only its current case, and a tablet the demonstrations too."""
    if not access.signed_in or (access.role == Role.DEVICE and not access.can(Ability.BEDSIDE)):
        return Case.objects.none()
    if access.bay_id is None:
        return Case.objects.all()
    current = Q(pk__in=current_case(access.bay_id).values("pk"))
    return Case.objects.filter(current | Q(sample=True) if access.can(Ability.BEDSIDE) else current)


def current_case(bay_id: int) -> QuerySet[Case]:
    return _still_current(Case.objects.filter(bay_id=bay_id).order_by("-started_at").values("pk")[:1])


def current_cases() -> QuerySet[Case]:
    """Of every bay."""
    latest = Case.objects.filter(bay=OuterRef("pk")).order_by("-started_at").values("pk")[:1]
    return _still_current(Bay.objects.annotate(latest=Subquery(latest)).values("latest"))


def _still_current(latest: QuerySet[Any]) -> QuerySet[Case]:
    """A bay's latest case is current, unless it is over and a day old, or a later one was erased."""
    long_over = Q(ended=True, started_at__lt=timezone.now() - timedelta(seconds=LONGEST_CASE_S))
    return Case.objects.filter(pk__in=latest).exclude(long_over | Q(bay__cleared_at__gt=F("started_at")))


def case_or_404(user: Any, case_id: UUID) -> Case:
    """A case that a user may not open looks like one that does not exist."""
    case = cases_for(user).filter(pk=case_id).first()
    if case is None:
        raise Http404("There is no such case.")
    return case


def may_add_to(access: Access, case: Case) -> bool:
    """A tablet that was offline still delivers what it kept for an earlier case of its bay, which it cannot read."""
    return access.works_in(case.bay_id) or (case.sample and access.can(Ability.BEDSIDE))
