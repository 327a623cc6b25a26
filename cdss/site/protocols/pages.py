from typing import get_args

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import ProtocolVersion, Site
from cdss.cases.text_models import recognised_by
from cdss.protocol.facts import DoseUnit, Measure
from cdss.protocol.shipped import shipped_protocols
from cdss.protocol.vitals import VITAL_SIGNS
from cdss.protocol.wording import FINDINGS
from cdss.site.protocols.changes import changes
from cdss.site.protocols.outline import outline
from cdss.site.protocols.words import MEASURES, PHASES, Names
from recognition.values.formulary import PRODUCTS

CHOICES = {
    "measures": {name: MEASURES[name] for name in get_args(Measure)},
    "signs": {name: MEASURES[name] for name in VITAL_SIGNS},
    "series": {name: MEASURES[name] for name in (*VITAL_SIGNS, "shock_index", "gcs_fall")},
    "findings": FINDINGS,
    "phases": PHASES,
    "units": {unit: unit for unit in get_args(DoseUnit)},
}
# Only under its own name is a drug that is spoken of checked against its range.
SPOKEN_DRUGS = [
    {"name": name, "label": name.replace("_", " ").capitalize(), "category": product.category, "unit": ""}
    for name, product in PRODUCTS.items()
]


@needs(Ability.MANAGE_SITE)
def overview(request: HttpRequest) -> HttpResponse:
    histories = [
        {"current": current_version(kind), "versions": ProtocolVersion.objects.filter(kind=kind).defer("document")}
        for kind in ProtocolVersion.Kind.values
    ]
    return render(request, "site/protocols/overview.html", {"histories": histories})


@needs(Ability.MANAGE_SITE)
def version(request: HttpRequest, kind: str, number: str) -> HttpResponse:
    current, shown = current_version(kind), _version(kind, number)
    previous = ProtocolVersion.objects.filter(kind=kind, number=shown.number - 1).first()
    protocol = shown.protocol
    sections = outline(protocol, Names(protocol), recognised_by(Site.get().text_model))
    context = {
        "version": shown,
        "current": current,
        "sections": {title: list(parts.values()) for title, parts in sections.items()},
        "changes": changes(previous.protocol, protocol) if previous else [],
    }
    return render(request, "site/protocols/version.html", context)


@needs(Ability.MANAGE_SITE)
def editor(request: HttpRequest, kind: str) -> HttpResponse:
    current = current_version(kind)
    shipped = getattr(shipped_protocols(), kind).model_dump(mode="json")
    start = None
    if (origin := request.GET.get("from")) == "shipped":
        start = {"name": "the shipped protocol", "document": shipped}
    elif origin:
        start = {"name": f"version {origin}", "document": _version(kind, origin).protocol.model_dump(mode="json")}
    config = {
        "kind": kind,
        "url": reverse("protocol-editor", kwargs={"kind": kind}),
        "user": request.user.pk,
        "csrf": get_token(request),
        "current": {"based_on": current.number, "document": current.protocol.model_dump(mode="json")},
        "shipped": shipped,
        "start": start,
        "recognised": sorted(recognised_by(Site.get().text_model)),
        "spoken_drugs": SPOKEN_DRUGS,
        "choices": CHOICES,
    }
    return render(request, "site/protocols/editor.html", {"config": config})


def _version(kind: str, number: str) -> ProtocolVersion:
    if not number.isdecimal() or len(number) > 9:
        raise Http404("There is no such version.")
    return get_object_or_404(ProtocolVersion, kind=kind, number=int(number))
