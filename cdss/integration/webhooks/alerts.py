"""Announces each alert once: those that speech raises, and those that fall due by the clock."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from cdss.cases.background import jobs
from cdss.cases.models import Case, Job
from cdss.cases.reading import Fold, clock, fold
from cdss.integration.models import AnnouncedAlert, EventType
from cdss.integration.webhooks import outbox
from cdss.protocol.alerts import Alert
from cdss.protocol.events import LONGEST_CASE_S
from cdss.protocol.wording import describe

KIND = "announce_alerts"
GATHER_S = 0.25
WHILE_RECOGNISING_S = 2


def look_soon(case: Case) -> None:
    jobs.request(case, KIND, case.pk, Job.Queue.CHORES, GATHER_S)


def announce(job: Job) -> float | None:
    if (case := Case.objects.filter(pk=job.subject).first()) is None:
        return None
    recognising = case.jobs.filter(queue__in=Job.RECOGNITION, due_at__isnull=False).exists()
    # What a reviewer finds afterwards is no news for the bedside.
    folded = fold(case).uncorrected
    if not folded.chart.timed:
        # Each of these messages says when, which a text with no times does not know.
        return None
    now = clock(case, folded)
    raised = sorted((alert for alert in folded.alerts if alert.start <= now), key=lambda alert: alert.start)
    with jobs.holding(job):
        _compare(case, raised, now, folded)
    if not case.live:
        # The silence of a recording moves the clock with no event.
        return WHILE_RECOGNISING_S if recognising else None
    due = [alert.start for alert in folded.alerts if now < alert.start <= LONGEST_CASE_S and not case.ended]
    return max(min(due) - case.seconds_at(timezone.now()), 0) + 0.01 if due else None


def _compare(case: Case, raised: list[Alert], now: float, folded: Fold) -> None:
    webhooks, rows = outbox.listening(), AnnouncedAlert.objects.filter(case=case)
    # Most are long over, and just as they were announced.
    stored = {(rule, start, until): pk for pk, rule, start, until in rows.values_list("pk", "rule", "start", "until")}
    raised = [each for each in raised if stored.pop((each.rule.code, each.start, min(each.end, now)), None) is None]
    announced = list(rows.filter(pk__in=stored.values()).order_by("start"))
    for row in (row for row in announced if not any(_same(row, alert) for alert in raised)):
        outbox.publish(webhooks, EventType.ALERT_WITHDRAWN, case, timezone.now(), _data(row))
        row.delete()
    unmatched = [row for row in announced if row.pk]
    for alert in raised:
        until = min(alert.end, now)
        if known := next((row for row in unmatched if _same(row, alert)), None):
            unmatched.remove(known)
            if known.until != until:
                AnnouncedAlert.objects.filter(pk=known.pk).update(until=until)
            continue
        rule, at = alert.rule, case.started_at + timedelta(seconds=alert.start)
        row = AnnouncedAlert.objects.create(
            case=case, rule=rule.code, severity=rule.severity, start=alert.start, until=until
        )
        # An address that is added in the middle of a case gets nothing from before.
        present = [webhook for webhook in webhooks if not case.live or webhook.created_at <= at]
        outbox.publish(present, EventType.ALERT_RAISED, case, at, _data(row), _details(alert, folded))


def _same(row: AnnouncedAlert, alert: Alert) -> bool:
    return row.rule == alert.rule.code and row.start <= alert.end and alert.start <= row.until


def _data(row: AnnouncedAlert) -> dict[str, Any]:
    return {"alert": str(row.pk), "rule": row.rule, "severity": row.severity, "time": round(row.start, 3)}


def _details(alert: Alert, folded: Fold) -> dict[str, Any]:
    """In the product's own words: speech never leaves the site."""
    evidence = (noted for _, span in alert.parts for noted in span.evidence if noted.time <= alert.start)
    said = dict.fromkeys(filter(None, (describe(noted.fact, folded.chart.protocol) for noted in evidence)))
    return {"title": alert.rule.title, "evidence": list(said), "age": folded.chart.patient.number("age")}
