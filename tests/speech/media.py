"""Makes small recordings, and reads them back."""

from fractions import Fraction

import av
import numpy as np

from recognition.audio.decode import SAMPLE_RATE, Sound

FORMATS = {
    "wav": "pcm_s16le", "aiff": "pcm_s16be", "flac": "flac", "mp3": "libmp3lame", "ogg": "libopus",
    "webm": "libopus", "m4a": "aac", "mkv": "aac", "aac": "aac", "avi": "pcm_s16le", "ts": "mp2",
}  # fmt: skip


def bursts(seconds=6, rate=SAMPLE_RATE):
    """A tone that rises and falls as syllables do."""
    time = np.arange(seconds * rate) / rate
    return 0.5 * np.sin(2 * np.pi * 440 * time) * np.sin(2 * np.pi * 1.5 * time).clip(0) ** 2


class Pipe:
    """A file that its writer cannot go back into, as when a browser records."""

    def __init__(self, path):
        self.name, self.path = path.name, path

    def write(self, data):
        with self.path.open("ab") as file:
            return file.write(data)


def write(path, sound, rate=SAMPLE_RATE, codec=None, *, options=None, piped=False, gap_s=0, video_s=0, vbr=False):
    sound = np.asarray(sound, np.float32).reshape(len(sound), -1)
    layout = {1: "mono", 2: "stereo"}.get(sound.shape[1], f"{sound.shape[1]} channels")
    with av.open(Pipe(path) if piped else str(path), "w", options=options or {}) as container:
        picture = container.add_stream("mpeg4", rate=5, width=16, height=16) if video_s else None
        if len(sound) > 1:
            quality = {"flags": "+qscale", "global_quality": "236"} if vbr else {}
            stream = container.add_stream(codec or FORMATS[path.suffix[1:]], rate=rate, layout=layout, options=quality)
            frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), format="flt", layout=layout)
            frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
            pieces = av.AudioResampler("flt", frame_size=1024)
            frames = pieces.resample(frame) + pieces.resample(None)
            packets = [packet for piece in [*frames, None] for packet in stream.encode(piece)]
            for packet in packets[len(packets) // 2 :]:
                packet.pts = packet.dts = packet.pts + int(gap_s / packet.time_base)
            container.mux(packets)
        if picture:
            for _ in range(video_s * 5):
                container.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
            container.mux(picture.encode())
    return path


def read(path):
    sound = Sound(path)
    return np.concatenate(list(sound.blocks())), sound.cut_short


def likeness(samples):
    return abs(np.corrcoef(samples[: 6 * SAMPLE_RATE], bursts())[0, 1])


def cut(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def tracks(path, sounds, codec, rate=SAMPLE_RATE, picture=None, bit_rate=64_000, options=None):
    """A second of each track in turn, as a camera interleaves them."""
    random = np.random.default_rng(0)
    with av.open(path, "w", options=options or {}) as file:
        if picture:
            quiet = {"preset": "ultrafast", "tune": "zerolatency", "x265-params": "log-level=none"}
            video = file.add_stream(picture, 1, quiet, width=64, height=64)
        streams = [file.add_stream(codec, rate, layout="mono", bit_rate=bit_rate) for _ in sounds]
        for second in range(len(sounds[0]) // SAMPLE_RATE):
            for stream, sound in zip(streams, sounds, strict=True):
                part = np.asarray(sound[None, second * SAMPLE_RATE :][:, :SAMPLE_RATE], np.float32)
                frame = av.AudioFrame.from_ndarray(part, "flt", "mono")
                frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, second * SAMPLE_RATE, Fraction(1, 16000)
                file.mux(stream.encode(frame))
            if picture:
                file.mux(video.encode(av.VideoFrame.from_ndarray(random.integers(0, 255, (64, 64, 3), np.uint8))))
        for stream in file.streams:
            file.mux(stream.encode())
    return path
