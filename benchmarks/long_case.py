"""A four-hour live case through the real server, sped up: what one more utterance costs, and the memory in use.

python -m benchmarks.long_case [--embedded]

The case begins four hours ago, and is fed as fast as the server takes it, with a tablet open and a webhook listed.
One microphone streams throughout. Each half hour has 20 s of speech in that sound, 625 utterances of corpus/train and a
monitor's HL7 message for every fifth. Most of the utterances come as one file. The last 50 are posted one at a time,
with a tap among them, each once the tablet shows the one before. Their processor time is what is counted.
"""

import csv
import io
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import click
import numpy as np
from hl7.client import MLLPClient
from numpy.typing import NDArray

from benchmarks.faults.peers import Receiver, wait
from benchmarks.hospital import Hospital
from benchmarks.load.bays import SAMPLE
from benchmarks.load.text import CORPUS, rows_of
from benchmarks.load.usage import used
from benchmarks.processes import free_port
from benchmarks.server import Server
from benchmarks.tablet import CHUNK, Tablet
from recognition.audio.decode import SAMPLE_RATE, Sound

HALF_HOUR_S, UTTERANCES, COUNTED = 1800, 625, 50
SPEECH_S, QUIET_S = 20, 3
TURN_S = (HALF_HOUR_S - SPEECH_S - QUIET_S) / UTTERANCES
SPOKEN_S, TURNS_A_READING = 2, 5
# By MDC code. They wander about values near the rules' thresholds, so alerts come and go.
SIGNS = {"147842": 115, "150456": 92, "151594": 22, "150033": 93, "150034": 55}
BED = "ED^RESUS^1"


class Monitor:
    """It dates its readings back, as one does that has been off the network."""

    def __init__(self, server: Server, bay: int, stack: ExitStack) -> None:
        admin, port = server.admin, free_port()
        listed = {"name": "Monitor", "address": "127.0.0.1", "bed": BED, "bay": bay}
        admin.post("/api/v1/monitors/", json=listed).raise_for_status()
        admin.patch(
            "/api/v1/monitor-port/", json={"enabled": True, "host": "127.0.0.1", "port": port}
        ).raise_for_status()
        wait(lambda: admin.get("/api/v1/monitor-port/").json()["listening"], "the monitors' port", 0.5)
        self._client = stack.enter_context(MLLPClient("127.0.0.1", port))
        self._random, self._signs = Random(0), {code: float(value) for code, value in SIGNS.items()}

    def report(self, ago_s: float) -> None:
        for code, value in self._signs.items():
            self._signs[code] += self._random.gauss((SIGNS[code] - value) / 20, 1)
        sent, taken = (f"{datetime.now(UTC) - timedelta(seconds=ago):%Y%m%d%H%M%S}" for ago in (0, ago_s))
        segments = [
            f"MSH|^~\\&|Monitor|ED|||{sent}||ORU^R01^ORU_R01|{uuid4().hex[:20]}|P|2.6",
            f"PV1||E|{BED}",
            f"OBR|1||1|1^monitoring|||{taken}",
            *(f"OBX|1|NM|{code}^^MDC|1|{value:.0f}||||||R" for code, value in self._signs.items()),
        ]
        if b"MSA|AA" not in (answer := self._client.send_message("\r".join(segments))):
            raise click.ClickException(f"a monitor's message was not taken: {answer!r}")


