"""The alerts that are showing, with what each says and the taps that answer it."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from cdss.protocol.alerts import Alert
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Enter, Mark
from cdss.protocol.events import Noted
from cdss.protocol.facts import Finding, Medication
from cdss.protocol.rules import Crossed, Found, InjuryOlder, Open, Trigger, UnansweredOrder
from cdss.protocol.screen.evidence import answer, evidence_of
from cdss.protocol.spans import Span, without
from cdss.protocol.view import AlertView, Answer, Severity
from cdss.protocol.wording import describe

# Shorter gaps are the time it takes to open a microphone, or sound still on its way.
DEAF_FOR_S = 5


def showing(alerts: list[Alert], chart: Chart, now: float) -> list[Alert]:
    # A death that was only heard, with no arrest before it, may be misheard and must not mute the case.
    for death in chart.findings["death"][-1:]:
        certain = death.by_person or any(arrest.holds_at(death.time) for arrest in chart.arrests)
        if certain and any(span.holds_at(max(now, death.time)) for span in chart.deaths):
            return []
    # The clock stops when a case ends, but a tap after that still clears an alert.
    tapped = max([now, *(event.time for event in chart.record.entries[-1:])])
    active = [a for a in alerts if a.start <= now and tapped < a.end and a.shows_from(chart, now) <= now]
    return sorted(active, key=lambda alert: get_args(Severity).index(alert.rule.severity))


def alert_view(alert: Alert, chart: Chart, now: float, listened: Sequence[Span] | None) -> AlertView:
    rule = alert.rule
    parts = [(trigger, span) for trigger, span in alert.parts if span.holds_at(now)]
    triggers = [trigger for trigger, _ in parts]
    evidence = list(dict.fromkeys(noted for trigger, span in parts for noted in _telling(trigger, span)))
    open_items = list(dict.fromkeys(code for trigger in triggers for code in _open_items(trigger, chart)))
    said = ", ".join(dict.fromkeys(filter(None, (describe(noted.fact, chart.protocol) for noted in evidence))))
    awaited = ", ".join(chart.protocol.items[code].label for code in open_items) or rule.awaits
    since = (
        (chart.progress.arrival or 0) if open_items else min((noted.time for noted in evidence), default=alert.start)
    )
    deaf_s = 0.0 if listened is None else sum(gap.end - gap.start for gap in without(Span(since, now), listened))
    asked = [*open_items, *(code for trigger in triggers for code in trigger.awaited)]
    unsure = any(chart.items[code].state(now)[0] == "heard" for code in asked)
    missing = awaited and f"Not heard{' for certain' if unsure else ''}: {awaited}"
    after = rule.action_after
    return {
        "rule": rule.code,
        "severity": rule.severity,
        "title": rule.title,
        "summary": " ".join(f"{part}." for part in (said, missing) if part),
        "action": after.action if after and chart.ticks(after.item) else rule.action,
        "time": alert.shows_from(chart, now),
        "evidence": [evidence_of(noted) for noted in evidence],
        "answers": _answers(triggers, asked, evidence, chart) if rule.awaits else [],
        "microphone_was_down": rule.awaits is not None and deaf_s > DEAF_FOR_S,
    }


def asks(alerts: list[Alert], chart: Chart) -> Iterator[str]:
    """What the rules need to be told about the patient, given the alerts that are showing."""
    if chart.patient.number("age") is None and any(
        isinstance(condition, Crossed)
        and not all(threshold.holds(None) for threshold in condition.thresholds)
        and chart.vitals.readings.get(condition.measure)
        for rule in chart.protocol.rules
        for condition in rule.conditions
    ):
        yield "age"
    if chart.is_child and chart.protocol.tables_approved and chart.patient.confirmed_weight is None:
        yield "weight"
    timed = any(isinstance(condition, InjuryOlder) for alert in alerts for condition in alert.rule.conditions)
    if timed and chart.patient.number("injury_time") is None:
        yield "injury_time"


def order_done(order: Noted[Any], protocol: Protocol) -> Answer:
    label = describe(order.fact, protocol)
    if isinstance(order.fact, Medication):
        return answer(label, Enter(values=(order.fact.model_copy(update={"status": "given"}),), fulfils=order.id))
    return answer(label, Mark(item=order.fact.item, state="done"))


def _telling(trigger: Trigger, span: Span) -> Sequence[Noted[Any]]:
    """The latest word on each thing, except that a fall is told by where it began too."""
    if any(isinstance(condition, Crossed) and condition.measure == "gcs_fall" for condition in trigger.when):
        return [noted for grounds in span.grounds for noted in grounds.facts[-2:]][-2:]
    latest = {thing: noted for grounds in span.grounds for thing, noted in grounds.latest.items()}
    return list(latest.values())


def _open_items(trigger: Trigger, chart: Chart) -> list[str]:
    codes = (code for c in trigger.when if isinstance(c, Open) for code in chart.protocol.items_named_by(c))
    return [code for code in codes if not chart.items[code].ticks and not chart.items[code].set_aside]


def _answers(triggers: list[Trigger], asked: list[str], evidence: list[Noted[Any]], chart: Chart) -> list[Answer]:
    others = []
    for trigger in triggers:
        for condition in trigger.when:
            if isinstance(condition, UnansweredOrder):
                others = [order_done(order, chart.protocol) for order in evidence]
            elif isinstance(condition, Found) and condition.finding == "bleeding_major":
                others = [answer("Bleeding controlled", Enter(values=(Finding(name="bleeding_major", present=False),)))]
    marks = (answer(chart.protocol.items[code].label, Mark(item=code, state="done")) for code in dict.fromkeys(asked))
    return [*others, *marks]
