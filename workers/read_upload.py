"""Turns an uploaded recording or transcript into utterances."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import NDArray

from cdss.analysis import problem_of
from cdss.camera.watching import watcher_path_of
from cdss.cases.actions.log import announce, pin_model
from cdss.cases.actions.speech import add_utterances, shifted
from cdss.cases.background import jobs
from cdss.cases.files import sound
from cdss.cases.models import Case, Job, Recording
from cdss.protocol.facts import Utterance
from recognition.audio.decode import Sound
from recognition.errors import NoSoundError, UnreadableFileError
from recognition.recogniser import Recogniser
from recognition.transcripts import read_transcript
from recognition.video.decode import Video

UTTERANCES_A_TRANSACTION = 200
BLOCKS_A_WRITE = 60


def read_upload(job: Job, recogniser: Recogniser) -> None:
    """Run again after a crash, it adds only the utterances that are missing."""
    recording = Recording.objects.get(pk=job.subject)
    if not recording.upload:
        return
    if recording.offset_s is None:
        with jobs.holding(job) as case:
            recording.offset_s = 0 if recording.kind == Recording.Kind.TRANSCRIPT else _end_so_far(case)
            recording.save(update_fields=["offset_s"])
    version = None
    try:
        if recording.kind == Recording.Kind.TRANSCRIPT:
            _store(job, recording, iter(read_transcript(recording.uploaded, recording.name).utterances))
        else:
            media, version = Sound(recording.uploaded), recogniser.transcriber.version
            heard = _store(job, recording, recogniser.transcriber.transcribe(_kept(job, media, recording)))
            recording.recognised_s = recording.length_s
            recording.problem = problem_of(media, heard) or ""
    except NoSoundError as error:
        recording.problem = str(error)
        _take_picture_alone(recording)
    except UnreadableFileError as error:
        recording.problem = str(error)
    with jobs.holding(job) as case:
        recording.save(update_fields=["length_s", "recognised_s", "problem"])
        if version:
            pin_model(case, version)
        announce(case)


def _take_picture_alone(recording: Recording) -> None:
    """It is kept for review. Its lack of sound stays a problem unless a watcher will read it."""
    video = Video(recording.uploaded)
    with suppress(UnreadableFileError):
        recording.length_s = recording.recognised_s = video.length_s()
        if watcher_path_of(recording.case):
            recording.problem = video.cut_short or ""


def _end_so_far(case: Case) -> float:
    """A recording's times start at zero, so a second part follows what the case already holds."""
    return max(case.listened_until(), case.spoken_until())


def _store(job: Job, recording: Recording, utterances: Iterator[Utterance]) -> int:
    count = 0
    while batch := list(islice(utterances, UTTERANCES_A_TRANSACTION)):
        by_key = {f"{recording.pk}:{n}": shifted(each, recording.start_s) for n, each in enumerate(batch, count)}
        with jobs.holding(job) as case:
            add_utterances(case, by_key, Job.Queue.BATCH, recording)
        count += len(batch)
    return count


def _kept(job: Job, media: Sound, recording: Recording) -> Iterator[NDArray[np.int16]]:
    """The sound, which is stored for playback as it passes."""
    blocks, samples = media.blocks(), 0
    while batch := list(islice(blocks, BLOCKS_A_WRITE)):
        jobs.report(job, min(samples / sound.SAMPLE_RATE / (media.duration_s or inf), 1))
        joined = np.concatenate(batch)
        times = recording.start_s + np.arange(samples, samples + len(joined)) / sound.SAMPLE_RATE
        for start, end in recording.case.redacted():
            joined[(times >= start) & (times < end)] = 0
        sound.write(recording, samples, joined)
        samples += len(joined)
        recording.length_s = samples / sound.SAMPLE_RATE
        yield joined