class LongCase:
    def __init__(self, server: Server, length_s: float, stack: ExitStack) -> None:
        self._server, bay = server, server.new_bay()
        receiver = stack.enter_context(Receiver())
        server.admin.post("/api/v1/webhooks/", json={"url": receiver.url}).raise_for_status()
        self._monitor = Monitor(server, bay, stack)
        self._tablet = stack.enter_context(Tablet(server, f"/ws/bays/{bay}/"))
        self._began = time.time() - length_s
        self.id = self._tablet.start(bay, ago_s=length_s)
        self._texts = cycle([row.text for path in sorted(CORPUS.glob("*.csv")) for row in rows_of(path)])
        speech = np.concatenate(list(Sound(SAMPLE / "case.mp3").blocks()))[: SPEECH_S * SAMPLE_RATE]
        self._speech = np.concatenate([speech, np.zeros(QUIET_S * SAMPLE_RATE, np.int16)])
        self._stream, self._chunks = self._tablet.microphone(self.id, self._ago(0)), 0

    def speak_aloud(self, start_s: float) -> None:
        self._send(self._speech)
        self._until_shown(start_s + SPEECH_S - QUIET_S)

    def stay_quiet(self) -> None:
        """For the rest of the half hour."""
        self._send(np.random.default_rng(0).integers(-8, 8, HALF_HOUR_S * SAMPLE_RATE - len(self._speech), np.int16))
        self._server.analysis(self.id)

    def upload(self, starts: list[float]) -> None:
        file = io.StringIO()
        rows = ((start - starts[0], start - starts[0] + SPOKEN_S, next(self._texts)) for start in starts)
        csv.writer(file).writerows([("start", "end", "text"), *rows])
        self._post("recordings", data={"offset_s": starts[0]}, files={"file": ("talk.csv", file.getvalue())})
        self._until_shown(starts[-1])
        for start in starts[::TURNS_A_READING]:
            self._monitor.report(self._ago(start))

    def say(self, starts: list[float]) -> None:
        self._tablet.tap(self.id, self._ago(starts[0]), kind="mark", item="airway", state="done")
        for turn, start in enumerate(starts):
            if turn % TURNS_A_READING == 0:
                # Recognised speech comes after the readings that were taken meanwhile.
                self._monitor.report(self._ago(start + TURN_S))
            self._post("utterances", json={"start": start, "end": start + SPOKEN_S, "text": next(self._texts)})
            self._until_shown(start)

    def _send(self, samples: NDArray[np.int16]) -> None:
        if (reply := self._tablet.send_sound(self._stream, samples, self._chunks))["type"] != "stored":
            raise click.ClickException(f"the sound was refused: {reply['error']}")
        self._chunks += len(samples) // CHUNK

    def _post(self, what: str, **content: Any) -> None:
        headers = {"Idempotency-Key": str(uuid4())}
        self._server.api.post(f"/api/v1/cases/{self.id}/{what}/", headers=headers, **content).raise_for_status()

    def _until_shown(self, time_s: float) -> None:
        self._tablet.view(lambda view: any(line["evidence"]["time"] > time_s for line in view["transcript"][-1:]))

    def _ago(self, time_s: float) -> float:
        return time.time() - self._began - time_s


def costs(server: Server, work: Callable[[], None]) -> dict[str, float]:
    """Each service's processor milliseconds."""
    before = {name: used(pid)[0] for name, pid in server.pids.items()}
    work()
    return {name: (used(pid)[0] - before[name]) * 1000 for name, pid in server.pids.items()}


def half_hours(server: Server, case: LongCase, count: int) -> Iterator[list[str]]:
    for number in range(count):
        case.speak_aloud(number * HALF_HOUR_S)
        starts = [number * HALF_HOUR_S + SPEECH_S + QUIET_S + turn * TURN_S for turn in range(UTTERANCES)]
        case.upload(starts[: -COUNTED - 1])
        # With this one, a live worker catches up with what the uploads' worker has read.
        case.say(starts[-COUNTED - 1 : -COUNTED])
        talk = costs(server, partial(case.say, starts[-COUNTED:]))
        sound = sum(costs(server, case.stay_quiet).values()) / (HALF_HOUR_S - SPEECH_S - QUIET_S)
        cells = (f"{talk[name] / COUNTED:.1f} ms, {used(pid)[1] / 2**20:.0f} MB" for name, pid in server.pids.items())
        yield [f"{(number + 1) / 2:g} h", *cells, f"{sum(talk.values()) / COUNTED:.1f} ms", f"{sound:.1f} ms"]


@click.command(help=__doc__)
@click.option("--embedded", is_flag=True, help="`cdss serve` alone, in place of the hospital set-up.")
@click.option("--hours", default=4, type=click.IntRange(1, 12), show_default=True)
def main(embedded: bool, hours: int) -> None:
    with ExitStack() as stack:
        data = Path(stack.enter_context(TemporaryDirectory()), "data")
        # One web process, so that the same one holds the case throughout.
        environment, unused = {"CDSS_WEB_PROCESSES": "1"}, ("media", "training")
        server = stack.enter_context(Server(data) if embedded else Hospital(data, environment, unused))
        stack.callback(lambda: click.echo(server.log.read_text()[-3000:], err=True, nl=False))
        if isinstance(server, Hospital):
            server.start("monitors")
        case = LongCase(server, hours * 2 * HALF_HOUR_S + 60, stack)
        click.echo(
            f"| after | {' | '.join(server.pids)} | all | a quiet second |\n{'| --- ' * (len(server.pids) + 3)}|"
        )
        for cells in half_hours(server, case, hours * 2):
            click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
