from datetime import timedelta

from django.utils import timezone

from cdss.api.idempotency import KEPT_FOR
from cdss.api.models import KeptAnswer
from cdss.cases.background.tasks import task
from cdss.cases.models import Job
from cdss.integration import charts
from cdss.integration.fhir.sending import bring_into_line
from cdss.integration.models import Charting, Delivery, Webhook
from cdss.integration.webhooks import alerts, outbox
from cdss.integration.webhooks.delivery import deliver

LOG_KEPT_FOR = timedelta(days=30)

task(charts.KIND, Job.Queue.OUTBOUND, delay_s=charts.FOLLOW_AFTER_S)(bring_into_line)
task(outbox.KIND, Job.Queue.OUTBOUND)(deliver)
task(alerts.KIND, Job.Queue.CHORES, delay_s=alerts.GATHER_S)(alerts.announce)


@task("tidy_integrations", Job.Queue.CHORES, every_s=600)
def tidy(job: Job) -> None:
    """Drops what is old, and takes up again any sending that an error of our own has stopped."""
    KeptAnswer.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    Delivery.objects.filter(queued_at__lt=timezone.now() - LOG_KEPT_FOR).delete()
    stopped = Job.objects.filter(due_at=None).exclude(error="").values("subject")
    charts.hurry(Charting.objects.filter(case__in=stopped.filter(kind=charts.KIND)))
    for webhook in Webhook.objects.filter(pk__in=stopped.filter(kind=outbox.KIND)):
        outbox.wake(webhook)
