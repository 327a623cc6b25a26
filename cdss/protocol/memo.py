"""What a case's last fold worked out, so that the next redoes only the parts whose inputs have changed.

Each answer is kept with the inputs that it came from, and neither is ever changed. So a memo can save work but cannot
alter a result, whichever folds and threads share it. `of` tells apart the uses of one function.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import copy
from itertools import compress, count
from operator import ne
from typing import Any, Protocol, TypeVar, TypeVarTuple

from cdss.protocol.trail import EMPTY, TIME, Trail

T = TypeVar("T")
R = TypeVar("R")
Args = TypeVarTuple("Args")
# A scan can go back this far for an item that came late. Beyond that it starts again.
CHECKPOINTS, CHECKPOINT_EVERY = 12, 8


class Scanner(Protocol):
    """A dataclass that takes items one by one. It assigns to its fields, and never changes what they hold."""

    def take(self, item: Any, /) -> None: ...


S = TypeVar("S", bound=Scanner)


class Memo:
    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def call(self, function: Callable[[*Args], R], *args: *Args, of: Hashable = None) -> R:
        """`function(*args)`."""
        kept: tuple[object, R] | None = self._kept.get((function, of))
        result = kept[1] if kept and kept[0] == args else function(*args)
        self._kept[function, of] = args, result
        return result

    def each(self, function: Callable[[T, *Args], R], items: list[T], *args: *Args, of: Hashable = None) -> list[R]:
        """`function(item, *args)` for each item."""
        kept: tuple[object, list[T], list[R]] | None = self._kept.get((function, of))
        known, results = kept[1:] if kept and kept[0] == args else ([], [])
        if items != known:
            same = next(compress(count(), map(ne, items, known)), min(len(items), len(known)))
            moved = dict(zip(known[same:], results[same:], strict=True))
            rest = [moved[item] if item in moved else function(item, *args) for item in items[same:]]
            results = results[:same] + rest
        self._kept[function, of] = args, items, results
        return results

    def scan(self, scanner: Callable[[*Args], S], items: Trail[Any], *args: *Args, of: Hashable = None) -> S:
        """`scanner(*args)` once it has taken all the items."""
        kept: tuple[object, Trail[Any], list[tuple[int, S]]] = self._kept.get((scanner, of), (None, EMPTY, []))
        known_args, known, checkpoints = kept
        if known is items and known_args == args:
            return checkpoints[-1][1]
        shared = items.shared_with(known) if known_args == args else -1
        checkpoints = [each for each in checkpoints if each[0] <= shared]
        taken, state = checkpoints[-1] if checkpoints else (0, scanner(*args))
        checkpoints = [each for each in checkpoints if each[0] < taken and each[0] % CHECKPOINT_EVERY == 0]
        worth_keeping = len(items) - CHECKPOINTS * CHECKPOINT_EVERY
        for at, item in enumerate(items[taken:], taken):
            if at == taken or (at % CHECKPOINT_EVERY == 0 and at >= worth_keeping):
                checkpoints.append((at, state))
                state = copy(state)
            state.take(item)
        self._kept[scanner, of] = args, items, [*checkpoints[-CHECKPOINTS:], (len(items), state)]
        return state

    def group(
        self, label: Callable[[T, *Args], Hashable], items: Trail[T], *args: *Args, of: Hashable = None
    ) -> Mapping[Any, Trail[T]]:
        """The items by their `label(item, *args)`, but for those with a false one. Any other label has none."""
        groups: Mapping[Any, Trail[T]]
        known_args, known, groups = self._kept.get((label, of), (None, EMPTY, {}))
        if known_args != args:
            known, groups = EMPTY, _Groups()
        if known is not items:
            shared, come = items.shared_with(known), defaultdict(list)
            gone = Counter(label(item, *args) for item in known[shared:])
            for item in items[shared:]:
                come[label(item, *args)].append(item)
            groups = _Groups(groups)
            for name in filter(None, {*gone, *come}):
                groups[name] = groups[name].cut(len(groups[name]) - gone[name], come[name])
        self._kept[label, of] = args, items, groups
        return groups

    def filter(
        self, wanted: Callable[[T, *Args], bool], items: Trail[T], *args: *Args, of: Hashable = None
    ) -> Trail[T]:
        return self.group(wanted, items, *args, of=of)[True]

    def merge(self, *trails: Trail[Any], of: Hashable) -> Trail[Any]:
        """Trails that are each in order of time, as one. At the same moment, an earlier trail's items come first."""
        if len(filled := [trail for trail in trails if trail]) < 2:
            return filled[0] if filled else EMPTY
        kept: tuple[Iterable[Trail[Any]], Trail[Any]] = self._kept.get((Memo.merge, of), ([EMPTY] * len(trails), EMPTY))
        known, merged = kept
        partings = [((new, old), new.shared_with(old)) for new, old in zip(trails, known, strict=True) if new != old]
        if changed := [trail[at].time for pair, at in partings for trail in pair if at < len(trail)]:
            since = min(changed)
            later = (item for trail in trails for item in trail[bisect_left(trail, since, key=TIME) :])
            merged = merged.cut(bisect_left(merged, since, key=TIME), sorted(later, key=TIME))
        self._kept[Memo.merge, of] = trails, merged
        return merged


class _Groups(dict[Any, Trail[Any]]):
    def __missing__(self, _: object) -> Trail[Any]:
        return EMPTY
