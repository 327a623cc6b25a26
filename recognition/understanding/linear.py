"""Quick forms of the encoder's linear layers, in which a token's result does not depend on the others in its batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_LARGEST = 127
_ROWS = 128


class IntegerLinear(nn.Module):
    """For a processor. Each token is scaled by itself, and sums of 8-bit products are exact."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        codes, scales = _rounded(linear.weight.detach())
        self._codes, self._scales, self._bias = codes.T, scales.T, linear.bias.detach()

    def forward(self, values: Tensor) -> Tensor:
        codes, scales = _rounded(values.flatten(0, -2))
        products = torch._int_mm(codes, self._codes).float().mul_(scales)
        return torch.addcmul(self._bias, products, self._scales).view(*values.shape[:-1], -1)


class HalfLinear(nn.Module):
    """For a GPU. It always multiplies equally many rows, since the shape chooses the kernel, and so the rounding."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight, self._bias = linear.weight.detach().half(), linear.bias.detach().half()

    def forward(self, values: Tensor) -> Tensor:
        rows = values.flatten(0, -2).half()
        blocks = functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS)).view(-1, _ROWS, rows.shape[1])
        products = torch.cat([functional.linear(block, self._weight, self._bias) for block in blocks])
        return products[: len(rows)].float().view(*values.shape[:-1], -1)


QuickLinear = type[IntegerLinear | HalfLinear]


def quick_linear(device: torch.device) -> QuickLinear | None:
    if device.type == "cuda":
        return HalfLinear
    # Without these instructions, torch multiplies integers more slowly than floats.
    return IntegerLinear if torch.cpu.get_capabilities().get("avx512_vnni") else None


def replace_linears(encoder: nn.Module, form: QuickLinear) -> None:
    for parent in list(encoder.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, form(child))


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(_LARGEST)
    return (rows / scales).round_().to(torch.int8), scales
