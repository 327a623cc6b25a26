from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts.access import needs
from cdss.accounts.certificates import fingerprint
from cdss.accounts.credentials import PAIRING_LASTS, machine_user, new_link
from cdss.accounts.models import Bay, Device, Token
from cdss.accounts.roles import Ability
from cdss.cases.models import Site
from cdss.site.forms import BayForm, DeviceForm, SiteForm


@needs(Ability.MANAGE_SITE)
def overview(request: HttpRequest) -> HttpResponse:
    return _overview(request)


@needs(Ability.MANAGE_SITE)
@require_POST
def set_silent(request: HttpRequest) -> HttpResponse:
    SiteForm(request.POST, instance=Site.get(), prefix="site").save()
    return redirect("settings")


@needs(Ability.MANAGE_SITE)
@require_POST
def add_bay(request: HttpRequest) -> HttpResponse:
    form = BayForm(request.POST, prefix="bay")
    if not form.is_valid():
        return _overview(request, bay_form=form)
    form.save()
    return redirect("settings")


@needs(Ability.MANAGE_SITE)
@require_POST
def pair_device(request: HttpRequest) -> HttpResponse:
    form = DeviceForm(request.POST, prefix="device")
    if not form.is_valid():
        return _overview(request, device_form=form)
    with transaction.atomic():
        form.instance.user = machine_user(form.instance.name)
        device = form.save()
    link = _address_for_devices(request) + new_link(device.user, PAIRING_LASTS)
    context = {
        "device": device,
        "link": link,
        "code": segno.make(link).svg_inline(scale=7, light="white", title="The pairing link as a QR code"),
        "minutes": PAIRING_LASTS.seconds // 60,
        "reachable": bool(settings.SITE_NAMES),
        "fingerprint": settings.AUTHORITY and fingerprint(settings.AUTHORITY),
    }
    return render(request, "site/pairing.html", context)


@needs(Ability.MANAGE_SITE)
@require_POST
def revoke(request: HttpRequest, user_id: int) -> HttpResponse:
    """Removes a device or a token. Its entries keep its name."""
    get_object_or_404(User, pk=user_id, person=None).delete()
    return redirect("settings")


@needs(Ability.SIGNED_IN)
def authority_certificate(request: HttpRequest) -> HttpResponse:
    if not settings.AUTHORITY:
        raise Http404("This server has no authority of its own.")
    return HttpResponse(settings.AUTHORITY.read_bytes(), content_type="application/x-x509-ca-cert")


def _address_for_devices(request: HttpRequest) -> str:
    """An administrator may be at the server itself, whose "localhost" is no use to a tablet."""
    here = urlsplit(request.build_absolute_uri("/"))
    if not settings.SITE_NAMES or here.hostname in settings.SITE_NAMES:
        return f"{here.scheme}://{here.netloc}"
    return f"{here.scheme}://{settings.SITE_NAMES[0]}" + (f":{here.port}" if here.port else "")


def _overview(request: HttpRequest, **invalid: BaseForm) -> HttpResponse:
    context = {
        "site_form": SiteForm(instance=Site.get(), prefix="site"),
        "bay_form": BayForm(prefix="bay"),
        "device_form": DeviceForm(prefix="device", initial={"bay": Bay.objects.first()}),
        "bays": Bay.objects.all(),
        "devices": Device.objects.select_related("bay", "user"),
        "tokens": Token.objects.select_related("user"),
    }
    return render(request, "site/settings.html", context | invalid, status=400 if invalid else 200)
