"""One playing of the sample case by every way in at once: sound and taps by the socket, text and files by the API."""

import csv
import io
import time
import wave
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path
from threading import Event, Thread
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

import cdss.live
from benchmarks.faults.bedside import Bedside, Chunk
from benchmarks.faults.peers import Caller, wait
from benchmarks.tablet import CHUNK, Message
from recognition.audio.decode import SAMPLE_RATE, Sound

RECORDING = Path(cdss.live.__file__).parent / "sample" / "case.mp3"
TRANSCRIPT = RECORDING.with_suffix(".csv").read_text()
LINES: list[Message] = [
    {"start": float(row["start"]), "end": float(row["end"]), "text": row["text"]}
    for row in csv.DictReader(io.StringIO(TRANSCRIPT))
]
CHUNKS_A_SECOND = SAMPLE_RATE // CHUNK
SCRIPT_CHUNKS = 900
TAP_EVERY_CHUNKS, UPLOAD_EVERY_CHUNKS = 50, 300
UPLOADED_S = 14


@cache
def _sample() -> NDArray[np.int16]:
    return np.concatenate(list(Sound(RECORDING).blocks()))


def chunk_of(number: int) -> bytes:
    """The sample, and then a quiet room. A faint noise makes each chunk unlike any other."""
    chunk = np.random.default_rng(number).integers(-2, 3, CHUNK)
    spoken = _sample()[number * CHUNK : (number + 1) * CHUNK]
    chunk[: len(spoken)] += spoken
    return chunk.clip(-(2**15), 2**15 - 1).astype("<i2").tobytes()


def _opening() -> bytes:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(_sample()[: UPLOADED_S * SAMPLE_RATE].tobytes())
    return content.getvalue()


class Take:
    """It plays in real time until it is stopped. With `chunks`, that many are past already and go at once."""

    def __init__(self, tablet: Bedside, api: Caller, chunks: int | None = None) -> None:
        self.tablet, self._api, self._chunks = tablet, api, chunks
        self.started_at = time.time() - (chunks or 0) / CHUNKS_A_SECOND
        self.room, self.text = str(uuid4()), api.new_case()
        api.cases.add(self.room)
        tablet.command("start", self.room, self.started_at, bay=tablet.bay)
        self._stream = tablet.command("microphone", self.room, self.started_at, device="the benchmark")
        self.played = 0
        self.utterances: list[Future[Message]] = []
        self.uploads: list[Future[Message]] = []
        self._typist, self._uploader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self.stopping = Event()
        self._player = Thread(target=self._play, daemon=True)
        self._player.start()

    @property
    def scripted(self) -> int:
        """How many chunks of the script were played."""
        return min(self.played, SCRIPT_CHUNKS)

    def is_in_mid_utterance(self) -> bool:
        now = self.played / CHUNKS_A_SECOND
        return now > LINES[-1]["start"] or any(line["start"] + 0.5 < now < line["end"] for line in LINES)

    def tap(self, at: float, **entry: object) -> None:
        self.tablet.command("entry", self.room, at, entry=entry)

    def finish(self) -> dict[str, Message]:
        """Ends the case, and gives each analysis by the way in which its input came."""
        if self._chunks is None:
            self.stopping.set()
        self._player.join()
        self.tablet.command("microphone_off", self.room, time.time(), stream=self._stream)
        self.tap(self.started_at + self.scripted / CHUNKS_A_SECOND, kind="end")
        wait(self.tablet.is_answered, "the socket's last answers")
        for pool in (self._typist, self._uploader):
            pool.shutdown()
        uploaded = {f"upload {number}": each.result()["case"] for number, each in enumerate(self.uploads, 1)}
        self.cases = {"sound": self.room, "text": self.text} | uploaded
        return {way: self._api.analysis(case) for way, case in self.cases.items()}

    def _play(self) -> None:
        for number in range(self._chunks) if self._chunks else count():
            at = self.started_at + (number + 1) / CHUNKS_A_SECOND
            if self.stopping.wait(max(at - time.time(), 0)):
                return
            self.tablet.posted.append(Chunk(self._stream, number, chunk_of(number)))
            if number < SCRIPT_CHUNKS:
                self._cue(number, at)
            self.played = number + 1

    def _cue(self, number: int, at: float) -> None:
        for line in LINES:
            if int(line["end"] * CHUNKS_A_SECOND) == number:
                self.utterances.append(self._typist.submit(self._api.post, f"cases/{self.text}/utterances/", json=line))
        if number % TAP_EVERY_CHUNKS == 5:
            reading = {"kind": "reading", "name": "temp", "value": 37 + number // TAP_EVERY_CHUNKS % 5 / 10}
            self.tap(at, kind="enter", values=[reading])
        if number == 10:
            self.uploads.append(self._uploader.submit(self._api.upload, "opening.wav", _opening()))
        if number % UPLOAD_EVERY_CHUNKS == 60:
            self.uploads.append(self._uploader.submit(self._api.upload, "case.csv", TRANSCRIPT.encode()))
