"""The whole view of a case at one moment."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from cdss.protocol.alerts import Alert
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol
from cdss.protocol.doses import child_dosing
from cdss.protocol.entries import Arrive, Note, Pause
from cdss.protocol.events import Noted
from cdss.protocol.progress import ESTIMATE_EVERY_S
from cdss.protocol.screen import panels
from cdss.protocol.screen.alerts import alert_view, asks, order_done, showing
from cdss.protocol.screen.evidence import evidence_of
from cdss.protocol.spans import Span
from cdss.protocol.view import OrderView, View

TRANSCRIPT_LINES = 100


def tablet_view(
    chart: Chart, alerts: list[Alert], now: float, recognised: Collection[str], listened: Sequence[Span] | None
) -> View:
    """`recognised` are the items that the model knows; `listened` is when a microphone was on, if the case has one."""
    shown = showing(alerts, chart, now)
    open_orders = [(order.noted, order.acknowledged_at <= now) for order in chart.orders if now < order.closed_at]
    return {
        "protocol": chart.protocol.name,
        "clock": now,
        "fresh_until": _next_change(chart, alerts, now),
        "ended": chart.record.ended,
        "paused": _paused(chart),
        "mode": _mode(chart, now),
        "progress": chart.progress.at(now),
        "groups": panels.groups(chart, now, recognised),
        "vitals": panels.vitals(chart),
        "patient": panels.patient(chart, list(asks(shown, chart))),
        "findings": panels.findings(chart),
        "medications": panels.medications(chart, "team"),
        "crew": panels.crew(chart),
        "orders": chart.memo.each(_order, open_orders, chart.protocol),
        "alerts": [alert_view(alert, chart, now, listened) for alert in shown],
        "timers": panels.timers(chart, now),
        "dosing": child_dosing(chart.protocol, chart.patient.confirmed_weight) if chart.is_child else None,
        "notes": [panels.line(note.fact.text, note) for note in chart.record.of(Note)],
        "team": [panels.line(arrival.fact.role, arrival) for arrival in chart.record.of(Arrive)],
        "transcript": chart.memo.each(
            panels.spoken_line, [event for event, _ in chart.record.heard[-TRANSCRIPT_LINES:]]
        ),
        "choices": chart.memo.call(panels.choices, chart.protocol),
    }


def _order(order: tuple[Noted[Any], bool], protocol: Protocol) -> OrderView:
    noted, acknowledged = order
    done = order_done(noted, protocol)
    return {"label": done["label"], "acknowledged": acknowledged, "evidence": evidence_of(noted), "done": done}


def _next_change(chart: Chart, alerts: list[Alert], now: float) -> float:
    coming = [alert for alert in alerts if alert.end > now]
    times = [time for alert in coming for _, span in alert.parts for time in (span.start, span.end)]
    times += [alert.shows_from(chart, now) for alert in coming if alert.start <= now]
    return min(time for time in [*times, now + ESTIMATE_EVERY_S] if time > now)


def _paused(chart: Chart) -> Literal["by_person", "after_silence"] | None:
    pauses = chart.record.of(Pause)
    if not pauses or not pauses[-1].fact.paused:
        return None
    return "after_silence" if pauses[-1].fact.after_silence else "by_person"


def _mode(chart: Chart, now: float) -> Literal["survey", "arrest", "death"]:
    if any(span.holds_at(now) for span in chart.deaths):
        return "death"
    return "arrest" if any(span.holds_at(now) for span in chart.arrests) else "survey"
