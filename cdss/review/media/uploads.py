"""An uploaded recording's files: the copy that browsers play, and the upload's own redaction."""

from collections.abc import Callable
from contextlib import suppress
from math import inf
from shutil import rmtree
from time import monotonic
from typing import IO, cast

import av
from django.core.files.storage import default_storage

from cdss.cases.background import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.files.storage import case_file, on_disk
from cdss.cases.models import Job, Recording
from cdss.review.media.stretches import Stretch, stretches_of
from cdss.review.media.transcode import Contents, contents_of, write_copy
from cdss.review.models import PlayableUpload
from recognition.errors import UnreadableFileError

Picture = PlayableUpload.Picture
REPORT_EVERY_S = 2


def is_stored(recording: Recording) -> bool:
    return bool(recording.upload) and default_storage.exists(str(recording.upload))


def playable_of(recording: Recording) -> PlayableUpload | None:
    return getattr(recording, "playable", None)


def unredacted(recording: Recording, stretches: list[Stretch]) -> list[Stretch]:
    """The stretches that its files may still hold."""
    if recording.offset_s is None:
        return []
    playable = playable_of(recording)
    done, length_s = (playable.redacted_seq, playable.length_s) if playable else (0, inf)
    end_s = recording.start_s + max(length_s, recording.length_s)
    return [each for each in stretches if each.seq > done and each.end > recording.start_s and each.start < end_s]


def picture_file(recording: Recording, stretches: list[Stretch]) -> str | None:
    """None from the moment of a redaction until the files have been written anew."""
    playable = playable_of(recording)
    if not playable or playable.picture == Picture.NONE or unredacted(recording, stretches):
        return None
    name = str(recording.upload) if playable.picture == Picture.UPLOAD else _copy_name(recording)
    return name if is_stored(recording) and default_storage.exists(name) else None


def prepare(job: Job, recording: Recording) -> None:
    """Makes a picture playable. After a redaction, the copy takes the upload's place."""
    stretches = stretches_of(recording.case)
    if not is_stored(recording) or (playable_of(recording) and not unredacted(recording, stretches)):
        return
    # With it goes whatever a run that was killed had written.
    with suppress(FileNotFoundError):
        rmtree(on_disk(_copy_name(recording)).parent)
    try:
        playable, replaces = _written(job, recording, stretches)
    except (av.FFmpegError, UnreadableFileError) as error:
        # A full or failing disk says nothing of the file.
        if isinstance(error, OSError) or isinstance(error.__cause__, OSError):
            raise
        if not unredacted(recording, stretches):
            raise RefusedError("its picture cannot be converted") from error
        # What cannot be rewritten cannot be kept. The sound is stored apart, and stays.
        default_storage.delete(str(recording.upload))
        return
    with jobs.holding(job):
        if not is_stored(recording):
            default_storage.delete(_copy_name(recording))
            return
        if replaces:
            on_disk(_copy_name(recording)).replace(on_disk(str(recording.upload)))
        playable.save()


def _written(job: Job, recording: Recording, stretches: list[Stretch]) -> tuple[PlayableUpload, bool]:
    upload = recording.uploaded
    contents = contents_of(upload)
    playable = playable_of(recording) or _as_found(recording, contents)
    due = unredacted(recording, stretches)
    if due or playable.picture == Picture.COPY:
        blanked = [Stretch(start - recording.start_s, end - recording.start_s, seq) for start, end, seq in due]
        with default_storage.open(_copy_name(recording), "wb") as file:
            has_picture = write_copy(upload, cast(IO[bytes], file), blanked, _reporter(job, playable.length_s))
        playable.picture = Picture.NONE if not has_picture else Picture.UPLOAD if due else Picture.COPY
        playable.redacted_seq = max((each.seq for each in due), default=0)
    return playable, bool(due)


def _as_found(recording: Recording, contents: Contents) -> PlayableUpload:
    picture = Picture.UPLOAD if contents.plays_everywhere else Picture.COPY if contents.has_picture else Picture.NONE
    return PlayableUpload(recording=recording, picture=picture, length_s=contents.length_s or recording.length_s)


def _reporter(job: Job, length_s: float) -> Callable[[float], None]:
    due = monotonic() + REPORT_EVERY_S

    def report(time: float) -> None:
        nonlocal due
        if monotonic() >= due:
            jobs.report(job, min(time / (length_s or inf), 1))
            due = monotonic() + REPORT_EVERY_S

    return report


def _copy_name(recording: Recording) -> str:
    return case_file(recording.case_id, f"{recording.pk}/playable.mp4")
