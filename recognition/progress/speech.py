"""Follows a case by what the text model makes of each utterance."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from cdss.protocol.facts import PHASES, Outlook
from recognition.progress import store
from recognition.progress.estimator import Estimator, Steady, outlook_of
from recognition.progress.speech_memory import FEATURES, NOTHING, READ, Memory
from recognition.understanding.heads import Chances

SHIPPED = Path(__file__).parents[1] / "weights" / "progress.safetensors"


@dataclass(frozen=True)
class Track:
    """Its size is fixed, and it is never changed in place."""

    memory: Memory = field(default_factory=Memory)
    steady: Steady = field(default_factory=Steady)
    known_at: float | None = None
    # The chances that were read from the last utterance.
    heard: Tensor = NOTHING
    outlook: Outlook = field(default_factory=lambda: Outlook(phase="pre_arrival", remaining_s=0))


@dataclass(frozen=True)
class SpeechTracker:
    estimator: Estimator
    version: str

    @classmethod
    def beside(cls, text_weights: Path) -> Self:
        """The tracker that was trained with this text model, or else the shipped one."""
        own = text_weights.with_name(SHIPPED.name)
        return cls(*store.load(own if own.exists() else SHIPPED, lambda _: Estimator(FEATURES, len(PHASES))))

    @torch.inference_mode()
    def step(self, track: Track, chances: Chances, start: float, end: float) -> Track:
        heard = torch.tensor([chances.get(head, {}).get(label, 0.0) for head, label in READ])
        before = start if track.known_at is None else track.known_at
        pause_s, passed_s = torch.tensor([[start - before], [end - before]]).float().clamp(min=0)
        memory, features = track.memory.after(heard, pause_s, passed_s)
        phases, seconds = self.estimator.forward(features[None])
        known_at = max(before, end)
        steady = track.steady.after(phases[0].tolist(), known_at)
        return Track(memory, steady, known_at, heard, outlook_of(steady.phase, seconds[0].tolist()))
