"""A trained model with all that it needs, and its file."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from recognition import hub
from recognition.errors import ModelUnavailableError
from recognition.understanding.claims import Thresholds
from recognition.understanding.design import Design
from recognition.understanding.heads import Heads
from recognition.understanding.lexicon import Lexicon
from recognition.understanding.network import Network
from recognition.understanding.text import Vocabulary
from recognition.understanding.weights import restore

SHIPPED = Path(__file__).parents[1] / "weights" / "understanding.safetensors"

Tokeniser = Vocabulary | Lexicon


class Card(BaseModel, frozen=True):
    """What a weights file says of itself."""

    recipe: Design
    labels: dict[str, list[str]]
    thresholds: Thresholds
    # The lexicon, unless the text encoder is pretrained.
    words: list[str] = []
    # Items taught by too few cases to be trusted with a tick.
    offered_only: list[str] = []


@dataclass(frozen=True)
class Model:
    path: Path
    version: str
    card: Card
    tokeniser: Tokeniser
    heads: Heads
    network: Network
    # A scale and a shift for each logit, which make the chances come true as often as they say.
    calibration: Tensor

    @property
    def thresholds(self) -> Thresholds:
        return self.card.thresholds

    def chances(self, logits: Tensor) -> Tensor:
        chances = self.heads.chances(logits, self.calibration)
        untrusted = [self.heads.column["done", item] for item in self.card.offered_only]
        chances[..., untrusted] = chances[..., untrusted].clamp(max=self.thresholds.tick - 0.01)
        return chances


def assemble(design: Design, heads: Heads, words: Collection[str]) -> tuple[Tokeniser, Network]:
    """An untrained network, and what turns text into its tokens."""
    lexicon = Lexicon(list(words), design.spotting)
    tokeniser = Vocabulary(hub.fetch(design.base)) if design.text == "pretrained" else lexicon
    return tokeniser, Network(design, heads, len(lexicon))


def save_model(path: Path, card: Card, compressed_network: dict[str, Tensor], calibration: Tensor) -> None:
    tensors = {
        name: tensor.contiguous() for name, tensor in (compressed_network | {"calibration": calibration}).items()
    }
    # The recipe is written whole, with its seed and training settings, though only its design is read back.
    save_file(tensors, path, {"card": card.model_dump_json(serialize_as_any=True)})


def load_model(path: Path) -> Model:
    try:
        with safe_open(path, "pt") as file:
            card = Card.model_validate_json((file.metadata() or {})["card"])
    except (OSError, SafetensorError, KeyError, ValidationError) as error:
        raise ModelUnavailableError(
            f"{path} is not a trained model ({error!r}). Reinstall, or make one with `cdss train`."
        ) from error
    tensors, heads = load_file(path), Heads(card.labels)
    tokeniser, network = assemble(card.recipe, heads, card.words)
    restore(network, tensors)
    version = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    return Model(path, version, card, tokeniser, heads, network.eval(), tensors["calibration"])
