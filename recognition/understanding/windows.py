"""Five-second sliding windows, which need no one to say where an utterance ends."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

WINDOW_S, HOP_S = 5.0, 2.5


class Speech(NamedTuple):
    start: float
    end: float
    spoken: str
    # Its spectrogram, for a network that hears.
    sound: Tensor | None = None


def window(said: Sequence[Speech], end: float) -> Speech:
    """The words and the sound of the five seconds up to `end`. Words are taken to be evenly paced."""
    start, words, sounds = end - WINDOW_S, [], []
    for speech in said:
        words += (its := speech.spoken.split())[_within(speech, len(its), start, end)]
        if speech.sound is not None and len(heard := speech.sound[_within(speech, len(speech.sound), start, end)]):
            sounds.append(heard)
    return Speech(start, end, " ".join(words), torch.cat(sounds) if sounds else None)


def windows_over(latest: Speech, earlier: Sequence[Speech]) -> list[Speech]:
    """The windows that slide over new speech. The last ends with it, so that nothing waits for a window to fill."""
    # However long a transcript says that a row took, it needs no more windows than it has words.
    count = max(1, min(math.ceil((latest.end - latest.start) / HOP_S), len(latest.spoken.split())))
    said = [*earlier, latest._replace(start=max(latest.start, latest.end - count * HOP_S))]
    return [window(said, latest.end - HOP_S * back) for back in reversed(range(count))]


def _within(speech: Speech, count: int, start: float, end: float) -> slice:
    """Of `count` things spread over the speech, those whose middle lies between two times."""
    length = speech.end - speech.start
    if not length:
        return slice(count if start < speech.end <= end else 0)
    first, last = (round(count * min(max((time - speech.start) / length, 0), 1)) for time in (start, end))
    return slice(first, last)
