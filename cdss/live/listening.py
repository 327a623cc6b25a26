"""Whether the room is being heard. The server judges this, so that every screen of a case says the same."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple
from uuid import UUID

from django.utils import timezone
from typing_extensions import TypedDict

from cdss.cases.background import presence
from cdss.cases.background.outages import disk_is_full
from cdss.cases.models import Case, Job, Recording
from cdss.protocol.spans import Span
from cdss.protocol.view import View

State = Literal[
    "listening", "off", "paused", "lost", "muted", "behind", "no_worker", "disk_full", "failed", "ended", "external"
]

# Each is short enough that, with the next beat, a screen says so within three seconds.
LOST_AFTER = timedelta(seconds=2)
MUTED_AFTER_S = 2.2
BEHIND_AFTER_S = 2.2
# A tablet opens a new stream once its sound card's clock has slipped by this much.
SLIP_S = 1.5


class Listening(TypedDict):
    state: State
    stream: str | None
    device: str | None
    behind_s: float
    detail: str


class Means(NamedTuple):
    """What the server has to work with."""

    has_worker: bool
    disk_is_full: bool


def means() -> Means:
    return Means(Job.Queue.LIVE in presence.served_queues(), disk_is_full())


def listened(case: Case, streams: Sequence[Recording]) -> list[Span] | None:
    return [Span(start, end) for stream in streams for start, end in stream.audible] if case.live else None


def judge(
    case: Case,
    streams: Sequence[Recording],
    view: View,
    failures: Mapping[UUID, str],
    waiting: float | None,
    means: Means,
) -> Listening:
    """`failures` has each failed job's error by its subject. `waiting` is the end of the oldest words not yet read."""
    feeding = streams[-1] if streams and not streams[-1].closed else None
    behind_s = _behind_s(case, feeding, waiting) if feeding else 0.0
    # An old stream's failure is in the case's analysis. Here only what stops the room from being heard now counts.
    error = failures.get(case.pk) or (failures.get(feeding.pk, "") if feeding else "")
    state = "failed" if error and not view["ended"] else _state(case, feeding, view, behind_s)
    return {
        "state": _cause_of(state, waiting is not None, means),
        "stream": str(feeding.pk) if feeding else None,
        "device": feeding.name if feeding else None,
        "behind_s": round(behind_s, 1),
        "detail": error,
    }


def _state(case: Case, feeding: Recording | None, view: View, behind_s: float) -> State:
    if view["ended"]:
        return "ended"
    if not case.live:
        return "external"
    if view["paused"]:
        return "paused"
    if feeding is None:
        return "off"
    if timezone.now() - (feeding.fed_at or feeding.created_at) > LOST_AFTER:
        return "lost"
    if feeding.end_s - (feeding.audible[-1][1] if feeding.audible else feeding.start_s) > MUTED_AFTER_S:
        return "muted"
    return "behind" if behind_s > BEHIND_AFTER_S else "listening"


def _cause_of(state: State, words_wait: bool, means: Means) -> State:
    """A fault of the server must not send the team to look at the microphone."""
    if state in ("lost", "behind", "failed") and means.disk_is_full:
        return "disk_full"
    if (state == "behind" or (state == "external" and words_wait)) and not means.has_worker:
        return "no_worker"
    return state


def _behind_s(case: Case, feeding: Recording, waiting: float | None) -> float:
    """How long the oldest sound or words have waited, on the tablet, on a slow network or here."""
    newest = max(feeding.end_s, case.seconds_at(feeding.fed_at or case.started_at) - SLIP_S)
    return newest - min(feeding.start_s + feeding.recognised_s, newest if waiting is None else waiting)
