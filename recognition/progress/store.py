"""The weights files of progress models."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from recognition.errors import ModelUnavailableError

Network = TypeVar("Network", bound=nn.Module)


def save(network: nn.Module, card: dict[str, Any], path: Path) -> None:
    """The card says how to build the network, and what made it."""
    tensors = {name: tensor.contiguous() for name, tensor in network.state_dict().items()}
    save_file(tensors, path, {"card": json.dumps(card)})


def load(path: Path, build: Callable[[dict[str, Any]], Network]) -> tuple[Network, str]:
    """The network and its version."""
    try:
        with safe_open(path, "pt") as file:
            network = build(json.loads((file.metadata() or {})["card"]))
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError, KeyError, RuntimeError, ValueError) as error:
        raise ModelUnavailableError(
            f"{path} is missing, or is not this kind of progress model. Name the file that `cdss train` wrote."
        ) from error
    return network.eval(), hashlib.sha256(path.read_bytes()).hexdigest()[:12]
