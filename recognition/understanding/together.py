"""Encodes the turns that wait, of whichever cases, in one pass. Each comes out exactly as it would alone."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from threading import Lock

from torch import Tensor

from recognition.gpu import Shrinking
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.linear import QuickLinear, replace_linears

MOST_TURNS = 16


class Together:
    """Nothing waits for a batch to fill: a thread whose turn it is to use the encoder takes along all that wait."""

    def __init__(self, encoder: TextEncoder, form: QuickLinear | None) -> None:
        self.encoder, self._in_use, self._fitting = encoder, Lock(), Shrinking()
        self._waiting: deque[tuple[Tensor, Future[Tensor]]] = deque()
        # Plain floats round differently in a batch, and a file and a live case could then disagree at a threshold.
        self._most = MOST_TURNS if form else 1
        if form:
            replace_linears(encoder, form)

    def read(self, embedded: Sequence[Tensor]) -> list[Tensor]:
        futures = [Future[Tensor]() for _ in embedded]
        self._waiting += list(zip(embedded, futures, strict=True))
        for future in futures:
            while not future.done():
                with self._in_use:
                    if not future.done():
                        self._read_oldest()
        return [future.result() for future in futures]

    def _read_oldest(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), self._most))]
        try:
            texts = self._fitting.run(self.encoder.read_apart, [turn for turn, _ in taken])
        except BaseException as error:  # It is raised again in each caller.
            for _, future in taken:
                future.set_exception(error)
        else:
            for text, (_, future) in zip(texts, taken, strict=True):
                future.set_result(text)
