"""The report's lists, as rows of text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cdss.programme.digest import DONE, STEPS, Digest, Outcome, how
from cdss.programme.words import VERDICTS, minutes
from cdss.protocol.doses import total
from cdss.protocol.events import Noted
from cdss.protocol.facts import Medication, Reading
from cdss.protocol.wording import describe
from cdss.review.alerts import Judged, cause_of
from cdss.review.models import Review

OUTCOMES: dict[Outcome, str] = {
    "heard": "Heard",
    "confirmed": "Confirmed",
    "monitor": "Monitor",
    "unsure": "Not certain",
    "not_heard": "Not heard",
    "not_done": "Not done",
    "not_applicable": "Not applicable",
}
# A longer list of doses or alerts gets one row for each drug or rule.
LISTED_SINGLY = 14


class Row(NamedTuple):
    time: str
    text: str
    note: str = ""
    source: Outcome | None = None
    most_lines: int = 2


@dataclass
class Section:
    title: str
    rows: list[Row]
    if_none: str


def sections_of(digest: Digest, review: Review, judged: bool, for_chart: bool) -> list[Section]:
    """`judged` is false for a case in which silence says nothing about the team."""
    lists, unknown = _Lists(digest, for_chart), "Not known: the record is not complete."
    sections = [
        Section("Key steps", [*lists.steps(judged)], unknown),
        Section("First vital signs", [*lists.first_signs()], "None heard or entered."),
        Section("Omissions", [*lists.omissions()] if judged else [], "None." if judged else unknown),
        Section("Steps out of order", [*lists.misplaced()], "None among the steps heard or entered."),
        Section("Alerts", [*lists.alerts()], "None raised." if judged else unknown),
        Section(
            "Drugs, blood and fluids", [*lists.doses()], "None confirmed." if for_chart else "None heard or entered."
        ),
        Section("Other procedures", [*lists.procedures()], ""),
        Section("Values set or confirmed in review", [*lists.corrected()], ""),
        Section("Review", [*lists.review(review)], ""),
        Section("Checklist items done", [*lists.done()], ""),
    ]
    return [section for section in sections if section.rows or section.if_none]


class _Lists:
    def __init__(self, digest: Digest, for_chart: bool) -> None:
        self._digest, self._chart, self._protocol = digest, digest.chart, digest.chart.protocol
        self._for_chart = for_chart
        treated = [item.code for item in self._protocol.treatments] if for_chart else []
        self._left_out = {code for code in treated if (done := digest.done(code)) and done.how != "confirmed"}
        mentions = [noted for noted in self._chart.record.of(Medication) if noted.by_person or not for_chart]
        self._given = [noted for noted in mentions if (noted.fact.status, noted.fact.origin) == ("given", "team")]

    def steps(self, judged: bool) -> Iterator[Row]:
        steps = self._digest.steps
        for name, moment in sorted(steps.items(), key=lambda pair: pair[1].time):
            if name not in self._left_out:
                yield self._row(moment.time, STEPS[name], moment.how)
        yield from (
            Row("", label, OUTCOMES["not_heard"]) for name, label in STEPS.items() if judged and name not in steps
        )

    def first_signs(self) -> Iterator[Row]:
        for name in ("hr", "sbp", "dbp", "spo2", "rr", "temp", "etco2", "gcs"):
            if noted := self._digest.first(name):
                yield self._row(noted.time, describe(noted.fact, self._protocol), how(noted))

    def omissions(self) -> Iterator[Row]:
        gaps = [(code, outcome) for code, outcome in self._digest.outcomes.items() if outcome not in DONE]
        for code, outcome in sorted(gaps, key=lambda gap: gap[1] == "not_applicable"):
            aside = self._chart.items[code].set_aside
            label = self._protocol.items[code].label + (f": {aside.fact.reason}" if aside else "")
            yield Row("", label, OUTCOMES[outcome])

    def misplaced(self) -> Iterator[Row]:
        for step in self._digest.misplaced:
            yield Row(self._at(step.time), f"{step.label}, after {step.after}")

    def alerts(self) -> Iterator[Row]:
        alerts = self._digest.alerts
        groups: dict[object, list[Judged]] = defaultdict(list)
        for index, each in enumerate(alerts):
            kind = (each.alert.rule.code, each.seen, each.stands)
            groups[kind if len(alerts) > LISTED_SINGLY else index].append(each)
        for first, *others in groups.values():
            times = f" ({len(others) + 1} times)" if others else ""
            fate = " (withdrawn by a correction)" if not first.stands else "" if first.seen else " (found in review)"
            said = [each.verdict.judgement for each in (first, *others) if each.verdict]
            verdict = "" if not said else f"{said.count('right')} of {len(said)} right" if others else VERDICTS[said[0]]
            alert = first.corrected or first.alert
            cause = cause_of(alert, self._chart) if first.stands and not others else ""
            title = alert.rule.title + times + fate
            yield Row(self._at(alert.start), f"{title} · {cause.rstrip('.')}" if cause else title, verdict)

    def doses(self) -> Iterator[Row]:
        groups: dict[object, list[Noted[Medication]]] = defaultdict(list)
        for dose in self._given:
            groups[(dose.fact.name, how(dose)) if len(self._given) > LISTED_SINGLY else dose.id].append(dose)
        for doses in groups.values():
            first, amount = doses[0], total(dose.fact for dose in doses)
            many = f"{self._protocol.medication_label(first.fact.name)}, {len(doses)} doses{amount and ': '}{amount}"
            yield self._row(first.time, many if doses[1:] else describe(first.fact, self._protocol), how(first))

    def procedures(self) -> Iterator[Row]:
        """But for those that another list already has."""
        dosed = {name for dose in self._given for name in (dose.fact.name, dose.fact.category)}
        listed = {*self._digest.outcomes, *STEPS}
        items = self._protocol.items.values()
        return self._ticks([item.code for item in items if item.code not in listed and item.medication not in dosed])

    def done(self) -> Iterator[Row]:
        return self._ticks(list(self._digest.outcomes))

    def corrected(self) -> Iterator[Row]:
        for noted in self._chart.record.of(Reading):
            if noted.by_person and noted.event.afterwards and (words := describe(noted.fact, self._protocol)):
                yield self._row(noted.time, words, "confirmed")

    def review(self, review: Review) -> Iterator[Row]:
        if review.summary and review.signed_by:
            yield Row("", review.summary, most_lines=8)
        for action in () if self._for_chart else self._digest.case.follow_ups.all():
            due = f", by {action.due_on.day} {action.due_on:%b %Y}" if action.due_on else ""
            yield Row("", f"{action.owner}{due}: {action.text}", "Done" if action.done_at else "To do", most_lines=3)

    def _ticks(self, codes: list[str]) -> Iterator[Row]:
        moments = [
            (moment, code) for code in codes if code not in self._left_out and (moment := self._digest.done(code))
        ]
        for moment, code in sorted(moments, key=lambda pair: pair[0].time):
            yield self._row(moment.time, self._protocol.items[code].label, moment.how)

    def _row(self, time: float, text: str, source: Outcome) -> Row:
        return Row(self._at(time), text, OUTCOMES[source], source)

    def _at(self, time: float) -> str:
        return minutes(time - (self._digest.arrival or 0)) if self._chart.timed else ""
