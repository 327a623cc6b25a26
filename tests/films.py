"""Rendered cases in which only the picture tells the phase: figures stand at a place of their own for each."""

from fractions import Fraction
from random import Random

import av
import numpy as np

from cdss.protocol.facts import PHASES

WIDTH, HEIGHT = 160, 120


def script(seed, shortest=5, longest=14):
    """The phase of each second."""
    random = Random(seed)
    return [phase for phase in PHASES for _ in range(random.randint(shortest, longest))]


def scene(phase, random, depth=False):
    """Light, sizes and a passer-by vary, and say nothing."""
    room = np.full((HEIGHT, WIDTH, 3), random.uniform(90, 130))
    row, column = divmod(PHASES.index(phase), 3)
    top, left = 10 + 55 * row + random.integers(-5, 6), 10 + 50 * column + random.integers(-5, 6)
    room[top : top + random.integers(35, 45), left : left + 35] = (30, 80, 200)
    passer = random.integers(0, WIDTH - 8)
    room[50:75, passer : passer + 8] = 200
    room += random.normal(0, 2, room.shape)
    if depth:
        return av.VideoFrame.from_ndarray((1000 + 20 * room[..., 0]).astype(np.uint16), "gray16le")
    return av.VideoFrame.from_ndarray(room.clip(0, 255).astype(np.uint8), "rgb24")


def film(path, seconds, *, depth=False, blank=False, sound=None, rate=2):
    """`sound` gives a second's 16,000 samples from its phase."""
    random = np.random.default_rng(len(seconds))
    with av.open(path, "w") as file:
        codec = "ffv1" if depth else "wrapped_avframe" if path.suffix == ".y4m" else "libx264"
        track = file.add_stream(codec, rate, {"preset": "ultrafast"} if codec == "libx264" else {})
        track.width, track.height, track.pix_fmt = WIDTH, HEIGHT, "gray16le" if depth else "yuv420p"
        voice = sound and file.add_stream("pcm_s16le", 16000, layout="mono")
        for second, phase in enumerate(seconds):
            for _ in range(rate):
                black = av.VideoFrame.from_ndarray(np.zeros((HEIGHT, WIDTH, 3), np.uint8), "rgb24")
                file.mux(track.encode(black if blank else scene(phase, random, depth)))
            if voice:
                samples = av.AudioFrame.from_ndarray(sound(phase)[None], "s16", "mono")
                samples.sample_rate, samples.time_base, samples.pts = 16000, Fraction(1, 16000), second * 16000
                file.mux(voice.encode(samples))
        file.mux(track.encode())
    return path


def labelled_films(folder, count, **options):
    folder.mkdir(exist_ok=True)
    for seed in range(count):
        seconds = script(seed)
        film(folder / f"case{seed}.mkv", seconds, **options)
        (folder / f"case{seed}.csv").write_text("start,phase\n" + "".join(f"{seconds.index(p)},{p}\n" for p in PHASES))
    return folder


def jpeg(phase, seed=0, dark=False):
    frame = scene(phase, np.random.default_rng(seed))
    frame = av.VideoFrame.from_ndarray(frame.to_ndarray() // (16 if dark else 1), "rgb24")
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = WIDTH, HEIGHT, "yuvj420p", Fraction(1)
    return b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode()]))


def accuracy(progress, seconds):
    """Each second is judged by the latest estimate."""
    shown = ([None, *(each["phase"] for each in progress if each["time"] <= time)][-1] for time in range(len(seconds)))
    return np.mean([given == phase for given, phase in zip(shown, seconds, strict=True)])
