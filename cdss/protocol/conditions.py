"""When each kind of condition holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any, assert_never

from cdss.protocol import rules
from cdss.protocol.chart import Chart
from cdss.protocol.checklist import by_item
from cdss.protocol.crossings import Age, Crossings
from cdss.protocol.definition import Protocol
from cdss.protocol.doses import is_implausible
from cdss.protocol.events import Noted
from cdss.protocol.facts import PHASES, Finding, ItemClaim, Medication, Phase
from cdss.protocol.orders import Order
from cdss.protocol.patient import Patient, stated_value
from cdss.protocol.spans import Span, because
from cdss.protocol.trail import EMPTY, Trail


def spans_of(condition: rules.Condition, chart: Chart, raised: Mapping[str, list[Span]]) -> list[Span]:
    """`raised` holds the spans of the rules before this one."""
    memo, of = chart.memo, id(condition)
    match condition.kind:
        case "reading":
            ages = memo.scan(_Ages, memo.call(_stated_ages, chart.patient)).ages
            news = memo.merge(ages, chart.vitals.series(condition.measure), of=("ages", condition.measure))
            return memo.scan(Crossings, news, condition, of=of).spans
        case "finding":
            return memo.call(_found, condition, chart.findings[condition.finding], of=of)
        case "done":
            ticks = chart.ticks(*condition.items)
            if condition.again_after_s is None:
                return memo.call(_from_each, ticks[:1], of=of)
            claims = [by_item(chart.record, ItemClaim)[code] for code in condition.items]
            lost = chart.findings["etco2_lost"] if "intubation" in condition.items else EMPTY
            return memo.call(_done_anew, condition.again_after_s, ticks, claims, lost, of=of)
        case "open":
            items = [chart.items[code] for code in memo.call(Protocol.items_named_by, chart.protocol, condition, of=of)]
            return [Span(0, max(min(item.settled_at, item.likely_at) for item in items))]
        case "phase":
            return memo.call(_reached, condition, chart.progress.changes, of=of)
        case "rule":
            return raised[condition.rule]
        case "given":
            return memo.call(_given, condition, chart.record.of(Medication), of=of)
        case "injury_older":
            return memo.call(_injury_older, condition, chart.patient, of=of)
        case "implausible_dose":
            doses = chart.record.of(Medication)
            return memo.call(_implausible_doses, condition, doses, chart.patient, chart.protocol, of=of)
        case "unanswered_order":
            return memo.each(_unanswered, chart.orders)
        case _:
            assert_never(condition)


def _stated_ages(patient: Patient) -> Trail[Noted[Any]]:
    return Trail(patient.accepted.get("age", []))


@dataclass
class _Ages:
    ages: Trail[Age] = EMPTY

    def take(self, age: Noted[Any]) -> None:
        self.ages = self.ages.plus(Age(age.time, age.fact.value))


def _found(condition: rules.Found, stated: Sequence[Noted[Finding]]) -> list[Span]:
    spans, contradicted = [], inf
    for noted in reversed([*stated]):
        if not noted.fact.present:
            contradicted = noted.time
        elif noted.time < (end := min(contradicted, noted.time + condition.recent_s)):
            spans.append(because(noted, noted.time, end))
    return spans[::-1]


def _done_anew(
    after_s: float, ticks: Trail[Noted[Any]], claims: list[Trail[Noted[ItemClaim]]], lost: Trail[Noted[Finding]]
) -> list[Span]:
    """A second mention alone is more often about the first time: "tube's secured at 22"."""
    requests = [noted.time for each in claims for noted in each if noted.fact.state == "requested"]
    asked = sorted([*requests, *(noted.time for noted in lost if noted.fact.present), inf])
    anew = (tick for earlier, tick in pairwise(ticks) if asked[bisect_left(asked, earlier.time + after_s)] < tick.time)
    return _from_each([*ticks[:1], *anew])


def _from_each(ticks: list[Noted[Any]]) -> list[Span]:
    ends = [*(tick.time for tick in ticks[1:]), inf]
    return [because(tick, tick.time, end) for tick, end in zip(ticks, ends, strict=False)]


def _given(condition: rules.Given, doses: Sequence[Noted[Medication]]) -> list[Span]:
    return [Span(n.time, inf) for n in doses if n.fact.name == condition.medication and n.fact.status == "given"]


def _unanswered(order: Order) -> Span:
    return because(order.noted, order.first_at, min(order.acknowledged_at, order.closed_at), order.noted.id)


def _reached(condition: rules.Reached, changes: list[Noted[Phase]]) -> list[Span]:
    spans = [Span(0, inf)] if condition.phase == "pre_arrival" else []
    for change in changes:
        holding = bool(spans) and spans[-1].end == inf
        reached = PHASES.index(change.fact) >= PHASES.index(condition.phase)
        if reached and not holding:
            spans.append(because(change, change.time, inf))
        elif holding and not reached:
            spans[-1] = spans[-1]._replace(end=change.time)
    return spans


def _injury_older(condition: rules.InjuryOlder, patient: Patient) -> list[Span]:
    stated = patient.accepted.get("injury_time", [])
    ends = [*(noted.time for noted in stated[1:]), inf]
    starts = (max(noted.time, float(stated_value(noted)) + condition.seconds) for noted in stated)
    return [Span(start, end) for start, end in zip(starts, ends, strict=False) if start < end]


def _implausible_doses(
    condition: rules.ImplausibleDose, doses: Sequence[Noted[Medication]], patient: Patient, protocol: Protocol
) -> list[Span]:
    spans: list[Span] = []
    next_dose: dict[str, float] = {}
    weighed = [weight.time for weight in patient.accepted.get("weight", [])]
    for noted in reversed([*doses]):
        dose, drug = noted.fact, protocol.drugs_by_name.get(noted.fact.name)
        if drug is None or dose.origin != "team" or dose.amount is None:
            continue
        end = min(noted.time + condition.recent_s, next_dose.get(drug.name, inf))
        # The weight may be stated, or corrected, only after the order.
        starts = [noted.time, *weighed[bisect_right(weighed, noted.time) : bisect_left(weighed, end)]]
        for start, until in zip(starts, [*starts[1:], end], strict=True):
            if is_implausible(dose, drug, patient.number("weight", start), condition.factor):
                spans.append(because(noted, start, until, f"{drug.name} {dose.amount} {dose.unit}"))
        next_dose[drug.name] = noted.time
    return spans
