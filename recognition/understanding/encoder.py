"""A BERT text encoder that loads public checkpoints. Importing transformers for this would cost seconds at start-up."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from recognition.understanding.batch import Batch
from recognition.understanding.ragged import Ragged

DROPOUT = 0.1
_EMBEDDING_NAMES = {"words": "word_embeddings", "positions": "position_embeddings", "norm": "LayerNorm"}
_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width, epsilon)
        self.widen = nn.Linear(width, inner)
        self.narrow = nn.Linear(inner, width)
        self.narrow_norm = nn.LayerNorm(width, epsilon)

    def forward(self, states: Tensor, attend: Callable[[Tensor, Tensor, Tensor], Tensor]) -> Tensor:
        dropout = DROPOUT if self.training else 0.0
        query, key, value = self.project(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = attend(query, key, value)
        states = self.mix_norm(states + functional.dropout(self.mix(attended.transpose(1, 2).flatten(2)), dropout))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.narrow_norm.forward(states + functional.dropout(change, dropout))


class TextEncoder(nn.Module):
    """Gives each token a vector. A row of tokens may hold several turns, and each turn sees only itself."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.width: int = config["hidden_size"]
        shape = self.width, config["intermediate_size"], config["num_attention_heads"], config["layer_norm_eps"]
        weights = _renamed(load_file(folder / "model.safetensors"), config["num_hidden_layers"])
        # Word vectors stay as they were pretrained, so that words that the corpus lacks keep their neighbours.
        self.words: nn.Embedding = nn.Embedding.from_pretrained(weights["words.weight"])  # type: ignore[no-untyped-call]
        self.positions = nn.Embedding.from_pretrained(weights["positions.weight"])  # type: ignore[no-untyped-call]
        self.norm = nn.LayerNorm(self.width, config["layer_norm_eps"])
        self.layers = nn.ModuleList(Layer(*shape) for _ in range(config["num_hidden_layers"]))
        self.load_state_dict(weights, assign=True)

    def forward(self, batch: Batch, marks: Tensor | float) -> Ragged:
        states = functional.dropout(self.embedded(batch, marks), DROPOUT, self.training)
        visible = batch.turns[:, None, :, None] == batch.turns[:, None, None, :]
        attend = partial(functional.scaled_dot_product_attention, attn_mask=visible, dropout_p=DROPOUT * self.training)
        for layer in self.layers:
            states = layer(states, attend)
        return batch.by_turn(states)

    def embedded(self, batch: Batch, marks: Tensor | float) -> Tensor:
        return self.norm.forward(self.words(batch.tokens) + self.positions(batch.positions) + marks)

    def read_apart(self, turns: Sequence[Tensor]) -> Sequence[Tensor]:
        """For embedded turns. Each attends by itself, since even a masked neighbour would change the rounding."""
        lengths = [turn.shape[1] for turn in turns]

        def attend(*parts: Tensor) -> Tensor:
            by_turn = zip(*(part.split_with_sizes(lengths, 2) for part in parts), strict=True)
            return torch.cat([functional.scaled_dot_product_attention(*each) for each in by_turn], 2)

        states = torch.cat(list(turns), 1)
        for layer in self.layers:
            states = layer(states, attend)
        return states[0].split_with_sizes(lengths)


def _renamed(public: dict[str, Tensor], layers: int) -> dict[str, Tensor]:
    ours = {f"{name}.weight": public[f"embeddings.{theirs}.weight"] for name, theirs in _EMBEDDING_NAMES.items()}
    ours["norm.bias"] = public["embeddings.LayerNorm.bias"]
    ours["positions.weight"] = ours["positions.weight"] + public["embeddings.token_type_embeddings.weight"][0]
    for index in range(layers):
        layer = f"encoder.layer.{index}"
        for kind in ("weight", "bias"):
            parts = [public[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            ours[f"layers.{index}.project.{kind}"] = torch.cat(parts)
            for name, theirs in _LAYER_NAMES.items():
                ours[f"layers.{index}.{name}.{kind}"] = public[f"{layer}.{theirs}.{kind}"]
    return {name: weight.float() for name, weight in ours.items()}
