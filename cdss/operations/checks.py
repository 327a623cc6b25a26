"""Runs checks side by side, and answers in time even if one of them hangs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from threading import Lock, Thread
from time import monotonic
from typing import NamedTuple

from django.db import Error, connections


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Verdict(NamedTuple):
    state: State
    text: str
    remedy: str = ""


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    text: str
    remedy: str

    @property
    def passed(self) -> bool:
        return self.state in (State.OK, State.WARNING)


class Check:
    """A look is shared by all who ask meanwhile, so that callers can neither flood a service nor pile up behind it."""

    def __init__(self, name: str, look: Callable[[], Verdict], if_stuck: str) -> None:
        self.name, self._look, self._if_stuck, self._lock = name, look, if_stuck, Lock()
        self._latest: _Look | None = None

    def start(self, fresh_s: float) -> "_Look":
        with self._lock:
            if not self._latest or (not self._latest.is_alive() and monotonic() - self._latest.began >= fresh_s):
                self._latest = _Look(self.name, self._look, self._if_stuck)
                self._latest.start()
            return self._latest


class _Look(Thread):
    def __init__(self, name: str, look: Callable[[], Verdict], if_stuck: str) -> None:
        super().__init__(name=name, daemon=True)
        self._look, self.began = look, monotonic()
        self._verdict = Verdict(State.FAILED, "It does not answer.", if_stuck)

    def run(self) -> None:
        try:
            self._verdict = self._look()
        except Error:
            self._verdict = Verdict(State.UNKNOWN, "This cannot be checked until the database is in order.")
        except Exception as error:  # Whatever is broken, the other checks must still be told.
            self._verdict = Verdict(State.FAILED, cause_of(error), self._verdict.remedy)
        finally:
            connections.close_all()

    def finding(self, within_s: float) -> Finding:
        self.join(self.began + within_s - monotonic())
        return Finding(self.name, *self._verdict)


def run(checks: Iterable[Check], within_s: float, fresh_s: float = 0) -> list[Finding]:
    looks = [check.start(fresh_s) for check in checks]
    return [look.finding(within_s) for look in looks]


def cause_of(error: BaseException) -> str:
    """For an administrator's eyes, never for the log."""
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".") + "."
