"""Analyses one file, with no database or server."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdss.protocol.chart import Chart
from cdss.protocol.events import Event, Heard, Watched
from cdss.protocol.facts import Utterance
from cdss.protocol.result import result_of
from cdss.protocol.shipped import shipped_protocols
from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.errors import NO_SPEECH, NoSoundError
from recognition.progress.choice import NOTHING_SEEN, watcher_path
from recognition.recogniser import Recogniser
from recognition.transcripts import is_transcript, read_transcript
from recognition.understanding.excerpts import Samples, excerpts
from recognition.video.decode import Video, has_picture

# Told how much is done and, if it is known, of how much: seconds of sound, or utterances of a transcript.
OnProgress = Callable[[float, float | None], None]
UTTERANCES_AT_ONCE = 256


def analyse_file(path: Path, recogniser: Recogniser, on_progress: OnProgress = lambda *_: None) -> dict[str, Any]:
    """Raises UnreadableFileError. What is wrong with a file that could be read in part is under "problems"."""
    if is_transcript(path, path.name):
        transcript = read_transcript(path, path.name)
        return _result(_understood(transcript.utterances, recogniser, on_progress, timed=transcript.timed), 0, None)
    try:
        events, length_s, problem = _listened(path, recogniser, on_progress)
    except NoSoundError:
        if not (watcher_path() and has_picture(path)):
            raise
        video = Video(path)
        events, length_s, problem = [], video.length_s(), video.cut_short
    events += _watched(path, events, lambda second: on_progress(second, length_s))
    return _result(events, length_s, problem or (None if events else NOTHING_SEEN))


def problem_of(sound: Sound, utterances: int) -> str | None:
    """What is wrong with a recording that has been listened to."""
    return sound.cut_short or (None if utterances else NO_SPEECH)


def _listened(path: Path, recogniser: Recogniser, on_progress: OnProgress) -> tuple[list[Event], float, str | None]:
    sound, samples = Sound(path), 0

    def counted() -> Iterator[NDArray[np.int16]]:
        nonlocal samples
        for block in sound.blocks():
            samples += len(block)
            on_progress(samples / SAMPLE_RATE, sound.duration_s)
            yield block

    utterances = list(recogniser.transcriber.transcribe(counted()))
    problem = problem_of(sound, len(utterances))
    # Decoded a second time, and only if the model hears.
    sounds = excerpts(sound.blocks(), [(utterance.start, utterance.end) for utterance in utterances])
    return _understood(utterances, recogniser, sounds=sounds), samples / SAMPLE_RATE, problem


def _understood(
    utterances: list[Utterance],
    recogniser: Recogniser,
    on_progress: OnProgress = lambda *_: None,
    sounds: Iterator[Samples] | None = None,
    timed: bool = True,
) -> list[Event]:
    events: list[Event] = []
    state = recogniser.interpreter.start()
    for first in range(0, len(utterances), UTTERANCES_AT_ONCE):
        batch = utterances[first : first + UTTERANCES_AT_ONCE]
        state, understandings = recogniser.interpreter.step(state, batch, sounds)
        for number, (utterance, understanding) in enumerate(zip(batch, understandings, strict=True), first + 1):
            heard = Heard(number=number, utterance=utterance, understanding=understanding, timed=timed)
            events.append(Event(number, f"heard-{number}", utterance.end, heard))
        on_progress(len(events), len(utterances))
    return events


def _watched(path: Path, heard: list[Event], reached: Callable[[int], None]) -> list[Event]:
    if (weights := watcher_path()) is None:
        return []
    from recognition.progress.watcher import load_watcher
    from recognition.progress.watching import watch_file

    speech = [(event.time, event.body.understanding) for event in heard if isinstance(event.body, Heard)]
    events = []
    for seq, (second, outlook) in enumerate(watch_file(load_watcher(weights), path, speech), len(heard) + 1):
        events.append(Event(seq, f"watched-{second}", second, Watched(outlook=outlook)))
        reached(second)
    return events


def _result(events: list[Event], length_s: float, problem: str | None) -> dict[str, Any]:
    chart = Chart(events, shipped_protocols())
    return result_of(chart, chart.record.clock(length_s)) | {"problems": [problem] if problem else []}
