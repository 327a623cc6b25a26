"""The shell that the tablet, the wall and the board are drawn in."""

from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from cdss.accounts.access import Access, needs
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.cases.access import case_or_404
from cdss.menu import menu


@needs(Ability.SIGNED_IN)
def home(request: HttpRequest) -> HttpResponse:
    access = Access.of(request.user)
    if access.can(Ability.REVIEW) and not access.can(Ability.BEDSIDE):
        return redirect("cases")
    if not access.can(Ability.BEDSIDE):
        return redirect("wall", access.bay_id) if access.bay_id else redirect("board")
    return _screen(request, "tablet", _own_bay(access))


@needs(Ability.BEDSIDE)
def tablet(request: HttpRequest, bay_id: int) -> HttpResponse:
    if not Access.of(request.user).works_in(bay_id):
        raise PermissionDenied
    return _screen(request, "tablet", get_object_or_404(Bay, pk=bay_id))


@needs(Ability.BEDSIDE, what="Opened the checklist")
def case(request: HttpRequest, case_id: UUID) -> HttpResponse:
    return _screen(request, "tablet", _own_bay(Access.of(request.user)), case_or_404(request.user, case_id).pk)


@needs(Ability.WATCH)
def wall(request: HttpRequest, bay_id: int) -> HttpResponse:
    if not Access.of(request.user).sees_wall(bay_id):
        raise PermissionDenied
    return _screen(request, "wall", get_object_or_404(Bay, pk=bay_id))


@needs(Ability.WATCH)
def board(request: HttpRequest) -> HttpResponse:
    if Access.of(request.user).bay_id is not None:
        raise PermissionDenied
    return _screen(request, "board", None)


@needs(Ability.SIGNED_IN)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a service worker covers only the paths below its own."""
    return HttpResponse(Path(settings.STATIC_ROOT, "service-worker.js").read_bytes(), content_type="text/javascript")


def _own_bay(access: Access) -> Bay | None:
    return Bay.objects.get(pk=access.bay_id) if access.bay_id else Bay.objects.first()


def _screen(request: HttpRequest, page: str, bay: Bay | None, case_id: UUID | None = None) -> HttpResponse:
    access = Access.of(request.user)
    config = {
        "page": page,
        "bay": bay and {"id": bay.pk, "name": bay.name},
        "case": case_id,
        "bays": [each for each in Bay.objects.values("id", "name") if access.sees_wall(each["id"])],
        "device": access.name,
        "links": menu(request)["menu"],
    }
    return render(request, "live/screen.html", {"config": config})
