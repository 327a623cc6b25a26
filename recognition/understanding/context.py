"""What the turns before say about this one. A context never looks ahead, and its memory has a fixed size."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.understanding.design import Context

HISTORY = 256
# How fast each head's interest in a turn fades, for each turn since. Fixed, so that it holds beyond a training run.
FADING = (0.5, 0.03)

Memory = Tensor | tuple["Memory", "Memory"] | None


class NoContext(nn.Module):
    def forward(self, turns: Tensor, memory: None) -> tuple[Tensor, None]:
        return turns, memory


class History(nn.Module):
    """A turn is the query, and the turns before it are the keys and values."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))

    def forward(self, turns: Tensor, memory: Tensor | None) -> tuple[Tensor, Tensor]:
        # A blank comes before the first turn, which would otherwise have nothing to attend to.
        past = torch.cat([torch.zeros_like(turns[:, :1]) if memory is None else memory, turns], 1)
        places = torch.arange(past.shape[1], device=turns.device)
        age = places[-turns.shape[1] :, None] - places
        bias = (-turns.new_tensor(FADING)[:, None, None] * age).masked_fill((age < 1) | (age > HISTORY), -torch.inf)
        query, key, value = (
            each.unflatten(-1, (len(FADING), -1)).transpose(1, 2)
            for each in (self.query(turns), self.key(past), self.value(past))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        return self.mix(attended.transpose(1, 2).flatten(2)), past[:, -HISTORY:]


class Both(nn.Module):
    """The recurrence follows a running exchange, and the attention takes up one that was interrupted."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.recurrent, self.history = CONTEXTS["recurrent"](width), History(width)

    def forward(self, turns: Tensor, memory: tuple[Memory, Memory] | None) -> tuple[Tensor, Memory]:
        state, past = memory or (None, None)
        (running, state), (recalled, past) = self.recurrent(turns, state), self.history(turns, past)
        return torch.cat([running, recalled], -1), (state, past)


# Each maps (runs, turns, width) and its memory to the same. `Both` gives twice the width.
CONTEXTS: dict[Context, Callable[[int], nn.Module]] = {
    "recurrent": lambda width: nn.GRU(width, width, batch_first=True),
    "attention": History,
    "both": Both,
    "none": lambda _: NoContext(),
}
