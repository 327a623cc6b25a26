"""The administrator's pages."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.integration import charts, configuration, forms
from cdss.integration.models import Charting, Delivery, FhirServer, Monitor, MonitorPort, Webhook
from cdss.integration.webhooks import outbox

MANAGE = Ability.MANAGE_INTEGRATIONS
MOST_FAILURES_SHOWN = 20
DELIVERIES_A_PAGE = 50


@needs(MANAGE)
def overview(request: HttpRequest) -> HttpResponse:
    counts = {state: Count("deliveries", filter=Q(deliveries__state=state)) for state in Delivery.State.values}
    failing = Charting.objects.exclude(error="").select_related("case").order_by("-case__started_at")
    context = {
        "server": FhirServer.objects.first(),
        "sent": Charting.objects.filter(error="").exclude(sent_at=None).count(),
        "failing": failing[:MOST_FAILURES_SHOWN],
        "misplaced": charts.misplaced().count(),
        "webhooks": Webhook.objects.annotate(**counts).order_by("created_at"),
        "port": MonitorPort.get(),
        "monitors": Monitor.objects.select_related("bay"),
    }
    return render(request, "integration/overview.html", context)


@needs(MANAGE, post=MANAGE, what="Changed the FHIR server")
def server(request: HttpRequest) -> HttpResponse:
    row = FhirServer.objects.first()
    warning = "Removing it also forgets what was sent, so that later corrections no longer reach the charts."
    return _edit(request, "FHIR server", forms.FhirServerForm, row, configuration.save_server, warning=warning)


@needs(MANAGE, post=MANAGE, what="Changed the webhooks")
def webhook(request: HttpRequest, webhook_id: UUID | None = None) -> HttpResponse:
    row = get_object_or_404(Webhook, pk=webhook_id) if webhook_id else None

    def save(changed: Webhook) -> HttpResponse | None:
        secret = configuration.save_webhook(changed)
        return render(request, "integration/secret.html", {"secret": secret}) if secret else None

    if row and "ping" in request.POST:
        outbox.ping(row)
        return redirect("deliveries")
    if row and "renew" in request.POST:
        return render(request, "integration/secret.html", {"secret": row.renew_secret(), "renewed": True})
    if row and "remove" in request.POST:
        configuration.remove_webhook(row)
        return redirect("integrations")
    actions = {"ping": "Send a test event", "renew": "Make a new secret"}
    return _edit(request, "Webhook", forms.WebhookForm, row, save, actions=actions)


@needs(MANAGE, post=MANAGE, what="Changed the monitors' port")
def port(request: HttpRequest) -> HttpResponse:
    return _edit(request, "Listening for monitors", forms.MonitorPortForm, MonitorPort.get(), removable=False)


@needs(MANAGE, post=MANAGE, what="Changed the list of monitors")
def monitor(request: HttpRequest, monitor_id: int | None = None) -> HttpResponse:
    row = None if monitor_id is None else get_object_or_404(Monitor, pk=monitor_id)
    return _edit(request, "Monitor", forms.MonitorForm, row)


@needs(MANAGE)
def deliveries(request: HttpRequest) -> HttpResponse:
    state, rows = request.GET.get("state"), Delivery.objects.select_related("webhook")
    state = state if state in Delivery.State.values else ""
    page = Paginator(rows.filter(state=state) if state else rows, DELIVERIES_A_PAGE).get_page(request.GET.get("page"))
    states = [("", "All"), *Delivery.State.choices]
    return render(request, "integration/deliveries.html", {"page": page, "state": state, "states": states})


@needs(MANAGE, what="Sent a webhook again")
@require_POST
def send_again(request: HttpRequest, delivery_id: int) -> HttpResponse:
    outbox.send_again(get_object_or_404(Delivery, pk=delivery_id))
    return redirect("deliveries")


def _edit(
    request: HttpRequest,
    title: str,
    form_class: type[ModelForm[Any]],
    row: Any,
    save: Callable[[Any], HttpResponse | None] = lambda row: row.save(),
    removable: bool = True,
    **context: Any,
) -> HttpResponse:
    removable = removable and row is not None
    if removable and "remove" in request.POST:
        row.delete()
        return redirect("integrations")
    form = form_class(request.POST if request.method == "POST" else None, instance=row)
    if form.is_valid():
        return save(form.instance) or redirect("integrations")
    context |= {"title": title, "form": form, "removable": removable}
    return render(request, "integration/edit.html", context, status=400 if form.errors else 200)
