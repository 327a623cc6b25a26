"""Keeps a network that is half trained, so that a stopped run goes on where it was and ends with the same weights."""

import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

EVERY_S = 120


class Checkpoint:
    """With no path, nothing is kept. safetensors replaces a file in one step, so a stop never leaves half of one."""

    def __init__(self, path: Path | None, weights: Sequence[Tensor], optimiser: torch.optim.Optimizer) -> None:
        self._path, self._weights, self._optimiser = path, weights, optimiser
        self._device = weights[0].device
        self._saved_at = time.monotonic()

    def restore(self) -> int:
        """Returns the number of steps that are done."""
        if not (self._path and self._path.exists()):
            return 0
        saved = load_file(self._path)
        for index, weight in enumerate(self._weights):
            weight.data.copy_(saved[f"weight.{index}"])
        state = self._optimiser.state_dict()
        for kind, *key in (name.split(".") for name in saved):
            if kind == "optimiser":
                state["state"].setdefault(int(key[0]), {})[key[1]] = saved[".".join([kind, *key])]
        self._optimiser.load_state_dict(state)
        if (random := saved.get(f"random.{self._device.type}")) is not None:
            (torch.cuda if self._device.type == "cuda" else torch).set_rng_state(random)
        return int(saved["steps"])

    def save_if_due(self, steps_done: int) -> None:
        if not self._path or time.monotonic() - self._saved_at < EVERY_S:
            return
        tensors = {f"weight.{index}": weight.detach() for index, weight in enumerate(self._weights)}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser.{index}.{name}": moment for name, moment in moments.items()}
        tensors[f"random.{self._device.type}"] = (torch.cuda if self._device.type == "cuda" else torch).get_rng_state()
        # Copies, because a recurrent layer's weights share their memory on a GPU.
        copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
        save_file(copies | {"steps": torch.tensor(steps_done)}, self._path)
        self._saved_at = time.monotonic()
