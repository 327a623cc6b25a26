import io
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import soundfile
import torch
from playwright.sync_api import sync_playwright
from torchaudio.functional import fftconvolve

from benchmarks.hearing.material import CASES
from benchmarks.server import CDSS, Server
from recognition.simulator.scene import PRESETS, record
from recognition.simulator.script import read_script
from recognition.simulator.sound import RATE
from recognition.simulator.voices import cast

Row = Mapping[str, str]
PIPELINES = {"ours": CDSS, "stock faster-whisper": (sys.executable, "-m", "benchmarks.latency.stock")}
PAUSE_S = 2.5
# A later tick than this came from other words.
LONGEST_DELAY_S = 10


@click.command(context_settings={"show_default": True})
@click.option("--case", type=click.Choice([path.stem for path in CASES.glob("*.csv")]), default="adult-stabbing")
@click.option("--room", type=click.Choice(list(PRESETS)), default="quiet")
@click.option("--seed", type=click.IntRange(0), default=0)
def main(case: str, room: str, seed: int) -> None:
    """Plays the rows of a held-out case that tick something into Chromium's microphone, once for each pipeline."""
    rows, rng = _ticking_rows(read_script(CASES / f"{case}.csv")), np.random.default_rng(seed)
    recording = record(rows, cast(rows, rng), PRESETS[room], rng, PAUSE_S)
    with TemporaryDirectory() as name:
        soundfile.write(sound := Path(name, "room.wav"), recording.audio, RATE, "PCM_16")
        delays = {}
        for number, (pipeline, program) in enumerate(PIPELINES.items()):
            with Server(Path(name, f"data{number}"), program=program) as server:
                delays[pipeline] = _delays(_tick_times(server, sound), recording.rows)
    shared = sorted(set.intersection(*map(set, delays.values())))
    click.echo(f"{len(shared)} ticks that both made, in {len(recording.audio) / RATE:.0f} s of the {room} room")
    medians = []
    for pipeline, by_item in delays.items():
        median, slow = np.percentile([by_item[item] for item in shared], [50, 95])
        medians.append(median)
        click.echo(f"{pipeline:22}median {median:.2f} s, 95th percentile {slow:.2f} s, {len(by_item)} ticks")
    click.echo(f"ours takes {medians[0] / medians[1]:.2f} of the time (target: at most 0.5)")


def _ticking_rows(rows: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """Each item's first evidence, with the question that it answers."""
    seen, kept = {""}, set()
    for number, row in enumerate(rows):
        if not (done := set(row["done"].split(";"))) <= seen:
            seen |= done
            kept |= {number - 1, number} if row["intention"] == "RS" else {number}
    chosen = [dict(rows[number]) for number in sorted(kept)]
    for number, row in enumerate(chosen):
        # Far enough apart that nobody talks over another. The simulator shortens the pauses again.
        row["start"], row["end"] = (
            str(60.0 * number + 5),
            str(60.0 * number + 5 + float(row["end"]) - float(row["start"])),
        )
    return chosen


def _tick_times(server: Server, sound: Path) -> dict[str, float]:
    """When each tick showed, in the time of the sound file."""
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={sound}%noloop"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_context(permissions=["microphone"]).new_page()
        page.add_init_script(path=Path(__file__).with_name("probe.js"))
        page.goto(server.first_link)
        page.goto(server.url)
        page.get_by_role("button", name="Start case").click()
        page.wait_for_timeout((soundfile.info(sound).duration + 5) * 1000)
        probe = page.evaluate("probe")
    start, microphone = probe["commands"]["start"], probe["commands"]["microphone"]
    stored = server.api.get(f"/api/v1/cases/{start['case']}/sound/").raise_for_status().content
    zero = probe["zero"] - _missed_s(sound, stored, microphone["at"] - start["at"])
    return {item: time - zero for item, time in probe["ticks"].items()}


def _missed_s(sound: Path, stored: bytes, offset_s: float) -> float:
    """How far into the file the stream began, by matching it with the case's sound from the stream's offset on."""
    played = torch.from_numpy(soundfile.read(sound, 20 * RATE, dtype="float32")[0])
    captured = torch.from_numpy(
        soundfile.read(io.BytesIO(stored), 20 * RATE, max(round(offset_s * RATE), 0), dtype="float32")[0]
    )
    return (int(fftconvolve(played, captured.flip(0)).argmax()) - (len(captured) - 1)) / RATE


def _delays(ticks: Mapping[str, float], rows: Sequence[Row]) -> dict[str, float]:
    delays = {}
    for item, time in ticks.items():
        ends = [float(row["end"]) for row in rows if item in row["done"].split(";") and float(row["start"]) < time]
        # A tick before its row's end came from the row's first sentence, whose end is not known.
        if ends and 0 < time - ends[-1] < LONGEST_DELAY_S:
            delays[item] = time - ends[-1]
    return delays


if __name__ == "__main__":
    main()
