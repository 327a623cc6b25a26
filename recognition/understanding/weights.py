"""The weights file: our own layers in half precision, and the encoder as 4-bit differences from its public base."""

from collections.abc import Collection, Mapping

import torch
from torch import Tensor

from recognition import hub
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.network import Network

_GROUP = 32
_LEVELS = 7


def compress(network: Network, exact: Collection[str] = ()) -> dict[str, Tensor]:
    """`exact` names weights whose last changes are too fine for four bits."""
    is_pretrained = network.design.text == "pretrained"
    before = TextEncoder(hub.fetch(network.design.base)).state_dict(prefix="encoder.") if is_pretrained else {}
    stored = {name: statistic.cpu() for name, statistic in network.named_buffers()}
    for name, parameter in network.named_parameters():
        weight = parameter.detach().cpu()
        if not parameter.requires_grad:
            continue
        if name in before and weight.dim() == 2 and name not in exact:
            groups = (weight - before[name]).reshape(-1, _GROUP)
            scales = (groups.abs().amax(1, keepdim=True) / _LEVELS).clamp(min=1e-6).half()
            codes = ((groups / scales).round().clamp(-_LEVELS, _LEVELS) + _LEVELS).to(torch.uint8)
            low, high = codes.chunk(2, 1)
            stored |= {f"{name}.codes": low | high << 4, f"{name}.scales": scales}
        else:
            stored[name] = weight.half()
    return stored


@torch.no_grad()
def restore(network: Network, stored: Mapping[str, Tensor]) -> None:
    """Turns a network that still has its base encoder into the trained one."""
    for name, weight in network.named_parameters():
        if (codes := stored.get(f"{name}.codes")) is not None:
            steps = torch.cat([codes & 15, codes >> 4], 1).float() - _LEVELS
            weight.add_((steps * stored[f"{name}.scales"]).view_as(weight))
        elif weight.requires_grad:
            weight.copy_(stored[name])
    for name, statistic in network.named_buffers():
        statistic.copy_(stored[name])
