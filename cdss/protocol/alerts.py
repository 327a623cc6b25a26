"""The episodes of each rule's alert, past and due. They follow from the chart alone, so a timer cannot be missed."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from math import inf, nextafter
from typing import Any, NamedTuple

from cdss.protocol.chart import Chart
from cdss.protocol.conditions import spans_of
from cdss.protocol.entries import Silence
from cdss.protocol.events import Noted
from cdss.protocol.facts import Reading
from cdss.protocol.rules import Rule, Trigger
from cdss.protocol.spans import Span, both, without
from cdss.protocol.trail import TIME, Trail


class Raising(NamedTuple):
    """The moments at which a span brought an alert up or made it worse."""

    span: Span
    times: list[float]


@dataclass
class Alert:
    """One unbroken episode of a rule, in which its triggers may come and go."""

    rule: Rule
    start: float
    end: float
    parts: list[tuple[Trigger, Span]]
    raised: list[Raising]

    def shows_from(self, chart: Chart, now: float) -> float:
        """The end of the dismissal or snooze that is in force at `now`, or else when the alert last came up."""
        raised = [(max(past), span) for span, times in self.raised if (past := [t for t in times if t <= now])]
        latest, silences = max(time for time, _ in raised), chart.record.of(Silence)
        taps = [tap for tap in silences[bisect_left(silences, latest, key=TIME) :] if tap.fact.rule == self.rule.code]
        if not taps:
            return latest
        # Speech is recognised late and corrections are dated back, so an earlier time does not mean that it was seen.
        newest = max((grounds.newest_by(time) for time, span in raised for grounds in span.grounds), default=0)
        if informed := [tap for tap in taps if newest <= (tap.event.seq if tap.fact.seen is None else tap.fact.seen)]:
            return informed[-1].time + (informed[-1].fact.seconds or inf)
        return min(taps[-1].time, now)


class Setting(NamedTuple):
    """What settles or interrupts a trigger."""

    answers: Trail[Noted[Any]]
    # "Not needed" answers what was known by then. Said of an awake patient's airway, it must not mute a later coma.
    declined: list[float]
    holes: list[Span]
    rests: list[Span]


def alerts_of(chart: Chart) -> list[Alert]:
    raised: dict[str, list[Span]] = {}
    alerts = []
    for rule in chart.protocol.rules:
        fired = [_fired(rule, trigger, chart, raised) for trigger in rule.triggers]
        raised[rule.code] = chart.memo.call(_joined, fired, of=rule.code)
        if rule.enabled:
            alerts += chart.memo.call(_episodes, rule, fired, of=rule.code)
    return alerts


def _fired(rule: Rule, trigger: Trigger, chart: Chart, raised: Mapping[str, list[Span]]) -> list[Span]:
    if not chart.timed and trigger.needs_times:
        return []
    memo, of = chart.memo, id(trigger)
    spans = spans_of(trigger.when[0], chart, raised)
    for condition in trigger.when[1:]:
        spans = spans and memo.call(both, spans, spans_of(condition, chart, raised), of=id(condition))
    if not spans:
        return []
    setting = Setting(
        chart.ticks(*trigger.answered_by),
        [n.time for code in trigger.awaited if rule.awaits and (n := chart.items[code].set_aside)],
        memo.call(_bare, [spans_of(condition, chart, raised) for condition in trigger.unless], of=of),
        chart.arrests + chart.deaths if trigger.rests else [],
    )
    return memo.call(_joined, memo.each(_fires, spans, trigger, setting, of=of), of=of)


def _joined(lists: list[list[Span]]) -> list[Span]:
    return list(chain(*lists))


def _bare(holes: list[list[Span]]) -> list[Span]:
    """Without their evidence, which grows with each reading and changes nothing here."""
    return [Span(hole.start, hole.end) for hole in chain(*holes)]


def _fires(whole: Span, trigger: Trigger, setting: Setting) -> list[Span]:
    answers, pieces = setting.answers, []
    # A finding or a tick dates an episode. A low reading may run on from one that was answered long ago.
    dates = [n.time for grounds in whole.grounds for n in grounds.latest.values() if type(n.fact) is not Reading]
    for span in _between_evidence(whole, trigger.delay_s) if trigger.restarts else [whole]:
        due = span.start + trigger.delay_s
        first = bisect_left(answers, min(dates, default=span.start) - trigger.answer_counts_s, key=TIME)
        answered = answers[first].time if first < len(answers) else inf
        stop = min([answered, *(time for time in setting.declined if time >= span.start)])
        # A reading that the same breath supersedes was still heard, so an undelayed span may have no length.
        if due < stop and (due < span.end or not trigger.delay_s):
            resting = [Span(rest.start, _resumes(trigger, span, rest)) for rest in setting.rests if rest.end > due]
            pieces += without(span.between(due, min(span.end, stop)), setting.holes + resting)
    return pieces


def _resumes(trigger: Trigger, span: Span, rest: Span) -> float:
    """When an alert that an arrest interrupted may show again."""
    if any(condition.kind == "open" for condition in trigger.when) and rest.holds_at(span.start + trigger.delay_s):
        # A survey prompt that falls due during an arrest is dropped. The handover still lists the gaps.
        return inf
    if trigger.delay_s:
        return rest.end + trigger.delay_s
    # What was measured before the pulse came back says nothing about the patient now.
    return _next_evidence(span, rest.end)


def _between_evidence(span: Span, delay_s: float) -> Iterator[Span]:
    """Cuts a span at each piece of evidence, and leaps over the pieces that are too short for the delay."""
    start = span.start
    while True:
        reached = max((grounds.leap(start, delay_s) for grounds in span.grounds), default=start)
        if reached <= start:
            reached = min(_next_evidence(span, nextafter(start, inf)), span.end)
            yield span.between(start, reached)
        if reached >= span.end:
            return
        start = reached


def _next_evidence(span: Span, since: float) -> float:
    return min((grounds.first_from(since) for grounds in span.grounds), default=inf)


def _episodes(rule: Rule, fired: list[list[Span]]) -> list[Alert]:
    parts = [(trigger, span) for trigger, spans in zip(rule.triggers, fired, strict=True) for span in spans]
    alerts: list[Alert] = []
    lasts_until: dict[tuple[int, str], float] = {}
    for trigger, span in sorted(parts, key=lambda part: part[1].start):
        if not alerts or span.start > alerts[-1].end:
            alerts.append(Alert(rule, span.start, span.end, [], []))
        alert, cause = alerts[-1], (id(trigger), span.subject)
        alert.end = max(alert.end, span.end)
        alert.parts.append((trigger, span))
        # A new cause makes it worse. The same finding said again does not.
        times = [span.start] if span.start > lasts_until.get(cause, -1) else []
        alert.raised.append(Raising(span, [*times, *filter(span.holds_at, span.worsenings)]))
        lasts_until[cause] = max(span.end, lasts_until.get(cause, -1))
    return alerts
