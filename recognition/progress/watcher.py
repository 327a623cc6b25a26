"""A site's own model, which follows a case second by second from its picture, sound and speech."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from cdss.protocol.facts import Outlook
from cdss.protocol.progress import ESTIMATE_EVERY_S
from recognition.progress import store
from recognition.progress.estimator import outlook_of
from recognition.progress.fusion import Fusion
from recognition.progress.paper import PaperNetwork
from recognition.progress.senses import Card, Moment, State, image_encoder, perceive, stacked


@dataclass(frozen=True)
class Watcher:
    """Holds no state of a case, so that threads can share one."""

    network: Fusion | PaperNetwork
    version: str

    @property
    def card(self) -> Card:
        return self.network.card

    def step(self, state: State, moment: Moment) -> tuple[State, Outlook | None]:
        """Takes each second in turn, from an empty state. An outlook comes with each new phase, and every 5 s."""
        state, sensed = perceive(self.card, state, moment, list(self.card.shapes))
        phases, remaining_s, memory = self.network.follow(stacked([sensed], self.card.shapes), state)
        phase, (told, since_s) = int(phases[0]), state.get("told", torch.tensor([-1, 0])).tolist()
        if sensed.keys().isdisjoint(self.card.leads) or (phase == told and since_s < ESTIMATE_EVERY_S):
            return state | memory | {"told": torch.tensor([told, since_s + 1])}, None
        return state | memory | {"told": torch.tensor([phase, 1])}, outlook_of(phase, remaining_s[0].tolist())


def load_watcher(path: Path) -> Watcher:
    return _loaded(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(2)
def _loaded(path: Path, changed_at: int) -> Watcher:
    # One picture is too little work to share: more threads only spin, on cores that the recogniser needs.
    torch.set_num_threads(1)
    network, version = store.load(path, _network)
    if "picture" in network.card.shapes and not network.card.is_papers:
        image_encoder()
    return Watcher(network, f"watcher-{version}")


def _network(fields: dict[str, Any]) -> Fusion | PaperNetwork:
    card = Card.model_validate(fields)
    return PaperNetwork(card) if card.is_papers else Fusion(card)
