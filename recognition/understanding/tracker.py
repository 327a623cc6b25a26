"""The shipped progress network, which reads any text model's chances by name."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import torch
from safetensors import safe_open
from torch import Tensor

from cdss.protocol.facts import Outlook
from recognition.understanding.heads import Chances, Heads
from recognition.understanding.model import SHIPPED, Card
from recognition.understanding.progress import ProgressNetwork, Tally, advance


@dataclass(frozen=True)
class Track:
    last_end: float | None = None
    tally: Tally = field(default_factory=Tally)
    memory: Tensor | None = None
    outlook: Outlook = field(default_factory=lambda: Outlook(phase="pre_arrival", remaining_s=0))


class SpeechTracker:
    def __init__(self) -> None:
        with safe_open(SHIPPED, "pt") as file:
            self._heads = Heads(Card.model_validate_json(file.metadata()["card"]).labels)
            self._network = ProgressNetwork(self._heads).eval()
            self._network.load_state_dict({n: file.get_tensor(f"progress.{n}") for n in self._network.state_dict()})

    @classmethod
    def beside(cls, weights: Path) -> Self:
        return cls()

    def step(self, track: Track, chances: Chances, start: float, end: float) -> Track:
        vector = torch.tensor([chances[head].get(name, 0.0) for head, name in self._heads.column])
        pause = 0.0 if track.last_end is None else start - track.last_end
        tally, inputs = track.tally.after(self._heads, vector, pause, end - start)
        begun, remaining, memory = self._network(inputs[None, None], track.memory)
        phase = advance(track.outlook.phase, begun[0, 0].tolist())
        outlook = Outlook(phase=phase, remaining_s=0 if phase == "departure" else 5 * round(float(remaining) / 5))
        return Track(end, tally, memory, outlook)
