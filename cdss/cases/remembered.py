"""What a process keeps in memory of its latest cases. It holds words, so it must go when they are erased."""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable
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

T = TypeVar("T")
_all: "WeakSet[PerCase[Any]]" = WeakSet()


class PerCase(Generic[T]):
    """A value for each case, which is made anew when the case's revision rises."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._lock = make, Lock()
        self._kept: OrderedDict[UUID, tuple[int, T]] = OrderedDict()
        _all.add(self)
        erasing.connect(self._forget)
        words_erased.connect(self._forget)

    def of(self, case: Case) -> T:
        with self._lock:
            if case.pk not in self._kept or self._kept[case.pk][0] < case.revision:
                self._kept[case.pk] = case.revision, self._make()
            self._kept.move_to_end(case.pk)
            if len(self._kept) > CASES_KEPT:
                self._kept.popitem(last=False)
            revision, value = self._kept[case.pk]
        # Whoever read the case before it was revised must add nothing to what is kept of it now.
        return value if revision == case.revision else self._make()

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()

    def forget_outdated(self) -> None:
        with self._lock:
            kept = {(case_id, revision) for case_id, (revision, _) in self._kept.items()}
        standing = Case.objects.filter(pk__in=[case_id for case_id, _ in kept]).values_list("pk", "revision")
        outdated = kept - set(standing)
        with self._lock:
            for case_id, revision in outdated:
                if case_id in self._kept and self._kept[case_id][0] == revision:
                    del self._kept[case_id]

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
