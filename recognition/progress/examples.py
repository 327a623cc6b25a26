"""Recordings with their phase boundaries, which are all the labels that a watcher needs."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from cdss.protocol.facts import PHASES, Utterance
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.progress.senses import Moment
from recognition.progress.watching import moments_of_file
from recognition.recogniser import Recogniser
from recognition.training.labelled import find_recordings, find_transcripts, read_named
from recognition.transcripts import seconds_in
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
        columns, phases = read_boundaries(labels)
        said = [row.utterance for row in read_named(labels)] if "text" in columns else None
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


def read_boundaries(path: Path) -> tuple[list[str], list[tuple[float, str]]]:
    """The file's columns, and the start of each phase. A labelled transcript will do."""
    try:
        lines = path.read_text("utf-8-sig").splitlines() or [""]
    except UnicodeDecodeError as error:
        raise UnreadableFileError(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from error
    rows = csv.DictReader(lines, restval="", delimiter=max(",;\t", key=lines[0].count))
    try:
        rows.fieldnames = columns = [name.strip().lower() for name in rows.fieldnames or ()]
        if not {"start", "phase"} <= set(columns):
            raise ValueError("the header must name the columns start and phase")
        starts = [_boundary(row["start"].strip(), row["phase"].strip()) for row in rows if row["phase"].strip()]
    except (ValueError, csv.Error) as error:
        raise UnreadableFileError(f"{path}: line {max(rows.line_num, 1)}: {error}") from error
    if not starts:
        raise UnreadableFileError(f"{path} gives no phase")
    return columns, [next(run) for _, run in groupby(sorted(starts, key=itemgetter(0)), itemgetter(1))]


def _boundary(start: str, phase: str) -> tuple[float, str]:
    if phase not in PHASES:
        raise ValueError(f"the phase {phase!r} is not one of {', '.join(PHASES)}")
    return seconds_in(start, "start"), phase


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
