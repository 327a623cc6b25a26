"""Where a case and its review stand: small enough to ask for again and again while work is under way."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.core.files.storage import default_storage
from typing_extensions import TypedDict

from cdss.cases.files import sound
from cdss.cases.models import Case, Job, Recording, Site
from cdss.cases.reading import clock
from cdss.review.media import uploads
from cdss.review.media.stretches import Stretch, stretches_of
from cdss.review.models import PlayableUpload
from cdss.review.state import review_of
from cdss.review.tasks import prepare_upload


class RecordingState(TypedDict):
    id: UUID
    name: str
    kind: str
    start: float
    end: float
    has_sound: bool
    # "redacting" and "failed" can also be said of an upload that has no picture.
    picture: Literal["none", "preparing", "redacting", "ready", "failed"]
    share_done: float
    problem: str


class Standing(TypedDict):
    """`seq` and `revision` change whenever the timeline does."""

    id: UUID
    started_at: datetime
    bay: str | None
    running: bool
    sample: bool
    silent: bool
    # False for a text with no times, whose times give only its order.
    timed: bool
    seq: int
    revision: int
    length: float
    pending: bool
    problems: list[str]
    models: list[str]
    newer_model: bool
    state: str
    signed_by: str
    signed_at: datetime | None
    summary: str
    recordings: list[RecordingState]
    frames: int
    redacted: list[tuple[float, float]]


def standing_of(case: Case) -> Standing:
    # Asked first: work that finishes in between then shows as pending, never as done but stale.
    jobs = list(case.jobs.all())
    case.refresh_from_db()
    recognition = [job for job in jobs if job.queue in Job.RECOGNITION]
    preparing = {job.subject: job for job in jobs if job.kind == prepare_upload.kind}
    review, stretches = review_of(case), stretches_of(case)
    recordings = case.recordings.select_related("playable").defer("state", "audible")
    return {
        "id": case.pk,
        "started_at": case.started_at,
        "bay": case.bay.name if case.bay else None,
        "running": case.live and not case.ended,
        "sample": case.sample,
        "silent": case.silent,
        "timed": all(each.timed for each in recordings),
        "seq": case.last_seq,
        "revision": case.revision,
        "length": length_of(case),
        "pending": any(job.due_at for job in recognition),
        "problems": [job.error for job in recognition if job.error],
        "models": case.model_versions,
        "newer_model": case.text_model != Site.get().text_model,
        "state": review.state,
        "signed_by": review.signed_by,
        "signed_at": review.signed_at,
        "summary": review.summary,
        "recordings": [_recording(each, preparing.get(each.pk), stretches) for each in recordings],
        "frames": case.frames.count(),
        "redacted": [(each.start, each.end) for each in stretches],
    }


def length_of(case: Case) -> float:
    return max(clock(case), case.listened_until(), case.spoken_until())


def _recording(recording: Recording, job: Job | None, stretches: list[Stretch]) -> RecordingState:
    playable = uploads.playable_of(recording)
    shown = playable and playable.picture != PlayableUpload.Picture.NONE
    state: RecordingState = {
        "id": recording.pk,
        "name": recording.name,
        "kind": recording.kind,
        "start": recording.start_s,
        "end": max(recording.end_s, recording.start_s + playable.length_s if playable and shown else 0),
        "has_sound": recording.length_s > 0 and default_storage.exists(sound.name_of(recording)),
        "picture": "none",
        "share_done": job.share_done if job else 0,
        "problem": recording.problem,
    }
    if uploads.picture_file(recording, stretches):
        state["picture"] = "ready"
    elif job and uploads.is_stored(recording):
        redacting = bool(uploads.unredacted(recording, stretches))
        if job.due_at and (redacting or not playable):
            state["picture"] = "redacting" if redacting else "preparing"
        elif job.error:
            cause = "the upload is not yet redacted: " * redacting + job.error
            state["picture"], state["problem"] = "failed", cause
    return state
