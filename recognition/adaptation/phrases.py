"""Counts the trigram model that ships as recognition/weights/phrases.safetensors."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file

from recognition.adaptation.lines import held_out
from recognition.speech.phrases import ORDER, Gram, grams_of, key_of
from recognition.transcripts import read_transcript

_DISCOUNT = 0.8


def count(texts: Iterable[str]) -> dict[str, dict[Gram, float]]:
    """Interpolated Kneser-Ney: a word's own chance after a history, and what the history leaves to a shorter one."""
    own: dict[Gram, float] = {}
    left_over: dict[Gram, float] = {}
    counts = Counter(gram for text in texts for gram in grams_of(text))
    for _ in range(ORDER):
        totals = Counter(gram[:-1] for gram in counts.elements())
        own |= {gram: (times - _DISCOUNT) / totals[gram[:-1]] for gram, times in counts.items()}
        kinds = Counter(gram[:-1] for gram in counts)
        left_over |= {history: _DISCOUNT * kinds[history] / total for history, total in totals.items()}
        counts = Counter(gram[1:] for gram in counts)
    return {"own": own, "left_over": left_over}


def save(tables: dict[str, dict[Gram, float]], out: Path, command: str) -> None:
    arrays = {f"{name}.keys": np.array([*map(key_of, table)], np.uint32) for name, table in tables.items()}
    chances = {f"{name}.chances": np.array([*table.values()], np.float16) for name, table in tables.items()}
    save_file({**arrays, **chances}, out, {"command": command})


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
def main(folders: tuple[Path, ...], out: Path) -> None:
    """Counts the phrases of the transcripts in FOLDERS."""
    paths = [path for folder in folders for path in sorted(folder.glob("*.csv")) if not held_out(path)]
    texts = (utterance.text for path in paths for utterance in read_transcript(path, path.name).utterances)
    save(count(texts), out, shlex.join(["python", "-m", "recognition.adaptation.phrases", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
