"""The facts of a log that still stand, by kind and in their true order, whatever the order in which they arrived."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any, TypeVar

from cdss.protocol.corrections import Boundaries
from cdss.protocol.entries import End
from cdss.protocol.events import LONGEST_CASE_S, Event, Heard, Monitored, Noted, Watched
from cdss.protocol.facts import Outlook
from cdss.protocol.memo import Memo
from cdss.protocol.reach import Reach, reaches_back
from cdss.protocol.standing import Standing, withdrawn
from cdss.protocol.trail import EMPTY, TIME, Trail, trail_of

F = TypeVar("F")
# The order of the facts of one moment.
RANK = {"heard": 0, "monitor": 1, "person": 2}


class Record:
    """Most events only add their own facts, and extend the `earlier` record. For any other, `Standing` starts again."""

    def __init__(self, events: Iterable[Event], earlier: "Record | None" = None) -> None:
        self.events = trail_of(events)
        self.memo: Memo = earlier.memo if earlier else Memo()
        if not (earlier and self._extend(earlier)):
            self._settle()

    def of(self, kind: type[F]) -> Trail[Noted[F]]:
        return self._by_type.get(kind, EMPTY)

    @cached_property
    def facts(self) -> dict[str, Noted[Any]]:
        """By id. This reads the whole log."""
        return Standing(self.events).facts

    @property
    def ended(self) -> bool:
        return any(end.fact.ended for end in self.of(End)[-1:])

    @property
    def boundaries(self) -> Noted[Boundaries] | None:
        """A reviewer's last word on the phases."""
        return max(self.of(Boundaries), key=attrgetter("event.seq"), default=None)

    def clock(self, wall: float | None = None) -> float:
        """Speech and taps move the clock. Until a live case ends, so does `wall`, the time since second zero."""
        if self.ended:
            return max(self._spoken_until, self.of(End)[-1].time)
        return min(max(self._spoken_until, wall or 0.0, *(event.time for event in self.entries[-1:])), LONGEST_CASE_S)

    def _settle(self) -> None:
        standing = Standing(self.events)
        self.facts, self.removed = standing.facts, standing.removed
        self.heard, self.entries = Trail(standing.heard), Trail(standing.entries)
        watched = (_outlook(event, event.body) for event in self.events if type(event.body) is Watched)
        self.watched = Trail(sorted(watched, key=TIME))
        by_type: dict[type, list[Noted[Any]]] = defaultdict(list)
        for noted in sorted(standing.facts.values(), key=TIME):
            by_type[type(noted.fact)].append(noted)
        self._by_type = {kind: Trail(facts) for kind, facts in by_type.items()}
        self._spoken_until = max((event.time for event, _ in self.heard), default=0.0)
        self._last_number = max((heard.number for _, heard in self.heard), default=0)
        self._reach = Reach(standing)

    def _extend(self, earlier: "Record") -> bool:
        known = len(earlier.events)
        if self.events.shared_with(earlier.events) < known or earlier._reach.reworded:
            return False
        self.heard, self.entries, self.watched = earlier.heard, earlier.entries, earlier.watched
        self.removed, self._reach, self._by_type = earlier.removed, earlier._reach, dict(earlier._by_type)
        self._spoken_until, self._last_number = earlier._spoken_until, earlier._last_number
        return all(map(self._add, self.events[known:]))

    def _add(self, event: Event) -> bool:
        """False if there may be more to it than adding its facts."""
        if event.afterwards or any(map(self._reach.bears_on, event.facts)):
            return False
        match event.body:
            case Heard():
                return self._add_heard(event, event.body)
            case Monitored():
                self._index(event)
            case Watched():
                self.watched = self.watched.placed(_outlook(event, event.body), TIME)
            case _:
                return self._add_entry(event)
        return True

    def _add_heard(self, event: Event, heard: Heard) -> bool:
        is_late = self.heard and heard.utterance.start < self.heard[-1][1].utterance.start
        if is_late or heard.number <= self._last_number or f"u{heard.number}" in self._reach.sources:
            return False
        self.heard = self.heard.plus((event, heard))
        self._spoken_until, self._last_number = max(self._spoken_until, event.time), heard.number
        for noted in withdrawn(self.heard, len(self.heard) - 1):
            if self._reach.bears_on(noted):
                return False
            facts = self.of(type(noted.fact))
            at = bisect_left(facts, noted.time, key=TIME)
            self._by_type[type(noted.fact)] = facts.cut(at, (each for each in facts[at:] if each is not noted))
        self._index(event)
        return True

    def _add_entry(self, event: Event) -> bool:
        is_late = self.entries and (event.time, event.seq) < (self.entries[-1].time, self.entries[-1].seq)
        if is_late or self._reach.reviewed or reaches_back(event):
            return False
        self.entries = self.entries.plus(event)
        self._index(event)
        return True

    def _index(self, event: Event) -> None:
        for noted in {noted.id: noted for noted in event.facts}.values():
            self._by_type[type(noted.fact)] = self.of(type(noted.fact)).placed(noted, _place)


def _outlook(event: Event, watched: Watched) -> Noted[Outlook]:
    return Noted(f"{event.id}/phase", event.time, watched.outlook, event)


def _place(noted: Noted[Any]) -> tuple[float, int]:
    return noted.time, RANK[noted.source]
