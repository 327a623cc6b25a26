"""Analyses one file, with no database or server."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdss.protocol.chart import Chart
from cdss.protocol.events import Event, Heard
from cdss.protocol.facts import Utterance
from cdss.protocol.result import result_of
from cdss.protocol.shipped import shipped_protocols
from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.errors import NO_SPEECH
from recognition.recogniser import Recogniser
from recognition.transcripts import is_transcript, read_transcript
from recognition.understanding.excerpts import Samples, excerpts

# Told how much is done and, if it is known, of how much: seconds of sound, or utterances of a transcript.
OnProgress = Callable[[float, float | None], None]
UTTERANCES_AT_ONCE = 256


def analyse_file(path: Path, recogniser: Recogniser, on_progress: OnProgress = lambda *_: None) -> dict[str, Any]:
    """Raises UnreadableFileError. What is wrong with a file that could be read in part is under "problems"."""
    if is_transcript(path, path.name):
        return _result(read_transcript(path), 0, recogniser, on_progress) | {"problems": []}
    sound, samples = Sound(path), 0

    def counted() -> Iterator[NDArray[np.int16]]:
        nonlocal samples
        for block in sound.blocks():
            samples += len(block)
            on_progress(samples / SAMPLE_RATE, sound.duration_s)
            yield block

    utterances = list(recogniser.transcriber.transcribe(counted()))
    problem = sound.cut_short or (None if utterances else NO_SPEECH)
    # Decoded a second time, and only if the model hears.
    sounds = excerpts(sound.blocks(), [(utterance.start, utterance.end) for utterance in utterances])
    result = _result(utterances, samples / SAMPLE_RATE, recogniser, sounds=sounds)
    return result | {"problems": [problem] if problem else []}


def _result(
    utterances: list[Utterance],
    listened_s: float,
    recogniser: Recogniser,
    on_progress: OnProgress = lambda *_: None,
    sounds: Iterator[Samples] | None = None,
) -> dict[str, Any]:
    events: list[Event] = []
    state = recogniser.interpreter.start()
    for first in range(0, len(utterances), UTTERANCES_AT_ONCE):
        batch = utterances[first : first + UTTERANCES_AT_ONCE]
        state, understandings = recogniser.interpreter.step(state, batch, sounds)
        for number, (utterance, understanding) in enumerate(zip(batch, understandings, strict=True), first + 1):
            heard = Heard(number=number, utterance=utterance, understanding=understanding)
            events.append(Event(number, f"heard-{number}", utterance.end, heard))
        on_progress(len(events), len(utterances))
    chart = Chart(events, shipped_protocols())
    return result_of(chart, chart.record.clock(listened_s))
