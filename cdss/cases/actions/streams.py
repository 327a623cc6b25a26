"""Sound from a microphone, in numbered chunks."""

from collections.abc import Sequence
from datetime import datetime
from math import inf
from typing import Any
from uuid import UUID

import numpy as np
from django.utils import timezone

from cdss.cases.actions.entries import time_of
from cdss.cases.actions.log import announce, locked
from cdss.cases.background import jobs
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.files import sound
from cdss.cases.models import Case, Event, Job, Recording
from cdss.cases.remembered import PerCase
from cdss.protocol.events import LONGEST_CASE_S

CHUNKS_A_SECOND = 10
CHUNK_SAMPLES = sound.SAMPLE_RATE // CHUNKS_A_SECOND
MOST_CHUNKS_A_FRAME = 100
# A sound card's clock drifts, but sound from further in the future than this is a mistake.
AHEAD_OF_THE_CLOCK_S = 60
# Digital silence for longer than this is a microphone that was off, not a quiet room.
SHORTEST_GAP_S = 3
# A microphone that gates its noise leaves a gap at every pause, and the list is written with each chunk.
MOST_STRETCHES = 100
CHUNKS_A_TURN_WHEN_BUSY = 3
# After an outage, the end of a case can arrive before the sound that a room's microphone has kept.
TIME_TO_RECONNECT_S = 10

_last_fed: UUID | None = None
_unrecorded: PerCase[dict[int, list[tuple[float, float]]]] = PerCase(dict)


def open_stream(case_id: UUID, stream_id: UUID, at: datetime, device: str) -> None:
    with locked(case_id) as case:
        if not case.live:
            raise RefusedError("this case is fed by the API or an upload, and takes no microphone")
        fields = {"case": case, "kind": Recording.Kind.STREAM, "name": device, "offset_s": time_of(case, at)}
        stream, _ = Recording.objects.get_or_create(pk=stream_id, defaults=fields)
        if stream.case_id != case.pk:
            raise ConflictError("this stream belongs to another case")
        # The microphone before it may have died in mid-sentence.
        for earlier in case.recordings.exclude(state=b"").values_list("pk", flat=True):
            jobs.request(case, Job.Kind.LISTEN, earlier, Job.Queue.LIVE)
        announce(case)


def close_stream(case_id: UUID, stream_id: UUID) -> None:
    with locked(case_id) as case:
        if case.recordings.filter(pk=stream_id, kind=Recording.Kind.STREAM).update(closed=True):
            jobs.request(case, Job.Kind.LISTEN, stream_id, Job.Queue.LIVE)
            announce(case)


def hear_last_words(case: Case, events: Sequence[Event], **_: Any) -> None:
    """A microphone that died in mid-sentence is never turned off, so the end of its case does as much."""
    if any(event.kind == "end" for event in events):
        for stream in case.recordings.filter(closed=False).exclude(state=b"").values_list("pk", flat=True):
            jobs.request(case, Job.Kind.LISTEN, stream, Job.Queue.LIVE, TIME_TO_RECONNECT_S)


def store_chunks(case_id: UUID, stream_id: UUID, first: int, data: bytes) -> int:
    """Returns the number of chunks that are safely on disk."""
    count, rest = divmod(len(data), CHUNK_SAMPLES * sound.SAMPLE_BYTES)
    if rest or not 1 <= count <= MOST_CHUNKS_A_FRAME:
        raise RefusedError(f"a frame holds 1 to {MOST_CHUNKS_A_FRAME} chunks of {CHUNK_SAMPLES} samples")
    with locked(case_id) as case:
        stream = case.recordings.defer("state").get(pk=stream_id)
        stored, end = round(stream.length_s * CHUNKS_A_SECOND), first + count
        if end <= stored:
            return stored
        latest_s = min(case.seconds_at(timezone.now()) + AHEAD_OF_THE_CLOCK_S, LONGEST_CASE_S)
        if stream.start_s + end / CHUNKS_A_SECOND > latest_s:
            raise RefusedError("the sound is ahead of the case's clock, or past the longest case")
        begin = max(first, stored)
        chunks = np.frombuffer(data, "<i2").reshape(count, CHUNK_SAMPLES)[begin - first :].copy()
        times = stream.start_s + np.arange(begin, end) / CHUNKS_A_SECOND
        for paused_from, paused_until in _not_to_be_recorded(case):
            chunks[(times >= paused_from) & (times < paused_until)] = 0
        sound.write(stream, begin * CHUNK_SAMPLES, chunks.ravel())
        stream.length_s, stream.fed_at = end / CHUNKS_A_SECOND, timezone.now()
        for time in times[chunks.any(axis=1)].tolist():
            _note_audible(stream.audible, time)
        stream.save(update_fields=["length_s", "fed_at", "audible"])
        if stream.closed or _is_time_to_listen(stream_id, stored, end):
            jobs.request(case, Job.Kind.LISTEN, stream.pk, Job.Queue.LIVE)
        return end


def _is_time_to_listen(stream_id: UUID, stored: int, end: int) -> bool:
    """A bay alone is listened to at each chunk. Among several, that would take the cores that Whisper needs."""
    global _last_fed
    among_others, _last_fed = _last_fed != stream_id, stream_id
    return not among_others or stored == 0 or end - stored > 1 or end % CHUNKS_A_TURN_WHEN_BUSY == 0


def _note_audible(stretches: list[list[float]], time: float) -> None:
    if not stretches or time - stretches[-1][1] > SHORTEST_GAP_S:
        stretches.append([round(time, 3), 0])
    stretches[-1][1] = round(time + 1 / CHUNKS_A_SECOND, 3)
    if len(stretches) > MOST_STRETCHES:
        # The shortest gap in the older half is closed.
        before = min(range(MOST_STRETCHES // 2), key=lambda index: stretches[index + 1][0] - stretches[index][1])
        stretches[before][1] = stretches.pop(before + 1)[1]


def _not_to_be_recorded(case: Case) -> list[tuple[float, float]]:
    """Only an event changes the pauses and redactions, and a case has many more chunks than events."""
    if case.last_seq not in (known := _unrecorded.of(case)):
        known.clear()
        known[case.last_seq] = case.paused() + case.redacted()
    return known[case.last_seq] + _next_patient(case)


def _next_patient(case: Case) -> list[tuple[float, float]]:
    """A room's microphone that was offline sends on for a case that has ended, whoever lies in the bay by then."""
    if not (case.ended and case.bay_id):
        return []
    later = Case.objects.filter(bay=case.bay_id, started_at__gt=case.started_at).values_list("started_at", flat=True)
    end = case.events.filter(kind="end").latest("time", "seq").time
    return [(max(case.seconds_at(started_at), end), inf) for started_at in later.order_by("started_at")[:1]]
