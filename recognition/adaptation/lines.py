"""What is spoken for training: the corpus, figures drawn at random, and sentences about anything else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recognition.simulator.script import read_script

HELD_OUT_HOSPITAL = "county-"
GENERAL = "general"
FIGURES = "figures"
FRAGMENT = "fragment"
# Every figure is as likely as its neighbours, so that the model must listen and cannot learn the usual ones.
_READINGS = [
    (["BP", "Blood pressure is", "Pressure's", "Manual is", "I've got", ""], "{sbp} over {dbp}"),
    (["BP is", "Pressure", "Now", ""], "{sbp} on {dbp}"),
    (["Systolic", "Heart rate", "Pulse is", "Rate's", "Tachy at", "Glucose", ""], "{sbp}"),
    (["Sats", "Sat's", "SpO2 is", "Saturation", "Satting", "Pulse ox"], "{percent}"),
    (["O2 sat", "Sats are", ""], "{percent}%"),
    (["Resp rate", "Respirations", "Resps are", "End-tidal", "End-tidal CO2 is", "Breathing at"], "{rate}"),
    (["Temp", "Temperature is", "Core temp's"], "{temperature:.1f}"),
    (["GCS", "GCS is", "GCS of", "Glasgow"], "{gcs}"),
    (["About", "Weighs", ""], "{dbp} kilos"),
]


@dataclass(frozen=True)
class Line:
    text: str
    source: str
    """The name of its transcript, or GENERAL, FIGURES or FRAGMENT."""
    row: int = 0


def training_lines(transcripts: Sequence[Path], sentences: Path, rng: np.random.Generator) -> list[Line]:
    """The transcripts in random order, with the other kinds of line among their rows."""
    general = sentences.read_text(encoding="utf-8").splitlines()
    paths = sorted(path for path in transcripts if not held_out(path))
    lines = []
    for index in rng.permutation(len(paths)):
        for number, row in enumerate(read_script(paths[index])):
            unmarked_question = (
                row.get("intention") in {"Q", "CL"} and "?" not in row["text"] and row["text"][-1:].isalnum()
            )
            lines.append(Line(row["text"] + "?" * unmarked_question, paths[index].stem, number))
            if number % 2 == 0:
                lines.append(Line(general[rng.integers(len(general))], GENERAL))
            if number % 10 == 0:
                lines.append(Line(_figures(rng), FIGURES))
            if number % 5 == 0 and len(words := row["text"].split()) > 4:
                head = " ".join(words[: rng.integers(2, len(words) - 1)])
                if head[-1].isalpha():
                    lines.append(Line(f"{head},", FRAGMENT))
    return lines


def held_out(transcript: Path) -> bool:
    return transcript.name.startswith(HELD_OUT_HOSPITAL) or transcript.resolve().parent.name in {"dev", "sample"}


def _figures(rng: np.random.Generator) -> str:
    sbp = rng.integers(45, 225)
    values = {
        "sbp": sbp,
        "dbp": round(sbp * rng.uniform(0.4, 0.75)),
        "percent": rng.integers(65, 101),
        "rate": rng.integers(4, 61),
        "temperature": rng.uniform(32, 41) if rng.random() < 0.7 else rng.uniform(92, 104),
        "gcs": rng.integers(3, 16),
    }
    readings = [_READINGS[index] for index in rng.permutation(len(_READINGS))[: rng.integers(1, 4)]]
    return ". ".join(f"{rng.choice(openings)} {figure.format(**values)}".strip() for openings, figure in readings) + "."
