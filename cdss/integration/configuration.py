"""An administrator's changes that do more than save a row. The page and the API both come here."""

from django.db import transaction

from cdss.cases.models import Case, Job
from cdss.integration import charts
from cdss.integration.models import ChartCopy, Charting, FhirServer, Webhook
from cdss.integration.webhooks import alerts, outbox


@transaction.atomic
def save_server(server: FhirServer) -> None:
    if FhirServer.objects.exclude(url=server.url).exists():
        ChartCopy.objects.update(digests={})
    server.save()
    charts.hurry(Charting.objects.exclude(error=""))


def save_webhook(webhook: Webhook) -> str | None:
    """A new one's secret."""
    secret = None if webhook.sealed_secret else webhook.renew_secret()
    webhook.save()
    outbox.wake(webhook)
    # With no address, nothing was watching the timers of the cases that are running.
    for case in Case.objects.filter(live=True, ended=False, sample=False, silent=False):
        alerts.look_soon(case)
    return secret


@transaction.atomic
def remove_webhook(webhook: Webhook) -> None:
    Job.objects.filter(kind=outbox.KIND, subject=webhook.pk).delete()
    webhook.delete()
