"""Runs a site's watcher over a live case or an upload, and logs its outlooks."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, repeat
from math import floor

import safetensors.torch
from django.db.models import Max
from django.utils import timezone

from cdss.camera import frames
from cdss.camera.models import Watch
from cdss.camera.watching import watcher_path_of
from cdss.cases.actions.entries import append_once
from cdss.cases.actions.log import pin_model
from cdss.cases.background import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.files import sound
from cdss.cases.models import Case, Job, Recording
from cdss.cases.reading import fold
from cdss.protocol.events import Watched
from cdss.protocol.facts import Understanding
from recognition.errors import UnreadableFileError
from recognition.progress.choice import NOTHING_SEEN
from recognition.progress.senses import Moment
from recognition.progress.watcher import Watcher, load_watcher
from recognition.progress.watching import Speech, moments_of, tracks_of
from recognition.recogniser import Recogniser
from recognition.understanding.excerpts import Samples
from recognition.video.jpeg import read_jpeg
from recognition.video.pictures import Picture

# A backlog is worked off in turns, so that other rooms are heard meanwhile.
MOST_S_A_TURN = 30


def watch_live(job: Job, recogniser: Recogniser) -> float | None:
    case = Case.objects.get(watch=job.subject)
    if (watcher := watcher_of(case)) is None:
        return None
    watch, filmed_s = _place(case, watcher), case.frames.aggregate(end=Max("time", default=0))["end"]
    reached = floor(min(max(filmed_s + 1, case.listened_until()), case.seconds_at(timezone.now())))
    last = min(reached, watch.next_second + MOST_S_A_TURN - 1)
    speech = _speech(watch, last)
    _follow(job, watcher, watch, moments_of_case(case, watch.next_second, last, speech, watcher.card.shapes), speech)
    return 0 if last < reached else None


def watch_upload(job: Job, recogniser: Recogniser) -> float | None:
    """A watcher only goes forward, so of recordings that overlap it sees the first."""
    recording = Recording.objects.get(pk=job.subject)
    case = recording.case
    if not recording.upload or (watcher := watcher_of(case)) is None:
        return None
    if case.jobs.filter(kind=Job.Kind.UNDERSTAND, due_at__isnull=False).exists():
        return 1
    watch = _place(case, watcher)
    first, offset, speech = watch.next_second, round(recording.start_s), _speech(watch, recording.end_s)
    pictures, sounds = tracks_of(recording.uploaded, watcher.card.shapes)
    moments = moments_of(
        islice(chain(repeat(None, offset), pictures), first, None),
        islice(chain(repeat(None, offset), sounds), first, None),
        speech,
        first,
    )
    try:
        while _follow(job, watcher, watch, islice(moments, MOST_S_A_TURN), speech):
            jobs.report(job, min(max(watch.next_second - offset, 0) / recording.length_s, 1))
    except UnreadableFileError as error:
        raise RefusedError(str(error)) from error
    if not recording.problem and not case.events.filter(kind__in=["watched", "heard"]).exists():
        Recording.objects.filter(pk=recording.pk).update(problem=NOTHING_SEEN)
    return None


def watcher_of(case: Case) -> Watcher | None:
    return load_watcher(path) if (path := watcher_path_of(case)) else None


def moments_of_case(
    case: Case,
    first: int,
    last: int,
    speech: Speech | None = None,
    senses: Collection[str] = ("picture", "sound"),
) -> Iterator[Moment]:
    """From the camera's frames and the microphones, with all of the case's speech unless some is given."""
    seconds, streams = range(first, last + 1), list(case.recordings.filter(kind=Recording.Kind.STREAM).defer("state"))
    return moments_of(
        (_picture(case, second) if "picture" in senses else None for second in seconds),
        (_sound(streams, second) if "sound" in senses else None for second in seconds),
        _speech(Watch(case=case), last) if speech is None else speech,
        first,
    )


def _picture(case: Case, second: int) -> Picture | None:
    return read_jpeg(jpeg) if (jpeg := frames.jpeg_at(case, second)) else None


def _sound(streams: list[Recording], second: int) -> Samples | None:
    for stream in reversed(streams):
        if stream.start_s <= second - 1 and second <= stream.end_s:
            first = round((second - 1 - stream.start_s) * sound.SAMPLE_RATE)
            return sound.read(stream, first, first + sound.SAMPLE_RATE)
    return None


def _speech(watch: Watch, until: float) -> list[tuple[float, Understanding]]:
    """What it has not been told of yet. Live speech is understood a little after its second has been watched."""
    heard = fold(watch.case).chart.record.heard
    return [(event.time, body.understanding) for event, body in heard if watch.heard_until < event.time <= until]


def _place(case: Case, watcher: Watcher) -> Watch:
    """Another model's state means nothing to this one, so it starts again."""
    watch, _ = Watch.objects.get_or_create(case=case)
    if watch.version != watcher.version:
        watch.version, watch.next_second, watch.heard_until, watch.state = watcher.version, 0, -1, b""
    return watch


def _follow(job: Job, watcher: Watcher, watch: Watch, moments: Iterable[Moment], speech: Speech) -> bool:
    """Returns whether there was any moment."""
    state, first, outlooks = safetensors.torch.load(bytes(watch.state)) if watch.state else {}, watch.next_second, {}
    for moment in moments:
        state, outlooks[watch.next_second] = watcher.step(state, moment)
        watch.next_second += 1
    if watch.next_second == first:
        return False
    watch.heard_until = max([watch.heard_until, *(end for end, _ in speech if end <= watch.next_second - 1)])
    watch.state = safetensors.torch.save({name: tensor.clone().contiguous() for name, tensor in state.items()})
    with jobs.holding(job) as case:
        # A new watcher catches up in silence, or its outlooks would alternate with the old one's.
        told_until = case.events.filter(kind="watched").aggregate(time=Max("time", default=-1))["time"]
        for second, outlook in outlooks.items():
            if outlook and second > told_until:
                pin_model(case, watcher.version)
                append_once(case, f"watched-{second}", second, Watched(outlook=outlook), "")
        watch.save()
    return True
