"""What a condition rests on: one fact, or a run of readings that a monitor may lengthen for hours."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from operator import itemgetter
from typing import Any

from cdss.protocol.events import Noted
from cdss.protocol.facts import Reading
from cdss.protocol.trail import EMPTY, Trail

WHEN = itemgetter(0)


@dataclass(frozen=True, eq=False, slots=True)
class Grounds:
    """It answers what alerts ask of their evidence without reading all of it."""

    facts: Trail[Noted[Any]] = EMPTY
    # The latest word on each thing.
    latest: Mapping[str, Noted[Any]] = field(default_factory=dict)
    # The facts' times in order, each with the highest `seq` among the facts until then.
    moments: Trail[tuple[float, int]] = EMPTY
    # No two neighbouring moments are further apart than this.
    widest_gap: float = 0

    def plus(self, noted: Noted[Any]) -> "Grounds":
        thing = noted.fact.name if type(noted.fact) is Reading else noted.id
        gaps = (noted.time - self.moments[-1][0], self.moments[0][0] - noted.time) if self.moments else (0,)
        latest, widest_gap = {**self.latest, thing: noted}, max(self.widest_gap, *gaps)
        return Grounds(self.facts.plus(noted), latest, self._moments_with(noted), widest_gap)

    def newest_by(self, time: float) -> int:
        """The highest `seq` among the facts until `time`."""
        return self._last_by(time)[1]

    def leap(self, start: float, step: float) -> float:
        """A moment that can be reached from `start` with no gap longer than `step`."""
        reached = self._last_by(start + step)[0]
        return self.moments[-1][0] if reached > -inf and self.widest_gap < step else reached

    def first_from(self, time: float) -> float:
        at = bisect_left(self.moments, time, key=WHEN)
        return self.moments[at][0] if at < len(self.moments) else inf

    def _last_by(self, time: float) -> tuple[float, int]:
        count = bisect_right(self.moments, time, key=WHEN)
        return self.moments[count - 1] if count else (-inf, 0)

    def _moments_with(self, noted: Noted[Any]) -> Trail[tuple[float, int]]:
        time, seq = noted.time, noted.event.seq
        last_time, last_seq = self.moments[-1] if self.moments else (-inf, 0)
        if time > last_time:
            return self.moments.plus((time, max(seq, last_seq)))
        known_time, known_seq = (last_time, last_seq) if time == last_time else self._last_by(time)
        if known_time == time and known_seq >= seq:
            return self.moments
        at = bisect_left(self.moments, time, key=WHEN)
        later = ((when, max(newest, seq)) for when, newest in self.moments[at:] if when > time)
        return self.moments.cut(at, [(time, max(seq, known_seq)), *later])


NO_GROUNDS = Grounds()
