"""Reads labelled transcripts, for training and for evaluation. The format is in docs/labels.md."""

import math
import mimetypes
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, get_args

from cdss.protocol.facts import PHASES, Activity, Intention, Measure, Phase, Stage, Utterance
from recognition.errors import UnreadableFileError
from recognition.transcripts import TableRow, read_table

SUFFIXES = (".csv", ".tsv")
LABEL_COLUMNS = ("activity", "stage", "intention", "phase", "done", "values")
# In `done` or `values`: whatever else the row shows was not labelled.
UNSURE = "?"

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
        paths = [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in SUFFIXES]
        if not paths:
            raise UnreadableFileError(f"{folder}: the folder holds no {' or '.join(SUFFIXES)} file")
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
    return is_media and path.is_file() and path.suffix.lower() not in SUFFIXES


def read_named(path: Path) -> list[TableRow]:
    """Unlike `read_table`, its errors name the file."""
    try:
        return read_table(path)
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{path}: {error}") from error


def read_labelled(path: Path) -> list[LabelledRow]:
    table, rows = read_named(path), []
    if missing := [column for column in LABEL_COLUMNS if column not in table[0].cells]:
        raise UnreadableFileError(f"{path} is not a labelled transcript: its header lacks {', '.join(missing)}")
    for row in table:
        try:
            rows.append(_labelled(row.utterance, row.cells))
        except ValueError as error:
            raise UnreadableFileError(f"{path}: line {row.line}: {error}") from error
    return rows


def _labelled(utterance: Utterance, cells: Mapping[str, str]) -> LabelledRow:
    activities, stages = _parts(cells["activity"], "+"), _parts(cells["stage"], "+")
    if len(activities) != len(stages):
        raise ValueError("each activity needs one stage, with + between several")
    items, values = _parts(cells["done"], ";"), _parts(cells["values"], ";")
    pairs = [_pair(value) for value in values if value != UNSURE]
    unsure = [item.removesuffix(UNSURE) or UNSURE for item in items if item.endswith(UNSURE)]
    return LabelledRow(
        utterance=utterance,
        speaker=cells.get("speaker", ""),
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
    if cell not in codes:
        raise ValueError(f"the {column} {cell!r} is not one of {', '.join(codes)}")
    return codes[codes.index(cell)]


def _pair(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not (name and value):
        raise ValueError(f"the value {text!r} is not of the form name=value")
    return name, value


def _number(name: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"the {name} {text!r} is not a number such as 36.5")
    return number
