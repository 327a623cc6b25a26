"""Takes a stretch out of every file and note that a review knows of."""

from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage

from cdss.cases.actions.corrections import correct
from cdss.cases.actions.erasure import ERASED
from cdss.cases.actions.log import locked
from cdss.cases.files import sound
from cdss.cases.models import Case, Recording
from cdss.privacy.retention import refuse_if_held
from cdss.protocol.corrections import Redact
from cdss.review.media.waveform import forget_levels
from cdss.review.signals import review_changed
from cdss.review.tasks import prepare_upload


def redact(case_id: UUID, command_id: str, start: float, end: float, author: str) -> int:
    with locked(case_id) as case:
        refuse_if_held(case)
        return correct(case_id, command_id, start, Redact(end=end), author)


def erase_sound(case: Case, start: float, end: float, **_: Any) -> None:
    """The samples go at once. An upload takes a worker some time, and is not played until then."""
    for recording in case.recordings.exclude(kind=Recording.Kind.TRANSCRIPT).defer("state"):
        sound.silence(recording, start, end)
        forget_levels(recording)
        if recording.kind == Recording.Kind.MEDIA:
            prepare_upload.request(recording.pk, case)


def erase_quotations(case: Case, start: float, end: float, **_: Any) -> None:
    """An uploaded transcript goes whole, since its other lines are in the database. A comment may quote."""
    transcripts = case.recordings.filter(kind=Recording.Kind.TRANSCRIPT).exclude(upload="")
    for name in transcripts.values_list("upload", flat=True):
        default_storage.delete(name)
    transcripts.update(upload="")
    comments = case.comments.filter(time__range=(start, end)).update(text=ERASED)
    notes = case.verdicts.filter(time__range=(start, end)).exclude(note="").update(note=ERASED)
    if comments or notes:
        review_changed.send(None, case=case)
