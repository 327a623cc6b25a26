"""Trains the difference that ships as recognition/weights/whisper.safetensors."""

import json
import os
import shlex
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click
import torch
from torch.utils.data import DataLoader

from recognition.adaptation.acoustics import Acoustics
from recognition.adaptation.clips import Clip, read_clips
from recognition.adaptation.distillation import Settings, train
from recognition.adaptation.examples import INPUT_SECONDS, Examples
from recognition.adaptation.whisper import Vocabulary
from recognition.hub import fetch
from recognition.simulator.noises import recorded_noises
from recognition.simulator.sound import RATE
from recognition.speech.model import CPU_DEFAULT
from recognition.understanding.network import best_device

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_WORKERS = 4  # Part of the seed: each draws its own batches.


@click.command(context_settings={"show_default": True})
@click.argument("shards", type=FOLDER)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--base", default=CPU_DEFAULT, help="An English-only Whisper.")
@click.option("--noises", type=FOLDER, help="Recorded noises. A third of them is left out.")
@click.option("--steps", type=click.IntRange(1), default=Settings.steps)
@click.option("--scale", type=click.FloatRange(0, 1), default=0.7, help="How much of the difference to keep.")
@click.option("--seed", type=click.IntRange(0), default=0)
def main(shards: Path, out: Path, base: str, noises: Path | None, steps: int, scale: float, seed: int) -> None:
    """Adapts Whisper on the SHARDS that recognition.adaptation.speak wrote."""
    if not (clips := read_clips(shards)):
        raise click.UsageError(f"{shards} holds no shard.")
    if not os.access(out.parent, os.W_OK):
        raise click.UsageError(f"Cannot write to {out.parent}.")
    torch.manual_seed(seed)
    device, folder, settings = best_device().type, fetch(base), Settings(steps)
    recordings = recorded_noises(noises, held_out=False) if noises else []
    acoustics = Acoustics([clip.sound for clip in clips], recordings, device, seed)
    examples = Examples(clips, Vocabulary(folder), seed)
    batches = DataLoader(examples, batch_size=None, num_workers=_WORKERS, pin_memory=device == "cuda")
    metadata = {
        "base": base,
        "command": shlex.join(["python", "-m", "recognition.adaptation.train", *sys.argv[1:]]),
        "seed": str(seed),
        "settings": json.dumps(asdict(settings)),
        "data": json.dumps(_describe(clips) | {"recorded_noises": len(recordings)}),
        "input_seconds": ",".join(map(str, INPUT_SECONDS)),
    }
    train(folder, batches, acoustics, settings, device).save(out, scale, metadata)


def _describe(clips: list[Clip]) -> dict[str, object]:
    return {
        "hours": round(sum(len(clip.sound) for clip in clips) / RATE / 3600, 1),
        "lines_by_engine": Counter(clip.engine for clip in clips),
        "lines_by_source": dict(sorted(Counter(clip.line.source for clip in clips).items())),
    }


if __name__ == "__main__":
    main()
