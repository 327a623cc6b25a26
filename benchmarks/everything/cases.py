"""Makes cases from labelled transcripts, with no model."""

import io
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Model
from django.utils import timezone
from PIL import Image

from cdss.camera.models import Frame
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.log import append, locked
from cdss.cases.actions.speech import add_utterances, record_understanding, shifted
from cdss.cases.files import sound
from cdss.cases.files.storage import case_file
from cdss.cases.models import Case, Event, Job, Recording, Utterance
from cdss.protocol import facts
from cdss.protocol.events import Monitored
from cdss.review.models import PlayableUpload
from recognition.training.labelled import LabelledRow, read_labelled

Spoken = tuple[facts.Utterance, facts.Understanding]
MONITOR_EVERY_S = 5
SIGNS: dict[facts.Measure, int] = {"hr": 95, "spo2": 95, "rr": 18}
VIDEO_BYTES_A_SECOND = 5000


def add_speech(case: Case, spoken: Sequence[Spoken]) -> None:
    """As if recognition had just finished with it."""
    with locked(case.pk) as held:
        rows = add_utterances(held, {uuid4().hex: utterance for utterance, _ in spoken}, Job.Queue.BATCH)
        record_understanding(held, rows, [understanding for _, understanding in spoken])
        held.jobs.filter(kind=Job.Kind.UNDERSTAND).update(due_at=None)
    case.refresh_from_db()


def labelled_case(path: Path, started_at: datetime) -> Case:
    case = start_case(uuid4(), started_at)
    add_speech(case, [(row.utterance, _understanding(row)) for row in read_labelled(path)])
    return case


def long_case(paths: Sequence[Path], length_s: int, bay_id: int | None = None) -> Case:
    """The transcripts are spread over its length and spoken through each other. In a bay it is still running."""
    case = start_case(uuid4(), timezone.now() - timedelta(seconds=length_s), bay_id=bay_id, live=bool(bay_id))
    spoken = []
    for rows in map(read_labelled, paths):
        for place, row in enumerate(rows):
            start = place / len(rows) * (length_s - 60)
            spoken.append((shifted(row.utterance, start - row.utterance.start), _understanding(row)))
    add_speech(case, sorted(spoken, key=lambda pair: pair[0].start))
    with locked(case.pk) as held:
        append(held, [_monitored(time) for time in range(0, length_s, MONITOR_EVERY_S)])
    return held


def add_film(case: Case, length_s: int) -> None:
    """Its sound and its video are noise, and of its camera's frames only the first has a file."""
    noise, film = np.random.default_rng(0), Recording(case=case, kind=Recording.Kind.MEDIA, name="room.mp4")
    video = ContentFile(noise.bytes(length_s * VIDEO_BYTES_A_SECOND))
    film.upload = default_storage.save(case_file(case.pk, f"{film.pk}.upload"), video)
    film.offset_s, film.length_s, film.recognised_s, film.closed = 0, length_s, length_s, True
    film.save()
    minute = noise.normal(0, 300, 60 * sound.SAMPLE_RATE).astype(np.int16)
    for first in range(0, length_s * sound.SAMPLE_RATE, len(minute)):
        sound.write(film, first, minute)
    PlayableUpload.objects.create(recording=film, picture=PlayableUpload.Picture.UPLOAD, length_s=length_s)
    case.utterances.update(recording=film)
    frames = Frame.objects.bulk_create(
        Frame(case=case, time=time, sender=film.pk, digest=time, is_dark=False) for time in range(length_s)
    )
    default_storage.save(frames[0].file_name, ContentFile(picture()))


def picture() -> bytes:
    jpeg = io.BytesIO()
    Image.effect_noise((320, 240), 60).convert("RGB").save(jpeg, "JPEG")
    return jpeg.getvalue()


def like(row: Model, **changes: Any) -> Any:
    """A copy that is not yet saved."""
    return type(row)(**{field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields} | changes)


def copy_log(source: UUID, target: UUID) -> None:
    def own(model: type[Model]) -> list[str]:
        return [f'"{f.column}"' for f in model._meta.concrete_fields if not (f.is_relation or f.primary_key)]

    spoken, logged = ", ".join(own(Utterance)), own(Event)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO cases_utterance (case_id, {spoken}) "
            f"SELECT %s, {spoken} FROM cases_utterance WHERE case_id = %s",
            [target.hex, source.hex],
        )
        cursor.execute(
            f"INSERT INTO cases_event (case_id, utterance_id, {', '.join(logged)}) "
            "SELECT %s, (SELECT id FROM cases_utterance WHERE case_id = %s AND number = "
            "(SELECT number FROM cases_utterance WHERE id = e.utterance_id)), "
            f"{', '.join(logged)} FROM cases_event e WHERE case_id = %s",
            [target.hex, target.hex, source.hex],
        )


def _monitored(time: int) -> Event:
    readings = tuple(facts.Reading(name=name, value=usual + time % 4) for name, usual in SIGNS.items())
    body = Monitored(readings=readings, continuous=tuple(SIGNS)).model_dump(mode="json")
    return Event(command_id=f"monitor-{time}", time=time, kind=body["kind"], body=body, author="Monitor")


def _understanding(row: LabelledRow) -> facts.Understanding:
    values: list[Any] = [{"kind": "reading", "name": name, "value": value} for name, value in row.numbers]
    for kind, said in row.statements:
        values.append({"kind": "medication" if kind == "drug" else kind, "name": said.partition(":")[0]})
    return facts.Understanding(
        activities=tuple(row.activities),
        intention=row.intention or "RP",
        items=tuple(facts.ItemClaim(item=item, state="done", confidence=1) for item in row.done),
        values=tuple(values),
        outlook=facts.Outlook(phase=row.phase or "pre_arrival", remaining_s=0),
    )
