"""Asks for a watcher's work, at a site that has one. The work itself is in workers/watch.py."""

from pathlib import Path
from typing import Any

from cdss.camera.models import Watch
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job, Recording
from cdss.cases.text_models import models_folder
from recognition.progress.choice import watcher_path

LIVE, UPLOAD = "watch", "watch_upload"
# A microphone reports ten times a second, and a watcher steps once.
SOUND_GATHERS_S = 1


def watcher_path_of(case: Case) -> Path | None:
    return watcher_path(models_folder() / case.text_model if case.text_model else None)


def request_live(case: Case, delay_s: float = 0) -> None:
    if watcher_path_of(case):
        jobs.request(case, LIVE, Watch.objects.get_or_create(case=case)[0].pk, Job.Queue.LIVE, delay_s)


def follow_recording(instance: Recording, update_fields: frozenset[str] | None, **_: Any) -> None:
    """Recognition has got further in a stream, or to the end of an upload."""
    if "recognised_s" not in (update_fields or ()) or not instance.recognised_s:
        return
    if instance.kind == Recording.Kind.STREAM:
        case = instance.case
        if watcher_path_of(case) and not case.jobs.filter(kind=LIVE, due_at__isnull=False).exists():
            request_live(case, SOUND_GATHERS_S)
    elif watcher_path_of(instance.case):
        jobs.request(instance.case, UPLOAD, instance.pk, Job.Queue.BATCH)
