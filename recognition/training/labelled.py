"""Reads labelled transcripts, for training and for evaluation. The format is in docs/labels.md."""

import math
import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TypeVar, get_args

from cdss.protocol.facts import PHASES, Activity, Intention, Measure, Phase, Stage, Utterance
from recognition.errors import UnreadableFileError
from recognition.transcripts import Line, formats, read_rows, read_transcript
from recognition.transcripts.rows import at

SUFFIXES = (".csv", ".tsv", ".xlsx", ".eaf")
# ELAN keeps these beside a document.
SETTINGS_SUFFIXES = (".pfsx", ".pfs", ".etf")
# In `done` or `values`: whatever else the row shows was not labelled.
UNSURE = "?"
# What stands for a column or a tier that a file lacks. An empty `done` would teach that nothing was done.
UNLABELLED = dict.fromkeys(("speaker", "activity", "stage", "intention", "phase"), "") | dict.fromkeys(
    ("done", "values"), UNSURE
)
# The format has no code for these.
UNLABELLED_FINDINGS = ("etco2_lost", "death")

Code = TypeVar("Code", bound=str)


@dataclass(frozen=True)
class LabelledRow:
    utterance: Utterance
    speaker: str = ""
    activities: Sequence[Activity] = ()
    intention: Intention | None = None
    phase: Phase | None = None
    done: Sequence[str] = ()
    numbers: Sequence[tuple[Measure, float]] = ()
    # Every other pair of `values`, such as ("finding", "pulse_absent").
    statements: Sequence[tuple[str, str]] = ()
    # Items that the row may or may not show. UNSURE stands for all that are neither done nor denied, and "values" for
    # its numbers and findings.
    unsure: Sequence[str] = ()
    denied: Sequence[str] = ()


def find_transcripts(folders: Iterable[Path]) -> list[Path]:
    found: dict[str, Path] = {}
    for folder in folders:
        # Excel marks an open workbook with a file whose name begins with a tilde.
        paths = [path for path in sorted(folder.glob("[!.~]*")) if path.suffix.lower() in SUFFIXES]
        if not paths:
            raise UnreadableFileError(
                f"{folder}: the folder holds no {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]} file"
            )
        for path in paths:
            if (other := found.setdefault(path.stem, path)) != path:
                raise UnreadableFileError(f"{other} and {path} have one name: give each case a name of its own")
    return list(found.values())


def find_recordings(folders: Iterable[Path]) -> dict[Path, list[Path]]:
    """Audio and video files, under their path without its suffix."""
    recordings: dict[Path, list[Path]] = defaultdict(list)
    for path in sorted({path for folder in folders for path in folder.iterdir() if _may_be_media(path)}):
        recordings[path.with_suffix("")].append(path)
    return recordings


def _may_be_media(path: Path) -> bool:
    """A file of unknown type is tried: if it is no recording, that is reported."""
    kind = mimetypes.guess_type(path)[0]
    is_media = kind is None or kind.startswith(("audio/", "video/")) or kind in ("application/ogg", "application/mxf")
    return is_media and path.is_file() and path.suffix.lower() not in (*formats.SUFFIXES, *SETTINGS_SUFFIXES)


@contextmanager
def _named(path: Path) -> Iterator[None]:
    try:
        yield
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{path}: {error}") from error


def read_named(path: Path) -> Sequence[Line]:
    """Unlike `read_transcript`, its errors name the file, and it takes no text without times."""
    with _named(path):
        transcript = read_transcript(path, path.name)
        if not transcript.timed:
            raise UnreadableFileError("the rows have no times, which a model learns from and is scored on")
    return transcript.lines


def read_labelled(path: Path) -> list[LabelledRow]:
    lines, rows = read_named(path), []
    if lines[0].labels.keys().isdisjoint({"activity", "done", "values"}):
        raise UnreadableFileError(f"{path} is not a labelled transcript: it lacks activity, done and values")
    for line in lines:
        with _named(path), at(line.place):
            rows.append(_labelled(line.utterance, UNLABELLED | dict(line.labels)))
    return rows


def read_phases(path: Path) -> tuple[list[tuple[float, Phase]], bool]:
    """The start of each phase, and whether the file has speech too. A labelled transcript will do."""
    starts = []
    with _named(path):
        rows = read_rows(path, path.name).rows
        for row in rows:
            if row.start is not None and row.labels.get("phase"):
                with at(row.place):
                    starts.append((row.start, _code(row.labels["phase"], PHASES, "phase")))
    if not starts:
        raise UnreadableFileError(f"{path} gives no phase: it needs the columns start and phase")
    firsts = [next(run) for _, run in groupby(sorted(starts, key=itemgetter(0)), itemgetter(1))]
    return firsts, any(row.text for row in rows)


def _labelled(utterance: Utterance, cells: Mapping[str, str]) -> LabelledRow:
    activities, stages = _parts(cells["activity"].upper(), "+"), _parts(cells["stage"], "+")
    if len(activities) != len(stages):
        raise ValueError("each activity needs one stage, with + between several")
    items, values = _parts(cells["done"].lower(), ";"), _parts(cells["values"].lower(), ";")
    pairs = [_pair(value) for value in values if value != UNSURE]
    unsure = [item.removesuffix(UNSURE) or UNSURE for item in items if item.endswith(UNSURE)]
    return LabelledRow(
        utterance=utterance,
        speaker=cells["speaker"].lower(),
        activities=[
            Activity(activity=activity, stage=_code(stage, get_args(Stage), "stage"))
            for activity, stage in zip(activities, stages, strict=True)
        ],
        intention=_code(cells["intention"], get_args(Intention), "intention") if cells["intention"] else None,
        phase=_code(cells["phase"], PHASES, "phase") if cells["phase"] else None,
        done=[item for item in items if not (item.startswith("-") or item.endswith(UNSURE))],
        unsure=unsure + ["values"] * (UNSURE in values),
        denied=[item[1:] for item in items if item.startswith("-")],
        numbers=[
            (_code(name, get_args(Measure), "measure"), _number(name, value))
            for name, value in pairs
            if name in get_args(Measure)
        ],
        statements=[(name, value) for name, value in pairs if name not in get_args(Measure)],
    )


def _parts(cell: str, separator: str) -> list[str]:
    return [part.strip() for part in cell.split(separator) if part.strip()]


def _code(cell: str, codes: Sequence[Code], column: str) -> Code:
    """A spreadsheet capitalises what is typed, and "Pre-arrival" is plain enough."""
    spelt = re.sub(r"[- ]", "_", cell.lower())
    if (code := next((code for code in codes if code.lower() == spelt), None)) is None:
        raise ValueError(f"the {column} {cell!r} is not one of {', '.join(codes)}")
    return code


def _pair(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise ValueError(f"the value {text!r} is not of the form name=value")
    return name, value


def _number(name: str, text: str) -> float:
    try:
        number = float(re.sub(r",(?=\d\d?$)", ".", text))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"the {name} {text!r} is not a number such as 36.5")
    return number
