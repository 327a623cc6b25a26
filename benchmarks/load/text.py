"""Cases fed with text at the pace of real talk, each shown on two tablets and a wall."""

import asyncio
import csv
import re
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import cycle, pairwise
from math import inf
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.load.room import Room, until
from benchmarks.server import Server

CORPUS = Path(__file__).parents[2] / "corpus" / "train"
SEQ = re.compile(r'"seq":(\d+)')
# A case is joined anywhere in this first part of it, so that views and logs have their usual sizes.
LATEST_START = 0.8
READY_WITHIN_S, LAST_TICK_WITHIN_S = 300, 5


class Row(NamedTuple):
    start: float
    end: float
    text: str


class Talk:
    """Each utterance makes one event, so a view shows it once its `seq` has reached the utterance's number."""

    def __init__(self, room: Room, rows: list[Row], random: Random) -> None:
        self.room, first = room, max(int(random.uniform(0, LATEST_START) * len(rows)), 1)
        self._past, self._random, self._last_start = rows[:first], random, rows[first - 1].start
        turns = [(max(row.end - before.end, 0), row) for before, row in pairwise(rows)]
        self._to_say: Iterator[tuple[float, Row]] = cycle(turns[first - 1 :] + turns[: first - 1])
        self._seqs: dict[str, int] = {}
        self._unseen: dict[str, deque[tuple[int, float]]] = {}
        self._number = 0
        self.delays: list[float] = []

    async def begin(self) -> None:
        room = self.room
        for path in (f"/ws/bays/{room.bay}/", f"/ws/bays/{room.bay}/wall/", f"/ws/cases/{room.case}/"):
            self._seqs[path], self._unseen[path] = -1, deque()
            await room.open(path, partial(self._shown, path))
        await room.start(ago_s=self._past[-1].end + 1)

    async def catch_up(self) -> None:
        """What was said before comes as a file. One live utterance then makes the live worker take the case over."""
        await self._until_shown(0)
        lines = "".join(f'{start},{end},"{text.replace(chr(34), "")}"\n' for start, end, text in self._past)
        upload = partial(self.room.server.api.post, files={"file": ("past.csv", f"start,end,text\n{lines}")})
        (await asyncio.to_thread(upload, f"/api/v1/cases/{self.room.case}/recordings/")).raise_for_status()
        await self._until_shown(1)
        self._number = await self._say(next(self._to_say)[1])
        await self._until_shown(self._number)

    async def go_on(self, until_time: float) -> None:
        """A delay counts from when the words were due, so a slow answer to the request before it is not hidden."""
        self.delays = []
        pause_s, row = next(self._to_say)
        due = time.time() + pause_s * self._random.random()
        while due < until_time:
            await asyncio.sleep(due - time.time())
            self._number += 1
            for unseen in self._unseen.values():
                unseen.append((self._number, due))
            if await self._say(row) != self._number:
                raise RuntimeError("the server numbered an utterance out of turn")
            pause_s, row = next(self._to_say)
            due += pause_s
        await until(lambda: not any(self._unseen.values()), LAST_TICK_WITHIN_S)
        self.delays += [inf for unseen in self._unseen.values() for _ in unseen]

    async def _say(self, row: Row) -> int:
        end = time.time() - self.room.started_at
        self._last_start = max(end - (row.end - row.start), self._last_start)
        return int(
            (await self.room.post("utterances", {"start": self._last_start, "end": end, "text": row.text}))["number"]
        )

    async def _until_shown(self, seq: int) -> None:
        if not await until(lambda: self.room.lost or min(self._seqs.values()) >= seq, READY_WITHIN_S) or self.room.lost:
            raise RuntimeError(f"a case's past did not reach its screens {self.room.lost}")

    def _shown(self, path: str, message: str, now: float) -> None:
        found, unseen = SEQ.search(message), self._unseen[path]
        self._seqs[path] = seq = int(found[1]) if found else 0
        while unseen and unseen[0][0] <= seq:
            self.delays.append(now - unseen.popleft()[1])


class TextLoad:
    unit, limit_s, steps, step_s = "cases", 0.3, (50, 100, 150, 200), 20

    def __init__(self, server: Server) -> None:
        self._server, self._random, self._files = server, Random(0), cycle(sorted(CORPUS.glob("*.csv")))
        self._talks: list[Talk] = []
        self.rooms: list[Room] = []

    async def grow_to(self, count: int) -> None:
        new = []
        while len(self.rooms) < count:
            self.rooms.append(await asyncio.to_thread(Room.add_to, self._server))
            new.append(Talk(self.rooms[-1], rows_of(next(self._files)), self._random))
            await new[-1].begin()
        await asyncio.gather(*(talk.catch_up() for talk in new))
        self._talks += new

    async def run(self, seconds: float) -> list[float]:
        await asyncio.gather(*(talk.go_on(time.time() + seconds) for talk in self._talks))
        return [delay for talk in self._talks for delay in talk.delays]

    def remark(self, delays: list[float], seconds: float) -> str:
        screens = sum(len(room.screens) for room in self.rooms)
        return f"{screens} screens, {len(delays) * len(self.rooms) / screens / seconds:.1f} utterances a second"


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return [Row(float(row["start"]), float(row["end"]), row["text"]) for row in csv.DictReader(file)]
