"""A whole case for one page to draw: corrected, or as the team saw it."""

from typing import Any

from typing_extensions import TypedDict

from cdss.cases.models import Case
from cdss.cases.reading import clock, fold
from cdss.protocol.chart import Chart
from cdss.protocol.entries import Silence
from cdss.protocol.events import Heard, Source
from cdss.protocol.facts import Intention, Phase, Stage
from cdss.protocol.screen import panels
from cdss.protocol.view import Severity
from cdss.protocol.vitals import VITAL_SIGNS
from cdss.review.activities import ACTIVITIES
from cdss.review.alerts import Judged, cause_of, judged_alerts
from cdss.review.entries import Entry, entries_of


class Line(TypedDict):
    number: int
    start: float
    end: float
    text: str
    # The words that the team saw, if a reviewer has changed them.
    first_text: str
    erased: bool
    activities: list[tuple[str, Stage]]
    intention: Intention


class Series(TypedDict):
    points: list[tuple[float, float, Source]]
    normal: tuple[float, float] | None


class VerdictView(TypedDict):
    judgement: str
    note: str
    author: str


class ReviewedAlert(TypedDict):
    """`seen`: the uncorrected case raised it. `stands`: the corrected case does. `end` is null if it never cleared."""

    rule: str
    title: str
    severity: Severity
    start: float
    end: float | None
    summary: str
    dismissed_at: float | None
    seen: bool
    stands: bool
    verdict: VerdictView | None


class ItemGroup(TypedDict):
    title: str
    required: bool
    items: list[tuple[str, str]]


class Timeline(TypedDict):
    """Times are seconds from the case's second zero."""

    seq: int
    as_seen: bool
    protocol: str
    age: float | None
    weight: float | None
    lines: list[Line]
    phases: list[tuple[Phase, float]]
    entries: list[Entry]
    vitals: dict[str, Series]
    alerts: list[ReviewedAlert]
    groups: list[ItemGroup]
    activities: dict[str, str]
    choices: dict[str, Any]


def timeline_of(case: Case, as_seen: bool) -> Timeline:
    corrected = fold(case)
    original = corrected.uncorrected
    chart = (original if as_seen else corrected).chart
    judged = [entry for entry in judged_alerts(case, corrected) if entry.seen or not as_seen]
    signs, end = panels.vitals(chart), clock(case, corrected)
    return {
        "seq": corrected.seq,
        "as_seen": as_seen,
        "protocol": chart.protocol.name,
        "age": chart.patient.number("age"),
        "weight": chart.patient.number("weight"),
        "lines": _lines(case, chart, as_seen),
        "phases": [(phase, start.time) for phase, start in chart.progress.starts.items() if phase != "pre_arrival"],
        "entries": entries_of(chart),
        "vitals": {
            name: {"points": [(n.time, n.fact.value, n.source) for n in readings], "normal": signs[name]["normal"]}
            for name in VITAL_SIGNS
            if (readings := chart.vitals.readings[name])
        },
        "alerts": [alert_view(entry, (original if entry.seen else corrected).chart, end) for entry in judged],
        "groups": [
            {"title": group.title, "required": group.required, "items": [(i.code, i.label) for i in group.items]}
            for group in chart.protocol.groups
        ],
        "activities": ACTIVITIES,
        "choices": dict(panels.choices(chart.protocol)),
    }


def alert_view(judged: Judged, chart: Chart, end: float) -> ReviewedAlert:
    alert, verdict = judged.alert, judged.verdict
    taps = (tap.time for tap in chart.record.of(Silence) if tap.fact.rule == alert.rule.code)
    return {
        "rule": alert.rule.code,
        "title": alert.rule.title,
        "severity": alert.rule.severity,
        "start": alert.start,
        "end": None if alert.end > end else alert.end,
        "summary": cause_of(alert, chart),
        "dismissed_at": next((time for time in taps if alert.start <= time <= alert.end), None),
        "seen": judged.seen,
        "stands": judged.stands,
        "verdict": {"judgement": verdict.judgement, "note": verdict.note, "author": verdict.author}
        if verdict
        else None,
    }


def _lines(case: Case, chart: Chart, as_seen: bool) -> list[Line]:
    reworded = dict(case.utterances.exclude(first_text="").values_list("number", "first_text"))
    erased = set(case.utterances.filter(erased=True).values_list("number", flat=True))

    def line(heard: Heard) -> Line:
        first_text = reworded.get(heard.number, "")
        return {
            "number": heard.number,
            "start": heard.utterance.start,
            "end": heard.utterance.end,
            "text": (as_seen and first_text) or heard.utterance.text,
            "first_text": "" if as_seen else first_text,
            "erased": heard.number in erased,
            "activities": [(each.activity, each.stage) for each in heard.understanding.activities],
            "intention": heard.understanding.intention,
        }

    return [line(heard) for _, heard in chart.record.heard]
