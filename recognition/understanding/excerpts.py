"""Cuts each utterance's sound out of a recording as it is decoded, so that hours are never held at once."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from recognition.audio.decode import SAMPLE_RATE

Samples = NDArray[np.int16]

# Of a longer span only the end is kept. No recogniser's utterance is so long.
LONGEST_S = 30


def excerpts(blocks: Iterable[Samples], spans: Iterable[tuple[float, float]]) -> Iterator[Samples]:
    """The spans are seconds, in the order of their starts. One past the recording's end is empty."""
    source, held, held_from = iter(blocks), np.zeros(0, np.int16), 0
    for start, end in spans:
        first, last = (max(round(time * SAMPLE_RATE), 0) for time in (start, end))
        pieces, reached = [held], held_from + len(held)
        while reached < last and (block := next(source, None)) is not None:
            if reached <= first:
                pieces, held_from = [], reached
            pieces.append(block)
            reached += len(block)
        passed = max(first - held_from, 0)
        held = (np.concatenate(pieces) if len(pieces) > 1 else pieces[0])[passed:]
        held_from = reached - len(held)
        yield held[: max(last - held_from, 0)][-LONGEST_S * SAMPLE_RATE :]
