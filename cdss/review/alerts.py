"""The alerts that the team saw and those that the corrected case raises, as one list with their verdicts."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from cdss.cases.actions.log import locked
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case
from cdss.cases.reading import Fold, clock, fold
from cdss.cases.silent_mode import withholds_alerts
from cdss.protocol.alerts import Alert
from cdss.protocol.chart import Chart
from cdss.protocol.rules import Open
from cdss.protocol.wording import describe
from cdss.review.models import Verdict
from cdss.review.state import worked_on

# A correction or a newer model can move an alert by a turn or two of speech, and it is still the same alert.
SAME_ALERT_S = 30

# A rule's code, a start and an end.
Episode = tuple[str, float, float]


@dataclass
class Judged:
    # As the team's version has it, if there is one, since no correction moves that.
    alert: Alert
    # The uncorrected case raised it.
    seen: bool
    # As the corrected case raises it.
    corrected: Alert | None
    verdict: Verdict | None = None

    @property
    def stands(self) -> bool:
        return self.corrected is not None


def judged_alerts(case: Case, corrected: Fold | None = None) -> list[Judged]:
    """In order of time. A verdict whose alert has gone is left out, and counts again if the alert comes back."""
    if withholds_alerts(case):
        return []
    corrected = corrected or fold(case)
    as_seen, end = corrected.uncorrected, clock(case, corrected)
    seen, standing = ([alert for alert in folded.alerts if alert.start <= end] for folded in (as_seen, corrected))
    kept = dict(_pairs(_episodes(seen), _episodes(standing)))
    judged = [Judged(alert, True, standing[kept[index]] if index in kept else None) for index, alert in enumerate(seen)]
    matched = set(kept.values())
    judged += [Judged(alert, False, alert) for index, alert in enumerate(standing) if index not in matched]
    verdicts = list(case.verdicts.all())
    moments = [(verdict.rule, verdict.time, verdict.time) for verdict in verdicts]
    for index, found in _pairs(_episodes([entry.alert for entry in judged]), moments):
        judged[index].verdict = verdicts[found]
    return sorted(judged, key=lambda entry: (entry.alert.start, entry.alert.rule.code))


def judge(case_id: UUID, rule: str, time: float, judgement: str | None, note: str, author: str) -> None:
    """With no judgement, the alert's verdict is taken back."""
    with locked(case_id) as case:
        alerts = judged_alerts(case)
        if (pair := next(_pairs(_episodes([entry.alert for entry in alerts]), [(rule, time, time)]), None)) is None:
            raise RefusedError(f"the case has no alert {rule} at {time:g} s")
        judged = alerts[pair[0]]
        before = judged.verdict.judgement if judged.verdict else None
        if judged.verdict:
            judged.verdict.delete()
        if judgement:
            case.verdicts.create(rule=rule, time=judged.alert.start, judgement=judgement, note=note, author=author)
        worked_on(case, unsettles=judgement != before)


def cause_of(alert: Alert, chart: Chart) -> str:
    """What had and had not been heard when it came up."""
    first = [(trigger, span) for trigger, span in alert.parts if span.start == alert.start]
    evidence = [noted for _, span in first for noted in span.evidence]
    by_name = defaultdict(list)
    # An order that was repeated is known by its latest words, which may come after the alert.
    for noted in [noted for noted in evidence if noted.time <= alert.start] or evidence[:1]:
        by_name[getattr(noted.fact, "name", noted.id)].append(describe(noted.fact, chart.protocol))
    ends = (words for told in by_name.values() for words in (told[0], told[-1]) if words)
    conditions = (each for trigger, _ in first for each in trigger.when if isinstance(each, Open))
    codes = dict.fromkeys(code for each in conditions for code in chart.protocol.items_named_by(each))
    missing = [chart.protocol.items[code].label for code in codes if chart.items[code].settled_at > alert.start]
    said, awaited = ", ".join(dict.fromkeys(ends)), ", ".join(missing) or alert.rule.awaits
    return " ".join(f"{part}." for part in (said, awaited and f"Not heard: {awaited}") if part)


def _episodes(alerts: list[Alert]) -> list[Episode]:
    return [(alert.rule.code, alert.start, alert.end) for alert in alerts]


def _pairs(these: Sequence[Episode], those: Sequence[Episode]) -> Iterator[tuple[int, int]]:
    """Pairs the episodes of a rule that overlap or nearly do, each at most once, those that start closest first."""
    near = {*_beginning_near(these, those), *((gap, this, that) for gap, that, this in _beginning_near(those, these))}
    these_taken, those_taken = set[int](), set[int]()
    for _, this, that in sorted(near):
        if this not in these_taken and that not in those_taken:
            these_taken.add(this)
            those_taken.add(that)
            yield this, that


def _beginning_near(these: Sequence[Episode], those: Sequence[Episode]) -> Iterator[tuple[float, int, int]]:
    """For each of these, those of its rule that begin during it or soon after, and how much later."""
    starts = sorted((rule, start, that) for that, (rule, start, _) in enumerate(those))
    for this, (rule, start, end) in enumerate(these):
        first, last = bisect_left(starts, (rule, start)), bisect_right(starts, (rule, end + SAME_ALERT_S, len(those)))
        yield from ((other_start - start, this, that) for _, other_start, that in starts[first:last])
