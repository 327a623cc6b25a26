"""What a process keeps in memory of its latest cases. It holds words, so it must go when they are erased."""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any, Generic, TypeVar
from uuid import UUID
from weakref import WeakSet

from django.db import Error, connection

from cdss.cases.models import Case
from cdss.cases.signals import erasing, words_erased

logger = logging.getLogger(__name__)

CASES_KEPT = 512
FORGET_EVERY_S = 10
# The case has ended, or another process serves it now.
UNUSED_FOR_S = 1800

T = TypeVar("T")
_all: "WeakSet[PerCase[Any]]" = WeakSet()


@dataclass
class _Entry(Generic[T]):
    revision: int
    value: T
    used_at: float = 0


class PerCase(Generic[T]):
    """A value for each case, which is made anew when the case's revision rises."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._lock = make, Lock()
        self._kept: OrderedDict[UUID, _Entry[T]] = OrderedDict()
        _all.add(self)
        erasing.connect(self._forget)
        words_erased.connect(self._forget)

    def of(self, case: Case) -> T:
        with self._lock:
            if case.pk not in self._kept or self._kept[case.pk].revision < case.revision:
                self._kept[case.pk] = _Entry(case.revision, self._make())
            self._kept.move_to_end(case.pk)
            entry = self._kept[case.pk]
            entry.used_at = time.monotonic()
            if len(self._kept) > CASES_KEPT:
                self._kept.popitem(last=False)
        # Whoever read the case before it was revised must add nothing to what is kept of it now.
        return entry.value if entry.revision == case.revision else self._make()

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()

    def forget_outdated(self) -> None:
        with self._lock:
            kept = dict(self._kept)
        revisions = dict(Case.objects.filter(pk__in=kept).values_list("pk", "revision"))
        with self._lock:
            for case_id, entry in kept.items():
                if revisions.get(case_id) != entry.revision or time.monotonic() - entry.used_at > UNUSED_FOR_S:
                    self._kept.pop(case_id, None)

    def _forget(self, case: Case, **_: Any) -> None:
        with self._lock:
            self._kept.pop(case.pk, None)


def forget_outdated() -> None:
    for each in list(_all):
        each.forget_outdated()


def keep_forgetting() -> None:
    """For a process among others, whose erasures send it no signal."""
    Thread(target=_forget_for_ever, name="forgetting", daemon=True).start()


def _forget_for_ever() -> None:
    while True:
        time.sleep(FORGET_EVERY_S)
        try:
            forget_outdated()
        except Error:
            logger.warning("The database cannot be asked which cases were erased")
        finally:
            connection.close()
