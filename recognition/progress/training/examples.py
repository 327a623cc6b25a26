"""Recordings with their phase boundaries, which are all the labels that a watcher needs."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cdss.protocol.facts import Utterance
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.progress.senses import Moment
from recognition.progress.watching import moments_of_file
from recognition.recogniser import Recogniser
from recognition.training.labelled import find_recordings, find_transcripts, read_named, read_phases
from recognition.video.decode import Video, has_picture


class Example(NamedTuple):
    name: str
    # When each phase began, in order.
    phases: Sequence[tuple[float, str]]
    # From second 0. It is called once, when the example's turn comes.
    moments: Callable[[], Iterable[Moment]]


def find_examples(folders: Sequence[Path], recogniser: Recogniser | None) -> list[Example]:
    """Checks every file before any work. With no recogniser, speech is left out."""
    recordings, examples = find_recordings(folders), []
    for labels in find_transcripts(folders):
        if not (found := recordings.get(labels.with_suffix(""))):
            raise UnreadableFileError(f"{labels} has no recording beside it, such as {labels.stem}.mp4")
        recording = next(filter(has_picture, found), found[0])
        try:
            _check(recording)
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{recording}: {error}") from error
        phases, has_speech = read_phases(labels)
        said = [row.utterance for row in read_named(labels)] if has_speech else None
        examples.append(Example(labels.stem, phases, partial(_moments, recording, said, recogniser)))
    return examples


def _check(recording: Path) -> None:
    """The end of a video that is cut short would be learnt as the patient's departure."""
    if not has_picture(recording):
        Sound(recording)
        return
    video = Video(recording)
    video.length_s()
    if video.cut_short:
        raise UnreadableFileError(video.cut_short)


def _moments(recording: Path, said: Sequence[Utterance] | None, recogniser: Recogniser | None) -> Iterable[Moment]:
    if recogniser is None or not (said := _transcribed(recording, recogniser) if said is None else said):
        return moments_of_file(recording, ())
    _, understood = recogniser.interpreter.step(recogniser.interpreter.start(), said)
    return moments_of_file(recording, zip((utterance.end for utterance in said), understood, strict=True))


def _transcribed(recording: Path, recogniser: Recogniser) -> list[Utterance]:
    try:
        blocks = Sound(recording).blocks()
        return list(recogniser.transcriber.transcribe(blocks))
    except UnreadableFileError:
        return []
