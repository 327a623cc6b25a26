"""The page on which an administrator allows a bay's camera."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts import audit
from cdss.accounts.access import needs
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.camera.models import FilmedBay


@needs(Ability.MANAGE_SITE)
def overview(request: HttpRequest) -> HttpResponse:
    filmed = set(FilmedBay.objects.values_list("pk", flat=True))
    return render(request, "camera/bays.html", {"bays": Bay.objects.all(), "filmed": filmed})


@needs(Ability.MANAGE_SITE)
@require_POST
def allow(request: HttpRequest, bay_id: int) -> HttpResponse:
    bay = get_object_or_404(Bay, pk=bay_id)
    if is_allowed := request.POST.get("allowed") == "yes":
        FilmedBay.objects.get_or_create(bay=bay)
    else:
        FilmedBay.objects.filter(bay=bay).delete()
    audit.describe(request, f"{'Allowed' if is_allowed else 'Forbade'} the camera in {bay}")
    return redirect("cameras")
