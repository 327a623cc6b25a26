"""The corpus spoken by espeak into a quiet room, kept as the spectrograms that the audio encoders read."""

from dataclasses import replace
from pathlib import Path
from zlib import crc32

import numpy as np
from safetensors import safe_open
from safetensors.torch import save_file

from recognition.simulator.scene import PRESETS, record
from recognition.simulator.script import read_script
from recognition.simulator.voices import draw_voice
from recognition.training.corpus import Case
from recognition.understanding.design import Audio
from recognition.understanding.excerpts import excerpts
from recognition.understanding.sound import BANDS, spectrogram


def spoken(case: Case, audio: Audio, cache: Path, held_out: bool) -> Case:
    """With `held_out`, in voices that no other case is spoken in."""
    if audio == "none":
        return case
    if not (path := cache / f"{case.name}-{'unseen' if held_out else 'seen'}.safetensors").exists():
        _speak(case, path, held_out)
    with safe_open(path, "pt") as file:
        rows = [replace(row, sound=file.get_tensor(f"{audio}.{index}")) for index, row in enumerate(case.rows)]
    return replace(case, rows=rows)


def _speak(case: Case, path: Path, held_out: bool) -> None:
    assert case.folder
    rows, rng = read_script(case.folder / f"{case.name}.csv"), np.random.default_rng(crc32(case.name.encode()))
    speakers = dict.fromkeys(row["speaker"] for row in rows)
    voices = {speaker: draw_voice("espeak", rng, held_out=held_out) for speaker in speakers}
    # Only the rows are kept, so the pauses need not be recorded. The cases keep their own times.
    recording = record(rows, voices, PRESETS["quiet"], rng, longest_pause=0.2)
    spans = [(float(row["start"]), float(row["end"])) for row in recording.rows]
    clips = list(excerpts([(recording.audio * 32767).astype(np.int16)], spans))
    assert len(clips) == len(case.rows)
    features = {
        f"{audio}.{i}": spectrogram(clip, bands) for audio, bands in BANDS.items() for i, clip in enumerate(clips)
    }
    save_file(features, path)
