"""When each kind of condition holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from math import inf
from typing import Any, NamedTuple, assert_never

from cdss.protocol import rules
from cdss.protocol.chart import Chart
from cdss.protocol.checklist import ItemHistory, by_item
from cdss.protocol.crossings import crossings
from cdss.protocol.definition import Protocol
from cdss.protocol.doses import is_implausible
from cdss.protocol.events import Noted
from cdss.protocol.facts import PHASES, Finding, ItemClaim, Medication, Phase
from cdss.protocol.grounds import NO_GROUNDS
from cdss.protocol.orders import Order
from cdss.protocol.patient import Patient, stated_value
from cdss.protocol.spans import Span
from cdss.protocol.trail import EMPTY, TIME, Trail


class Stretch(NamedTuple):
    """A span that rests on one fact."""

    noted: Noted[Any]
    start: float
    end: float
    subject: str = ""


def spans_of(condition: rules.Condition, chart: Chart, raised: Mapping[str, list[Span]]) -> list[Span]:
    """`raised` holds the spans of the rules before this one."""
    memo, of = chart.memo, id(condition)
    match condition.kind:
        case "reading":
            return crossings(condition, chart)
        case "open":
            codes = memo.call(Protocol.items_named_by, chart.protocol, condition, of=of)
            return memo.call(_open, [chart.items[code] for code in codes], of=of)
        case "rule":
            return raised[condition.rule]
        case "given":
            return memo.call(_given, condition, chart.record.of(Medication), of=of)
        case "injury_older":
            return memo.call(_injury_older, condition, chart.patient, of=of)
        case "phase" if condition.phase == "pre_arrival":
            return [Span(0, inf)]
        case "finding":
            stretches = memo.call(_found, condition, chart.findings[condition.finding], of=of)
        case "done":
            stretches = _done(condition, chart)
        case "phase":
            stretches = memo.call(_reached, condition, chart.progress.changes, of=of)
        case "implausible_dose":
            doses = memo.call(_standing_doses, condition, chart.record.of(Medication), chart.protocol, of=of)
            each = memo.each(_while_implausible, doses, condition, chart.patient, chart.protocol, of=of)
            stretches = memo.call(_latest_first, each, of=of)
        case "unanswered_order":
            stretches = memo.each(_unanswered, chart.orders)
        case _:
            assert_never(condition)
    return memo.each(_span, stretches, of=of)


def _span(stretch: Stretch) -> Span:
    return Span(stretch.start, stretch.end, (NO_GROUNDS.plus(stretch.noted),), (), stretch.subject)


def _open(items: list[ItemHistory]) -> list[Span]:
    return [Span(0, max(min(item.settled_at, item.likely_at) for item in items))]


def _found(condition: rules.Found, stated: Sequence[Noted[Finding]]) -> list[Stretch]:
    stretches, contradicted = [], inf
    for noted in reversed([*stated]):
        if not noted.fact.present:
            contradicted = noted.time
        elif noted.time < (end := min(contradicted, noted.time + condition.recent_s)):
            stretches.append(Stretch(noted, noted.time, end))
    return stretches[::-1]


def _done(condition: rules.Done, chart: Chart) -> list[Stretch]:
    ticks = chart.ticks(*condition.items)
    if condition.again_after_s is None:
        return [Stretch(ticks[0], ticks[0].time, inf)] if ticks else []
    claims = [by_item(chart.record, ItemClaim)[code] for code in condition.items]
    lost = chart.findings["etco2_lost"] if "intubation" in condition.items else EMPTY
    return chart.memo.call(_done_anew, condition.again_after_s, ticks, claims, lost, of=id(condition))


def _done_anew(
    after_s: float, ticks: Trail[Noted[Any]], claims: list[Trail[Noted[ItemClaim]]], lost: Trail[Noted[Finding]]
) -> list[Stretch]:
    """A second mention alone is more often about the first time: "tube's secured at 22"."""
    requests = [noted.time for each in claims for noted in each if noted.fact.state == "requested"]
    asked = sorted([*requests, *(noted.time for noted in lost if noted.fact.present), inf])
    anew = [tick for earlier, tick in pairwise(ticks) if asked[bisect_left(asked, earlier.time + after_s)] < tick.time]
    ends = [*(tick.time for tick in anew), inf]
    return [Stretch(tick, tick.time, end) for tick, end in zip([*ticks[:1], *anew], ends, strict=False)]


def _given(condition: rules.Given, doses: Sequence[Noted[Medication]]) -> list[Span]:
    return [Span(n.time, inf) for n in doses if n.fact.name == condition.medication and n.fact.status == "given"]


def _unanswered(order: Order) -> Stretch:
    return Stretch(order.noted, order.first_at, min(order.acknowledged_at, order.closed_at), order.noted.id)


def _reached(condition: rules.Reached, changes: list[Noted[Phase]]) -> list[Stretch]:
    stretches: list[Stretch] = []
    for change in changes:
        holding = bool(stretches) and stretches[-1].end == inf
        reached = PHASES.index(change.fact) >= PHASES.index(condition.phase)
        if reached and not holding:
            stretches.append(Stretch(change, change.time, inf))
        elif holding and not reached:
            stretches[-1] = stretches[-1]._replace(end=change.time)
    return stretches


def _injury_older(condition: rules.InjuryOlder, patient: Patient) -> list[Span]:
    stated = patient.accepted.get("injury_time", [])
    ends = [*(noted.time for noted in stated[1:]), inf]
    starts = (max(noted.time, float(stated_value(noted)) + condition.seconds) for noted in stated)
    return [Span(start, end) for start, end in zip(starts, ends, strict=False) if start < end]


def _standing_doses(
    condition: rules.ImplausibleDose, doses: Sequence[Noted[Medication]], protocol: Protocol
) -> list[Stretch]:
    """Each dose that can be judged, while it is recent and the last of its drug."""
    stretches, next_dose = [], dict[str, float]()
    for noted in reversed([*doses]):
        dose = noted.fact
        if dose.origin == "team" and dose.amount is not None and dose.name in protocol.drugs_by_name:
            end = min(noted.time + condition.recent_s, next_dose.get(dose.name, inf))
            stretches.append(Stretch(noted, noted.time, end))
            next_dose[dose.name] = noted.time
    return stretches[::-1]


def _while_implausible(
    standing: Stretch, condition: rules.ImplausibleDose, patient: Patient, protocol: Protocol
) -> list[Stretch]:
    dose, weights = standing.noted.fact, patient.accepted.get("weight", [])
    # The weight may be stated, or corrected, only after the order.
    since = weights[bisect_right(weights, standing.start, key=TIME) : bisect_left(weights, standing.end, key=TIME)]
    return [
        Stretch(standing.noted, start, end, f"{dose.name} {dose.amount} {dose.unit}")
        for start, end in pairwise([standing.start, *map(TIME, since), standing.end])
        if is_implausible(dose, protocol.drugs_by_name[dose.name], patient.number("weight", start), condition.factor)
    ]


def _latest_first(doses: list[list[Stretch]]) -> list[Stretch]:
    return list(chain(*reversed(doses)))
