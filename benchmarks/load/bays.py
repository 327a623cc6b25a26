"""Bays that stream the sample case's sound in real time, while a long recording is analysed."""

import asyncio
import io
import json
import struct
import time
import wave
from math import inf
from pathlib import Path
from random import Random
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

import cdss.live
from benchmarks.load.room import Room, until
from benchmarks.load.text import Row, rows_of
from benchmarks.server import Server
from recognition.audio.decode import SAMPLE_RATE, Sound

SAMPLE = Path(cdss.live.__file__).parent / "sample"
CHUNK_S = 0.1
CHUNK = round(SAMPLE_RATE * CHUNK_S)
UPLOAD_S = 3600
# The recogniser's idea of where a row ends differs a little from the script's.
ENDS_DIFFER_S = 0.6
QUIET_AFTER_S, UPLOAD_BEGINS_WITHIN_S = 5, 120


class Bay:
    """A row has ticked once a view holds a line that ends with it: its facts are in that same view."""

    def __init__(self, room: Room, random: Random) -> None:
        self.room, self._random = room, random
        self._unseen: list[float] = []
        self.delays: list[float] = []

    async def begin(self) -> None:
        await self.room.open(f"/ws/bays/{self.room.bay}/", self._shown)
        await self.room.open(f"/ws/bays/{self.room.bay}/wall/", lambda *_: None)
        await self.room.start()

    async def speak(self, sound: NDArray[np.int16], rows: list[Row], seconds: float) -> None:
        """From a row of its own, so that the bays do not all speak at once."""
        await asyncio.sleep(self._random.random())
        skipped_s = (
            self._random.choice([row.start for row in rows if row.start <= max(rows[-1].end - seconds, 1)]) - 0.5
        )
        ends = [row.end - skipped_s for row in rows if row.start - skipped_s > 0 and row.end - skipped_s <= seconds]
        spoken = sound[round(skipped_s * SAMPLE_RATE) :][: round((ends[-1] + 0.5) * SAMPLE_RATE)]
        hiss = np.random.default_rng(0).integers(-8, 8, QUIET_AFTER_S * SAMPLE_RATE, np.int16)
        samples, began = np.concatenate([spoken, hiss]), time.time()
        self.delays, self._unseen = [], [began + end for end in ends]
        stream = await self.room.command("microphone", at=began, device="tablet")
        for number in range(len(samples) // CHUNK):
            await asyncio.sleep(began + (number + 1) * CHUNK_S - time.time())
            header = struct.pack("<16sI", UUID(stream).bytes, number)
            await self.room.screens[0].socket.send(header + samples[number * CHUNK :][:CHUNK].tobytes())
            if not self._unseen:
                break
        self.delays += [inf] * len(self._unseen)
        await self.room.command("microphone_off", stream=stream)

    def _shown(self, message: str, now: float) -> None:
        for line in json.loads(message)["case"]["view"]["transcript"][-1:]:
            heard_until = self.room.started_at + line["evidence"]["time"] + ENDS_DIFFER_S
            while self._unseen and self._unseen[0] <= heard_until:
                self.delays.append(now - self._unseen.pop(0))


class SoundLoad:
    unit, limit_s, steps, step_s = "bays", 2.0, (4, 6, 8, 12), 35

    def __init__(self, server: Server) -> None:
        self._server, self._random, self._rows = server, Random(0), rows_of(SAMPLE / "case.csv")
        self._sound = np.concatenate(list(Sound(SAMPLE / "case.mp3").blocks()))
        self._bays: list[Bay] = []
        self.rooms: list[Room] = []

    async def grow_to(self, count: int) -> None:
        while len(self.rooms) < count:
            self.rooms.append(await asyncio.to_thread(Room.add_to, self._server))
            self._bays.append(Bay(self.rooms[-1], self._random))
            await self._bays[-1].begin()
        if sum(1 - share for share in self._shares_analysed()) < 0.75:
            await asyncio.to_thread(self._upload)
        if not await until(lambda: any(0 < share < 1 for share in self._shares_analysed()), UPLOAD_BEGINS_WITHIN_S):
            raise TimeoutError("the upload's analysis did not begin")
        self._analysed_before = sum(self._shares_analysed())

    async def run(self, seconds: float) -> list[float]:
        await asyncio.gather(*(bay.speak(self._sound, self._rows, seconds) for bay in self._bays))
        return [delay for bay in self._bays for delay in bay.delays]

    def remark(self, delays: list[float], seconds: float) -> str:
        shares = self._shares_analysed()
        if min(shares) == 1:
            return "THE UPLOADS HAD FINISHED, so this step does not count"
        return f"the uploads went on, by about {(sum(shares) - self._analysed_before) * UPLOAD_S:.0f} s of sound"

    def _upload(self) -> None:
        file = {"file": ("long.wav", _as_wav(np.resize(self._sound, UPLOAD_S * SAMPLE_RATE)))}
        self._server.api.post("/api/v1/recordings/", files=file).raise_for_status()

    def _shares_analysed(self) -> list[float]:
        uploads = self._server.api.get("/api/v1/recordings/").raise_for_status().json()["results"]
        return [each["share_done"] if each["state"] in ("waiting", "transcribing") else 1 for each in uploads]


def _as_wav(samples: NDArray[np.int16]) -> io.BytesIO:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    content.seek(0)
    return content
