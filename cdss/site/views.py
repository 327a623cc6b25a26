"""The page of bays, devices and silent mode."""

from django.conf import settings
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts import audit
from cdss.accounts.access import needs
from cdss.accounts.certificates import fingerprint
from cdss.accounts.credentials import PAIRING_LASTS, pair
from cdss.accounts.models import Bay, Device
from cdss.accounts.roles import Ability
from cdss.cases.models import Site
from cdss.site.forms import BayForm, DeviceForm, SiteForm
from cdss.site.links import qr_code, whole_link


@needs(Ability.MANAGE_SITE)
def overview(request: HttpRequest) -> HttpResponse:
    return _overview(request)


@needs(Ability.MANAGE_SITE)
@require_POST
def set_silent(request: HttpRequest) -> HttpResponse:
    site = SiteForm(request.POST, instance=Site.get(), prefix="site").save()
    audit.describe(request, f"Turned silent mode {'on' if site.silent else 'off'}")
    return redirect("settings")


@needs(Ability.MANAGE_SITE)
@require_POST
def add_bay(request: HttpRequest) -> HttpResponse:
    form = BayForm(request.POST, prefix="bay")
    if not form.is_valid():
        return _overview(request, bay_form=form)
    audit.describe(request, f"Added the bay {form.save()}")
    return redirect("settings")


@needs(Ability.MANAGE_SITE)
@require_POST
def pair_device(request: HttpRequest) -> HttpResponse:
    form = DeviceForm(request.POST, prefix="device")
    if not form.is_valid():
        return _overview(request, device_form=form)
    device = form.instance
    link = whole_link(request, pair(device))
    audit.describe(request, f"Paired the device {device}")
    context = {
        "device": device,
        "link": link,
        "code": qr_code(link),
        "minutes": PAIRING_LASTS.seconds // 60,
        "reachable": bool(settings.SITE_NAMES),
        "fingerprint": settings.AUTHORITY and fingerprint(settings.AUTHORITY),
    }
    return render(request, "site/pairing.html", context)


@needs(Ability.MANAGE_SITE)
@require_POST
def remove_device(request: HttpRequest, device_id: int) -> HttpResponse:
    device = get_object_or_404(Device, pk=device_id)
    device.user.delete()
    audit.describe(request, f"Removed the device {device}")
    return redirect("settings")


@needs(Ability.SIGNED_IN)
def authority_certificate(request: HttpRequest) -> HttpResponse:
    if not settings.AUTHORITY:
        raise Http404("This server has no authority of its own.")
    return HttpResponse(settings.AUTHORITY.read_bytes(), content_type="application/x-x509-ca-cert")


def _overview(request: HttpRequest, **invalid: BaseForm) -> HttpResponse:
    context = {
        "site_form": SiteForm(instance=Site.get(), prefix="site"),
        "bay_form": BayForm(prefix="bay"),
        "device_form": DeviceForm(prefix="device", initial={"bay": Bay.objects.first()}),
        "bays": Bay.objects.all(),
        "devices": Device.objects.select_related("bay", "user"),
    }
    return render(request, "site/settings.html", context | invalid, status=400 if invalid else 200)
