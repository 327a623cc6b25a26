"""A sequence that never changes, and shares its beginning with the one that it was made from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, count, islice
from operator import attrgetter, is_not
from typing import Any, Generic, TypeVar, overload

T = TypeVar("T")
BLOCK = 64
TIME = attrgetter("time")


class Trail(Sequence[T], Generic[T]):
    """Changing its end, or finding where two trails part, costs about the same at any length."""

    __slots__ = ("_blocks", "_length", "_tail")

    def __init__(self, items: Iterable[T] = (), after: tuple[tuple[T, ...], ...] = ()) -> None:
        tail = tuple(items)
        self._length = len(after) * BLOCK + len(tail)
        if whole := len(tail) // BLOCK * BLOCK:
            after, tail = after + tuple(tail[at : at + BLOCK] for at in range(0, whole, BLOCK)), tail[whole:]
        self._blocks, self._tail = after, tail

    def plus(self, *items: T) -> "Trail[T]":
        return Trail(self._tail + items, self._blocks)

    def cut(self, length: int, then: Iterable[T] = ()) -> "Trail[T]":
        """The first `length` items, and then others."""
        block, rest = divmod(length, BLOCK)
        last = self._blocks[block] if block < len(self._blocks) else self._tail
        return Trail((*last[:rest], *then), self._blocks[:block])

    def placed(self, item: T, key: Callable[[T], Any]) -> "Trail[T]":
        """With `item` where a stable sort would put it."""
        if not self or key(self[-1]) <= key(item):
            return self.plus(item)
        at = bisect_right(self, key(item), key=key)
        return self.cut(at, [item, *self[at:]])

    def shared_with(self, other: "Trail[T]") -> int:
        """How many items, from the first, are the very same in both."""
        block = _same(self._blocks, other._blocks, min(len(self._blocks), len(other._blocks)))
        most = min(self._length, other._length) - block * BLOCK
        return block * BLOCK + _same(self._from(block), other._from(block), most)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return self._from(0)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Trail):
            return self._length == other._length and self._tail == other._tail and self._blocks == other._blocks
        return list(self) == other

    def __hash__(self) -> int:
        """Lets one be a dataclass's default."""
        return self._length

    def __repr__(self) -> str:
        return f"Trail({list(self)})"

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            start, stop, step = index.indices(self._length)
            block, rest = divmod(start, BLOCK)
            return list(islice(self._from(block), rest, rest + max(stop - start, 0))) if step == 1 else [*self][index]
        block, rest = divmod(index + self._length if index < 0 else index, BLOCK)
        if not 0 <= block <= len(self._blocks):
            raise IndexError(index)
        return self._blocks[block][rest] if block < len(self._blocks) else self._tail[rest]

    def _from(self, block: int) -> Iterator[T]:
        return chain(*self._blocks[block:], self._tail)


EMPTY: Trail[Any] = Trail()


def trail_of(items: Iterable[T]) -> Trail[T]:
    return items if isinstance(items, Trail) else Trail(items)


def _same(these: Iterable[object], those: Iterable[object], most: int) -> int:
    return next(compress(count(), map(is_not, these, those)), most)
