"""A frame as the models take it: small, and in colour even if it measures depth."""

import zlib
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 160, 128
# Of 255. No part of a picture with the lens covered or the lights out is brighter.
DARK = 24
# A sensor's noise changes every frame, so one that stays exactly the same for this long is stuck.
FROZEN_AFTER_S = 10


class Picture(NamedTuple):
    pixels: NDArray[np.uint8]
    is_depth: bool

    @property
    def is_dark(self) -> bool:
        return bool(self.pixels.max() <= DARK)

    @property
    def digest(self) -> int:
        return zlib.crc32(self.pixels.tobytes())


def picture_of(frame: av.VideoFrame) -> Picture:
    """Grey of more than eight bits is depth."""
    if frame.format.name.startswith("gray") and frame.format.components[0].bits > 8:
        # Averaging would blend the holes, which have no depth, into what lies beside them.
        return Picture(_coloured(_upright(frame, "gray16le", "POINT").astype(np.float32)), True)
    return Picture(_upright(frame, "rgb24", "AREA").astype(np.uint8, order="C"), False)


def _upright(frame: av.VideoFrame, layout: str, interpolation: str) -> NDArray[np.generic]:
    """A phone stores its picture as the sensor lay, with a note of how to turn it."""
    turns = round(frame.rotation / 90)
    width, height = (HEIGHT, WIDTH) if turns % 2 else (WIDTH, HEIGHT)
    return np.rot90(frame.reformat(width, height, layout, interpolation=interpolation, threads=1).to_ndarray(), turns)


def _coloured(depth: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Eight bits of grey would flatten a room. By the logarithm, a tenth more depth shows alike in any unit."""
    log = np.log1p(depth)
    channels = np.stack([log / np.log(2**16), (1 + np.sin(4 * log)) / 2, (1 + np.cos(4 * log)) / 2], -1)
    return np.asarray(255 * channels * (depth > 0)[..., None], np.uint8)
