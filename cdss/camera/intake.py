"""Takes a camera's frames, and says how the camera is doing."""

from typing import Literal, TypedDict
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from cdss.camera import watching
from cdss.camera.frames import SHOWN_FOR_S
from cdss.camera.models import FilmedBay, Frame
from cdss.cases.actions.log import locked
from cdss.cases.models import Case
from recognition.audio.limits import LONGEST_HOURS
from recognition.video.jpeg import read_jpeg
from recognition.video.pictures import FROZEN_AFTER_S

# Frames are sent a second apart, and a network may bunch them.
LEAST_GAP_S = 0.5

Closed = Literal["not_allowed", "ended", "paused"]


class CameraState(TypedDict):
    state: Closed | Literal["off", "on", "lost", "dark", "frozen"]
    # Another device's camera has the case.
    elsewhere: bool
    # Whether a model reads the frames, and why it has stopped if it has.
    watched: bool
    problem: str


def take_frame(case_id: UUID, sender: UUID, jpeg: bytes) -> bool:
    """Returns whether it was kept: if not, the camera's state says why. Raises UnreadableFileError."""
    picture = read_jpeg(jpeg)
    with locked(case_id) as case:
        now, last = _now(case), case.frames.last()
        gap_s = LEAST_GAP_S if last and (last.sender == sender or last.is_last) else SHOWN_FOR_S
        if _closed(case) or (last and now - last.time < gap_s):
            return False
        frame = case.frames.create(time=now, sender=sender, digest=picture.digest, is_dark=picture.is_dark)
        default_storage.save(frame.file_name, ContentFile(jpeg))
        watching.request_live(case)
        return True


def turn_off(case_id: UUID, sender: UUID) -> None:
    last = Frame.objects.filter(case_id=case_id).order_by("-time").values("pk")[:1]
    Frame.objects.filter(pk__in=last, sender=sender).update(is_last=True)


def state_of(case_id: UUID, asker: UUID) -> CameraState:
    case = Case.objects.get(pk=case_id)
    if closed := _closed(case):
        return {"state": closed, "elsewhere": False, "watched": False, "problem": ""}
    recent = list(case.frames.order_by("-time")[:FROZEN_AFTER_S])
    state = _seeing(recent, _now(case))
    return {
        "state": state,
        "elsewhere": state not in ("off", "lost") and recent[0].sender != asker,
        "watched": watching.watcher_path_of(case) is not None,
        "problem": case.jobs.filter(kind=watching.LIVE).values_list("error", flat=True).first() or "",
    }


def _seeing(recent: list[Frame], now: float) -> Literal["off", "on", "lost", "dark", "frozen"]:
    if not recent or recent[0].is_last:
        return "off"
    if now - recent[0].time > SHOWN_FOR_S:
        return "lost"
    if recent[0].is_dark:
        return "dark"
    return "frozen" if len(recent) == FROZEN_AFTER_S and len({frame.digest for frame in recent}) == 1 else "on"


def _closed(case: Case) -> Closed | None:
    if not (case.live and case.bay_id and FilmedBay.objects.filter(pk=case.bay_id).exists()):
        return "not_allowed"
    if case.ended or _now(case) > LONGEST_HOURS * 3600:
        return "ended"
    if any(start <= _now(case) <= end for start, end in case.redacted()):
        return "paused"
    pause = case.events.filter(kind="pause").order_by("time", "seq").last()
    return "paused" if pause and pause.body["paused"] else None


def _now(case: Case) -> float:
    return max(round(case.seconds_at(timezone.now()), 3), 0)
