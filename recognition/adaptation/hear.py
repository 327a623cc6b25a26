"""Writes transcripts as Whisper hears them, mistakes and all, for the text model to learn from."""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import torch

from recognition.adaptation.acoustics import Acoustics
from recognition.adaptation.clips import Clip, read_clips
from recognition.adaptation.examples import INPUT_SECONDS, stack
from recognition.adaptation.whisper import Whisper
from recognition.hub import fetch
from recognition.simulator.script import read_script, write_script
from recognition.simulator.sound import RATE
from recognition.speech.convert import merge
from recognition.speech.model import CPU_DEFAULT, DIFFERENCE
from recognition.understanding.network import best_device

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_BATCH_SECONDS = 2000
_MARGIN = RATE // 4
_WORST_NOISE = 10  # dB under the speech
_TOKENS_A_SECOND = 7


@click.command(context_settings={"show_default": True})
@click.argument("shards", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("transcripts", type=FILE, nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--difference", type=FILE, default=DIFFERENCE)
@click.option("--seed", type=click.IntRange(0), default=0)
def main(shards: Path, transcripts: tuple[Path, ...], out: Path, difference: Path, seed: int) -> None:
    """Copies each of TRANSCRIPTS that SHARDS hold to --out, with only its text replaced."""
    if any(path.parent.resolve() == out.resolve() for path in transcripts):
        raise click.UsageError("--out would overwrite the transcripts.")
    torch.manual_seed(seed)
    spoken = {(clip.line.source, clip.line.row): clip for clip in read_clips(shards)}
    names = {path.stem for path in transcripts}
    if not (clips := [clip for (source, _), clip in spoken.items() if source in names]):
        raise click.UsageError(f"{shards} holds no line of these transcripts.")
    heard = _hear(clips, difference, seed)
    out.mkdir(parents=True, exist_ok=True)
    for path in transcripts:
        rows = list(enumerate(read_script(path)))
        if all((path.stem, number) in spoken for number, _ in rows):
            # A row that was too long for one input, or in which nothing was heard, keeps its text.
            write_script(out / path.name, [row | {"text": heard.get((path.stem, n)) or row["text"]} for n, row in rows])


def _hear(clips: list[Clip], difference: Path, seed: int) -> dict[tuple[str, int], str]:
    device, folder = best_device().type, fetch(CPU_DEFAULT)
    whisper = Whisper(folder)
    merge(whisper.network, difference)
    whisper.to(device)
    acoustics = Acoustics([clip.sound for clip in clips], [], device, seed, variety=40)
    by_length: dict[int, list[Clip]] = defaultdict(list)
    for clip in clips:
        if fitting := [seconds for seconds in INPUT_SECONDS if len(clip.sound) + 2 * _MARGIN <= seconds * RATE]:
            by_length[fitting[0]].append(clip)
    heard: dict[tuple[str, int], str] = {}
    for seconds, group in by_length.items():
        for start in range(0, len(group), size := _BATCH_SECONDS // seconds):
            batch = group[start : start + size]
            dry, lengths = (part.to(device) for part in stack([np.pad(c.sound, _MARGIN) for c in batch], seconds))
            features = whisper.features(acoustics.apply(dry, lengths, _WORST_NOISE))
            texts = whisper.transcribe(features, _TOKENS_A_SECOND * seconds)
            heard |= {(clip.line.source, clip.line.row): text for clip, text in zip(batch, texts, strict=True)}
    return heard


if __name__ == "__main__":
    main()
