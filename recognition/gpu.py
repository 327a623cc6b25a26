"""What to do when the GPU runs out of memory. It imports no model library, and never touches the GPU itself."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from sys import maxsize
from typing import TypeVar

from recognition.errors import GpuMemoryError

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

# CTranslate2 raises a plain RuntimeError with CUDA's or cuBLAS's words. So does torch, outside its own allocator.
_SIGNS = ("out of memory", "_STATUS_ALLOC_FAILED", "cudaErrorMemoryAllocation")


@contextmanager
def gpu_memory() -> Iterator[None]:
    """Turns either library's lack of GPU memory into GpuMemoryError, whose message is for the user."""
    try:
        yield
    except RuntimeError as error:
        if not any(sign in str(error) for sign in _SIGNS):
            raise
        raise GpuMemoryError(
            "the GPU ran out of memory. Stop other programs that use it, or choose a smaller model"
        ) from error


class Shrinking:
    """Runs work on as many items at once as the GPU has room for, and remembers how many that is."""

    def __init__(self) -> None:
        self.size = maxsize

    def run(self, work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item]) -> list[Result]:
        """`work` gives a result for each item. Raises GpuMemoryError if even one item is too much."""
        results: list[Result] = []
        while batch := items[len(results) :][: self.size]:
            try:
                with gpu_memory():
                    results += work(batch)
            except GpuMemoryError:
                if len(batch) == 1:
                    raise
                self.size = min(self.size, len(batch) // 2)
                logger.warning("The GPU ran out of memory, so batches now hold at most %d", self.size)
        return results
