"""An administrator's changes that do more than save a row. The page and the API both come here."""

from django.db import transaction

from cdss.cases.models import Job
from cdss.integration import charts
from cdss.integration.models import ChartCopy, Charting, FhirServer, Webhook
from cdss.integration.webhooks import outbox


@transaction.atomic
def save_server(server: FhirServer) -> None:
    if FhirServer.objects.exclude(url=server.url).exists():
        ChartCopy.objects.update(digests={})
    server.save()
    charts.hurry(Charting.objects.exclude(error=""))


def save_webhook(webhook: Webhook) -> str | None:
    """A new one's secret."""
    if not webhook.sealed_secret:
        return webhook.renew_secret()
    webhook.save()
    outbox.wake(webhook)
    return None


@transaction.atomic
def remove_webhook(webhook: Webhook) -> None:
    Job.objects.filter(kind=outbox.KIND, subject=webhook.pk).delete()
    webhook.delete()
