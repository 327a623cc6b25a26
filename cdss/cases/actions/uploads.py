"""Takes a file into a case. A worker reads it later, but what is plainly unreadable is refused at once."""

import hashlib
from datetime import datetime
from uuid import UUID, uuid5

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from cdss.cases.actions.cases import start_case
from cdss.cases.actions.log import locked
from cdss.cases.background import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.files.storage import case_file, settle, staged
from cdss.cases.files.stored import Stored
from cdss.cases.models import Case, Job, Recording
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.transcripts import is_transcript, read_transcript
from recognition.video.decode import has_picture


def add_upload(
    case_id: UUID, file: "UploadedFile[bytes]", offset_s: float | None, new_case_at: datetime | None = None
) -> Recording:
    """The same file sent again is a retry, and adds nothing. With `new_case_at`, the case begins with the file."""
    name, digest = file.name or "upload", hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    with staged(case_id, file) as stored:
        # A retry after a crash gets the same id, and so replaces whatever file the crash left.
        recording = Recording(uuid5(case_id, digest.hexdigest()), case_id, name=name, offset_s=offset_s, closed=True)
        recording.kind, recording.timed = _kind(Stored(stored, name), name)
        recording.sha256 = digest.hexdigest()
        with transaction.atomic():
            if new_case_at:
                start_case(case_id, new_case_at)
            return _add(recording, stored)


def _add(recording: Recording, stored: str) -> Recording:
    with locked(recording.case_id) as case:
        earlier = case.recordings.filter(sha256=recording.sha256).first()
        if earlier is None:
            _check_times_agree(case, recording)
            recording.upload = case_file(case.pk, f"{recording.pk}.upload")
            recording.save()
            settle(stored, recording.uploaded.name)
        recording = earlier or recording
        if earlier is None or case.jobs.filter(subject=recording.pk).exclude(error="").exists():
            jobs.request(case, Job.Kind.READ_UPLOAD, recording.pk, Job.Queue.BATCH)
        return recording


def _check_times_agree(case: Case, recording: Recording) -> None:
    """Nothing says where the words of a text with no times belong among anything else."""
    if case.recordings.filter(timed=False).exists():
        raise RefusedError(f"{recording.name}: this case holds a text with no times, so it takes no other file")
    if not recording.timed and (case.live or case.last_seq or case.recordings.exists() or case.utterances.exists()):
        raise RefusedError(f"{recording.name}: the text has no times, so it needs a case of its own")


def _kind(path: Stored, name: str) -> tuple[str, bool]:
    """And whether it has times."""
    try:
        if is_transcript(path, name):
            return Recording.Kind.TRANSCRIPT, read_transcript(path, name).timed
        if not has_picture(path):
            Sound(path)
    except UnreadableFileError as error:
        raise RefusedError(f"{name}: {error}") from error
    return Recording.Kind.MEDIA, True
