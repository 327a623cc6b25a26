"""The optimisation loop that every network here is trained by."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from tqdm import trange

from recognition.training.checkpoint import Checkpoint
from recognition.training.recipe import UntrainableError

# Told the steps done, and of how many. Whatever it raises stops the run.
OnProgress = Callable[[int, int], object]


def optimise(
    network: nn.Module,
    loss: Callable[[int], Tensor],
    steps: int,
    rate: float,
    *,
    groups: Sequence[dict[str, Any]] | None = None,
    decay: float = 0.02,
    checkpoint: Path | None = None,
    on_progress: OnProgress | None = None,
) -> None:
    """Lowers `loss(step)`. If the step's number alone decides its batch, a resumed run ends as an unbroken one does."""
    trained = [parameter for parameter in network.train().parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(groups or trained, rate, (0.9, 0.98), weight_decay=decay, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    # The running average of the weights is what is kept: it is steadier than the last step.
    learnt: list[Tensor] = [*trained, *(statistic for statistic in network.buffers() if statistic.is_floating_point())]
    average = [tensor.detach().clone() for tensor in learnt]
    update_average = get_ema_multi_avg_fn(max(0.0, 1 - 8 / steps))  # type: ignore[no-untyped-call]
    saved = Checkpoint(checkpoint, [*trained, *network.buffers(), *average], optimiser)
    first = saved.restore()
    for step in trange(first, steps, initial=first, total=steps, unit="step", disable=True if on_progress else None):
        for group, full in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = full * _rate_share(step / steps)
        torch.autograd.backward(loss(step))
        if not nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
            raise UntrainableError(f"training broke down at step {step + 1}, where a gradient was not a number")
        optimiser.step()
        optimiser.zero_grad()
        update_average(average, learnt, 0)
        saved.save_if_due(step + 1)
        if on_progress:
            on_progress(step + 1, steps)
    for tensor, mean in zip(learnt, average, strict=True):
        tensor.data.copy_(mean)
    network.eval()


def _rate_share(progress: float) -> float:
    return min(0.02 + progress / 0.06, 1.05 - progress)
