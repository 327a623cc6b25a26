"""When each kind of condition holds."""

import operator
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import assert_never

from cdss.protocol import rules
from cdss.protocol.chart import Chart
from cdss.protocol.doses import is_implausible
from cdss.protocol.facts import PHASES, ItemClaim, Medication
from cdss.protocol.patient import stated_value
from cdss.protocol.spans import Span
from cdss.protocol.vitals import Point

# Samples further apart than this do not vouch for each other.
SAMPLES_WITHIN_S = 660


def spans_of(condition: rules.Condition, chart: Chart, raised: Mapping[str, list[Span]]) -> list[Span]:
    """`raised` holds the spans of the rules before this one."""
    match condition:
        case rules.Crossed():
            return _crossed(condition, chart)
        case rules.Found():
            return _found(condition, chart)
        case rules.Done():
            return _done(condition, chart)
        case rules.Open():
            codes = chart.protocol.items_named_by(condition)
            items = [chart.items[code] for code in codes]
            return [Span(0, max(min(item.settled_at, item.likely_at) for item in items))]
        case rules.Reached():
            return _reached(condition, chart)
        case rules.Raised():
            return raised[condition.rule]
        case rules.Given():
            doses = chart.record.of(Medication)
            return [
                Span(n.time, inf) for n in doses if n.fact.name == condition.medication and n.fact.status == "given"
            ]
        case rules.InjuryOlder():
            return _injury_older(condition, chart)
        case rules.ImplausibleDose():
            return _implausible_doses(condition, chart)
        case rules.UnansweredOrder():
            return [
                Span(order.first_at, min(order.acknowledged_at, order.closed_at), (order.noted,), (), order.noted.id)
                for order in chart.orders
            ]
        case _:
            assert_never(condition)


def _crossed(condition: rules.Crossed, chart: Chart) -> list[Span]:
    spans = []
    run: list[Point] = []
    for point, past in _judged(condition, chart):
        if past:
            run.append(point)
        elif run:
            spans.append(_span_of_run(condition, run, point.time))
            run = []
    return [*spans, _span_of_run(condition, run, inf)] if run else spans


def _judged(condition: rules.Crossed, chart: Chart) -> Iterator[tuple[Point, bool]]:
    """Each reading, and whether it is past the threshold. The latest is judged again when the age changes that."""
    ages = [(age.time, float(stated_value(age))) for age in chart.patient.accepted.get("age", [])]
    points = [(point.time, point) for point in _steadied(chart.vitals.series(condition.measure), condition.direction)]
    is_past = operator.gt if condition.direction == "above" else operator.lt
    threshold, latest = condition.threshold(None), None
    moments: list[tuple[float, float | Point]] = [*ages, *points]
    for time, news in sorted(moments, key=operator.itemgetter(0)):
        if isinstance(news, Point):
            latest = news
        elif threshold == (threshold := condition.threshold(news)) or latest is None:
            continue
        else:
            latest = latest._replace(time=time)
        yield latest, threshold is not None and is_past(latest.value, threshold)


def _steadied(points: list[Point], direction: str) -> Iterator[Point]:
    """One stray sample of a signal neither raises an alert nor clears it: each is the middle one of the last three."""
    mildest = -inf if direction == "above" else inf
    recent: list[Point] = []
    for point in points:
        if not point.is_sample:
            yield point
            continue
        recent = [*(earlier for earlier in recent[-2:] if point.time - earlier.time <= SAMPLES_WITHIN_S), point]
        if len(recent) > 1:
            # Of only two, the milder.
            three = [*recent, point._replace(value=mildest)][:3]
            yield sorted(three, key=operator.attrgetter("value"))[1]._replace(time=point.time)


def _span_of_run(condition: rules.Crossed, run: list[Point], end: float) -> Span:
    sign = 1 if condition.direction == "above" else -1
    worsenings, mildest = [], sign * run[0].value
    for point in run[1:]:
        if worse := round(sign * point.value - mildest, 6) >= (condition.worse_by or inf):
            worsenings.append(point.time)
        mildest = sign * point.value if worse else min(mildest, sign * point.value)
    return Span(run[0].time, end, tuple(noted for point in run for noted in point.evidence), tuple(worsenings))


def _found(condition: rules.Found, chart: Chart) -> list[Span]:
    spans, contradicted = [], inf
    for noted in reversed(chart.findings.get(condition.finding, [])):
        if noted.fact.present:
            spans.append(Span(noted.time, min(contradicted, noted.time + condition.recent_s), (noted,)))
        else:
            contradicted = noted.time
    return [span for span in reversed(spans) if span.start < span.end]


def _done(condition: rules.Done, chart: Chart) -> list[Span]:
    ticks = chart.ticks(*condition.items)
    firsts = ticks[:1]
    if condition.again_after_s is not None:
        # A second mention alone is more often about the first time: "tube's secured at 22".
        asked = [
            n.time for n in chart.record.of(ItemClaim) if n.fact.item in condition.items and n.fact.state == "requested"
        ]
        if "intubation" in condition.items:
            asked += [noted.time for noted in chart.findings.get("etco2_lost", []) if noted.fact.present]
        for earlier, tick in pairwise(ticks):
            if any(earlier.time + condition.again_after_s <= time < tick.time for time in asked):
                firsts.append(tick)
    ends = [*(tick.time for tick in firsts[1:]), inf]
    return [Span(tick.time, end, (tick,)) for tick, end in zip(firsts, ends, strict=False)]


def _reached(condition: rules.Reached, chart: Chart) -> list[Span]:
    spans = [Span(0, inf)] if condition.phase == "pre_arrival" else []
    for change in chart.progress.changes:
        holding = bool(spans) and spans[-1].end == inf
        reached = PHASES.index(change.fact) >= PHASES.index(condition.phase)
        if reached and not holding:
            spans.append(Span(change.time, inf, (change,)))
        elif holding and not reached:
            spans[-1] = replace(spans[-1], end=change.time)
    return spans


def _injury_older(condition: rules.InjuryOlder, chart: Chart) -> list[Span]:
    stated = chart.patient.accepted.get("injury_time", [])
    ends = [*(noted.time for noted in stated[1:]), inf]
    starts = (max(noted.time, float(stated_value(noted)) + condition.seconds) for noted in stated)
    return [Span(start, end) for start, end in zip(starts, ends, strict=False) if start < end]


def _implausible_doses(condition: rules.ImplausibleDose, chart: Chart) -> list[Span]:
    spans: list[Span] = []
    next_dose: dict[str, float] = {}
    weighed = [weight.time for weight in chart.patient.accepted.get("weight", [])]
    for noted in reversed(chart.record.of(Medication)):
        dose, drug = noted.fact, chart.protocol.drugs_by_name.get(noted.fact.name)
        if drug is None or dose.origin != "team" or dose.amount is None:
            continue
        end = min(noted.time + condition.recent_s, next_dose.get(drug.name, inf))
        # The weight may be stated, or corrected, only after the order.
        starts = [noted.time, *(time for time in weighed if noted.time < time < end)]
        for start, until in zip(starts, [*starts[1:], end], strict=True):
            if is_implausible(dose, drug, chart.patient.number("weight", start), condition.factor):
                spans.append(Span(start, until, (noted,), subject=f"{drug.name} {dose.amount} {dose.unit}"))
        next_dose[drug.name] = noted.time
    return spans
