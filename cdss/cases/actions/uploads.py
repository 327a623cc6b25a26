"""Takes a file into a case. A worker reads it later, but what is plainly unreadable is refused at once."""

import hashlib
from uuid import UUID, uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from cdss.cases import jobs
from cdss.cases.actions.log import locked
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job, Recording
from cdss.cases.storage import case_file
from cdss.cases.stored import Stored
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.transcripts import is_transcript, read_transcript
from recognition.video.decode import has_picture


def add_upload(case_id: UUID, file: "UploadedFile[bytes]", offset_s: float | None) -> Recording:
    """The same file sent again is a retry, and adds nothing."""
    recording = Recording(id=uuid4(), case_id=case_id, name=file.name or "upload", offset_s=offset_s, closed=True)
    recording.upload = stored = default_storage.save(case_file(case_id, f"{recording.id}.upload"), file)
    try:
        recording.kind = _kind(recording.uploaded, recording.name)
        digest = hashlib.sha256()
        for chunk in file.chunks():
            digest.update(chunk)
        recording.sha256 = digest.hexdigest()
        with locked(case_id) as case:
            recording = case.recordings.filter(sha256=recording.sha256).first() or recording
            if recording.upload == stored:
                recording.save()
            if recording.upload == stored or case.jobs.filter(subject=recording.pk).exclude(error="").exists():
                jobs.request(case, Job.Kind.READ_UPLOAD, recording.pk, Job.Queue.BATCH)
        return recording
    finally:
        if not Recording.objects.filter(case_id=case_id, upload=stored).exists():
            default_storage.delete(stored)


def _kind(path: Stored, name: str) -> str:
    try:
        if is_transcript(path, name):
            read_transcript(path)
            return Recording.Kind.TRANSCRIPT
        if not has_picture(path):
            Sound(path)
    except UnreadableFileError as error:
        raise RefusedError(f"{name}: {error}") from error
    return Recording.Kind.MEDIA
