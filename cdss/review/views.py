from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render

from cdss.accounts.access import Access, needs
from cdss.accounts.people import people
from cdss.accounts.roles import Ability
from cdss.cases.access import case_or_404


@needs(Ability.READ_CASES, what="Opened the review")
def review(request: HttpRequest, case_id: UUID) -> HttpResponse:
    case, access = case_or_404(request.user, case_id), Access.of(request.user)
    config = {
        "api": f"/api/v1/cases/{case.pk}/",
        "csrf": get_token(request),
        "can": sorted(access.abilities),
        "people": list(people().values_list("first_name", flat=True)) if access.can(Ability.REVIEW) else [],
    }
    return render(request, "review/review.html", {"case": case, "config": config})
