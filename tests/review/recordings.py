"""Small recordings: a steady tone, and a white picture."""

import io
from fractions import Fraction

import av
import numpy as np

RATE, FRAMES_A_SECOND = 16000, 5


def tone(seconds):
    return (8000 * np.sin(np.arange(round(seconds * RATE)) / 5)).astype(np.int16)


def recording(container, sound, picture=None, seconds=6, samples=None, starts_s=0, rotation=0):
    content = io.BytesIO()
    with av.open(content, "w", format=container) as file:
        file.metadata["title"] = "a private title"
        audio = file.add_stream(sound, RATE, layout="mono")
        if picture:
            video = file.add_stream(picture, FRAMES_A_SECOND, width=64, height=48, pix_fmt="yuv420p")
            video.set_display_rotation(rotation)
            for number in range(seconds * FRAMES_A_SECOND):
                frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 255, np.uint8))
                frame.pts, frame.time_base = number + starts_s * FRAMES_A_SECOND, Fraction(1, FRAMES_A_SECOND)
                file.mux(video.encode(frame))
            file.mux(video.encode(None))
        frame = av.AudioFrame.from_ndarray((tone(seconds) if samples is None else samples)[None], "s16", "mono")
        frame.sample_rate, frame.pts = RATE, starts_s * RATE
        file.mux([*audio.encode(frame), *audio.encode(None)])
    return content.getvalue()


def loud_seconds(content):
    """For each whole second, whether its middle has any sound."""
    with av.open(io.BytesIO(content)) as file:
        resampler = av.AudioResampler("s16", "mono", RATE)
        parts = [part.to_ndarray()[0] for frame in file.decode(audio=0) for part in resampler.resample(frame)]
    samples = np.concatenate(parts)
    seconds = samples[: len(samples) // RATE * RATE].reshape(-1, RATE)
    return [int(np.abs(second[RATE // 8 : -RATE // 8]).max() > 50) for second in seconds]


def dark_times(content):
    with av.open(io.BytesIO(content)) as file:
        return [round(each.time, 1) for each in file.decode(video=0) if each.to_ndarray(format="gray").max() < 30]
