"""Frames of any format become seconds of sound at one rate, true to their timestamps."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

import av
import numpy as np
from numpy.typing import NDArray

from recognition.audio import limits

SAMPLE_RATE = 16000

_GAP_S = 0.1  # Timestamps jitter by less than this.
# Timestamps that go back by more than this belong to a second recording that was joined on.
RESTART_S = 2

# One row a sample and one column a channel.
Block = NDArray[np.float32]


def resampled(frames: Iterable[av.AudioFrame], origin_s: float) -> Iterator[Block]:
    """Blocks of up to a second."""
    filled = 0
    # A resampler serves one unbroken run of one format.
    for (gaps_s, *_), run in groupby(_placed(frames, origin_s), lambda placed: (placed[0], *_format(placed[1]))):
        while (missing := min(round(gaps_s * SAMPLE_RATE) - filled, SAMPLE_RATE)) > 0:
            filled += missing
            yield np.zeros((missing, 1), np.float32)
        # Or each would start idle threads, which last until garbage is next collected.
        resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE, threads=1)
        for _, frame in run:
            frame.pts = None
            yield from map(_to_array, resampler.resample(frame))
        yield from map(_to_array, resampler.resample(None))


def side_by_side(tracks: Sequence[Iterator[Block]]) -> Iterator[Block]:
    """Several tracks as the channels of one."""
    if len(tracks) == 1:
        yield from tracks[0]
        return
    for seconds in zip_longest(*map(_whole_seconds, tracks), fillvalue=np.zeros((0, 1), np.float32)):
        longest = max(map(len, seconds))
        yield np.hstack([np.pad(second, ((0, longest - len(second)), (0, 0))) for second in seconds])


def _whole_seconds(blocks: Iterator[Block]) -> Iterator[Block]:
    held = np.zeros((0, 1), np.float32)
    for block in blocks:
        width = max(held.shape[1], block.shape[1])
        held = np.vstack([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in (held, block)])
        if len(held) >= SAMPLE_RATE:
            yield held[:SAMPLE_RATE]
            held = held[SAMPLE_RATE:]
    if len(held):
        yield held


def _placed(frames: Iterable[av.AudioFrame], expected_s: float) -> Iterator[tuple[float, av.AudioFrame]]:
    """Each frame, with the total length of the gaps before it."""
    gaps_s = sound_s = 0.0
    for frame in frames:
        # Sound that was stamped on arrival comes in bursts. It stays ahead of its clock, or each stall would add a gap.
        if frame.time is not None and not -RESTART_S <= frame.time - expected_s <= _GAP_S:
            gaps_s += max(frame.time - expected_s, 0)
            expected_s = frame.time
        # A header can lie, and a stream can change its format.
        limits.check_sound(frame.layout.nb_channels, frame.sample_rate, sound_s + gaps_s)
        length_s = frame.samples / frame.sample_rate
        expected_s, sound_s = expected_s + length_s, sound_s + length_s
        yield gaps_s, frame


def _format(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _to_array(frame: av.AudioFrame) -> Block:
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
