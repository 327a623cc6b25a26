"""When a series is past a rule's threshold."""

from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from cdss.protocol.chart import Chart
from cdss.protocol.events import Noted
from cdss.protocol.facts import Reading
from cdss.protocol.grounds import NO_GROUNDS, Grounds
from cdss.protocol.rules import Crossed
from cdss.protocol.series import series_of
from cdss.protocol.spans import Span
from cdss.protocol.trail import EMPTY, Trail
from cdss.protocol.vitals import Point

# Samples further apart than this do not vouch for each other.
SAMPLES_WITHIN_S = 660
VALUE = attrgetter("value")


def crossings(condition: Crossed, chart: Chart) -> list[Span]:
    memo, of = chart.memo, id(condition)
    ages = memo.call(Trail, memo.each(_age, chart.patient.accepted.get("age", [])))
    news = memo.merge(ages, series_of(condition.measure, chart), of=("ages", condition.measure))
    return memo.call(_Crossings.spans, memo.scan(_Crossings, news, condition, of=of), of=of)


class _Age(NamedTuple):
    time: float
    years: float


def _age(stated: Noted[Any]) -> _Age:
    return _Age(stated.time, stated.fact.value)


@dataclass(eq=False)
class _Crossings:
    """Takes the points or readings of the series, and among them the ages: a new one has the latest judged again."""

    condition: Crossed
    ended: Trail[Span] = EMPTY
    samples: tuple[Point, ...] = ()
    latest: Point | None = None
    # The run of points that are past the threshold, if the latest is.
    since: float | None = None
    grounds: Grounds = NO_GROUNDS
    worsenings: tuple[float, ...] = ()
    mildest: float = 0

    def __post_init__(self) -> None:
        self.threshold = self.condition.threshold(None)
        self.sign = 1 if self.condition.direction == "above" else -1

    def spans(self) -> list[Span]:
        return [*self.ended, *([] if self.since is None else [self._run(self.since, inf)])]

    def take(self, news: Point | Noted[Reading] | _Age) -> None:
        if isinstance(news, _Age):
            before, self.threshold = self.threshold, self.condition.threshold(news.years)
            if self.latest and self.threshold != before:
                self._judge(self.latest._replace(time=news.time))
        elif point := self._steadied(news if isinstance(news, Point) else Point(news.time, news.fact.value, (news,))):
            self._judge(point)

    def _steadied(self, point: Point) -> Point | None:
        """One stray sample of a signal neither raises an alert nor clears it: each is the middle of the last three."""
        if not point.is_sample:
            return point
        self.samples = (*[each for each in self.samples[-2:] if point.time - each.time <= SAMPLES_WITHIN_S], point)
        if len(self.samples) == 1:
            return None
        # Of only two, the milder.
        three = self.samples if len(self.samples) == 3 else (*self.samples, point._replace(value=-self.sign * inf))
        _, value, evidence = sorted(three, key=VALUE)[1]
        return Point(point.time, value, evidence)

    def _judge(self, point: Point) -> None:
        self.latest, badness = point, self.sign * point.value
        if self.threshold is None or not badness > self.sign * self.threshold:
            if self.since is not None:
                self.ended, self.since = self.ended.plus(self._run(self.since, point.time)), None
            return
        if self.since is None:
            self.since, self.grounds, self.worsenings, self.mildest = point.time, NO_GROUNDS, (), badness
        elif round(badness - self.mildest, 6) >= (self.condition.worse_by or inf):
            self.worsenings, self.mildest = (*self.worsenings, point.time), badness
        else:
            self.mildest = min(self.mildest, badness)
        for noted in point.evidence:
            self.grounds = self.grounds.plus(noted)

    def _run(self, start: float, end: float) -> Span:
        return Span(start, end, (self.grounds,), self.worsenings)
