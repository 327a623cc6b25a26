import socket
import struct
import subprocess
import sys
import wave
from fractions import Fraction

import av
import numpy as np
import pytest

from recognition.errors import UnreadableFileError
from recognition.video.decode import has_picture
from tests.speech.media import Pipe, bursts, read, write

# The first block is asked for, so a refusal must come before anything has listened.
CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.video.decode import has_picture
for path in map(Path, sys.argv[1:]):
    try:
        has_picture(path)
        print(len(next(Sound(path).blocks())))
    except UnreadableFileError as error:
        print(error)
"""


def wav(path, channels, rate):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(b"\1\2" * channels * 50_000)
    return path


def flac(path, hours, rate=8000, layout="mono"):
    """The same few bytes over and over, with no length stated."""
    with av.open(Pipe(path), "w") as file:
        track = file.add_stream("flac", rate, {"frame_size": "65535"}, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.ones((1, 65535 * track.channels), np.int16) * 99, "s16", layout)
        frame.sample_rate = rate
        content = bytes([*track.encode(frame), *track.encode()][0])
        for start in range(0, round(hours * 3600 * rate), 65535):
            packet = av.Packet(content)
            packet.stream, packet.time_base = track, Fraction(1, rate)
            packet.pts, packet.dts, packet.duration = start, start, 65535
            file.mux(packet)
    return path


def stutter(path):
    """Hundreds of gaps before its first sound."""
    with av.open(path, "w") as file:
        track = file.add_stream("pcm_s16le", 8000, layout="mono")
        for number in range(1, 300):
            frame = av.AudioFrame.from_ndarray(np.full((1, 800), 99 * (number == 299), np.int16), "s16", "mono")
            frame.sample_rate, frame.pts = 8000, number * 4000
            file.mux(track.encode(frame))
    return path


def vast_picture(path):
    data = write(path, bursts(1), video_s=1).read_bytes()
    start = data.index(b"strf") + 12
    data = data[:start] + struct.pack("<II", 12000, 12000) + data[start + 8 :]
    path.write_bytes(data.replace(b"FMP4", b"I420"))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the caps.")
def test_a_small_file_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    files = {
        flac(tmp_path / "days.mka", 72): "limit of 12 hours",
        flac(tmp_path / "dense.mka", 2, 384_000, "7.1"): "limit of length is 1.5 hours",
        write(tmp_path / "gap.mkv", bursts(), gap_s=11 * 3600): "gaps",
        write(tmp_path / "years.webm", bursts(), gap_s=10**8, piped=True): "limit of 12 hours",
        wav(tmp_path / "slow.wav", 1, 2): "sample rate is 2 Hz",
        wav(tmp_path / "fast.wav", 1, 10**9): "sample rate is 1,000,000,000 Hz",
        wav(tmp_path / "wide.wav", 65, 8000): "65 channels",
        wav(tmp_path / "widest.wav", 64, 8000): "16000",
        stutter(tmp_path / "stutter.mka"): "1600",
        vast_picture(tmp_path / "vast.avi"): "12000 by 12000",
    }
    environment = {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", CAPPED, *files], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for answer, cause in zip(done.stdout.splitlines(), files.values(), strict=True):
        assert cause in answer


@pytest.mark.parametrize(
    "text",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nhttp://127.0.0.1:PORT/a.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile tcp://127.0.0.1:PORT\n",
    ],
)
def test_a_playlist_reaches_no_address(tmp_path, text):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (path := tmp_path / "list.m3u8").write_text(text.replace("PORT", str(listener.getsockname()[1])))
        assert not has_picture(path)
        with pytest.raises(UnreadableFileError):
            read(path)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
