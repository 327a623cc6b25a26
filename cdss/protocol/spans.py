"""Stretches of time in which something holds. A span that has not ended runs to infinity."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from cdss.protocol.events import Noted
from cdss.protocol.grounds import Grounds


class Span(NamedTuple):
    start: float
    end: float
    grounds: tuple[Grounds, ...] = ()
    # The moments at which it got worse.
    worsenings: tuple[float, ...] = ()
    # Tells apart the spans of one condition that are about different things, such as two drugs.
    subject: str = ""

    @property
    def evidence(self) -> list[Noted[Any]]:
        return [noted for grounds in self.grounds for noted in grounds.facts]

    def holds_at(self, time: float) -> bool:
        return self.start <= time < self.end

    def between(self, start: float, end: float) -> "Span":
        return Span(start, end, *self[2:])


def both(these: list[Span], those: list[Span]) -> list[Span]:
    return [
        Span(start, end, a.grounds + b.grounds, a.worsenings + b.worsenings, a.subject + b.subject)
        for a in these
        for b in those
        if b.start < a.end and a.start < b.end and (start := max(a.start, b.start)) < (end := min(a.end, b.end))
    ]


def without(span: Span, holes: Iterable[Span]) -> list[Span]:
    pieces, start = [], span.start
    near = [hole for hole in holes if hole.end > span.start and hole.start <= span.end]
    for hole in sorted(near, key=attrgetter("start")):
        if hole.end <= start:
            continue
        if hole.start > start:
            pieces.append(span.between(start, hole.start))
        start = hole.end
        if start >= span.end:
            return pieces
    return [*pieces, span.between(start, span.end)] if near else [span]
