"""How soon a two-hour case opens for review, and how smoothly it scrolls.

python -m benchmarks.review
"""

import shutil
import statistics
import tempfile
import wave
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import BrowserContext, Page, sync_playwright

from benchmarks.server import Server
from benchmarks.taps import UTTERANCE_EVERY_S, transcript

SAMPLE_RATE = 8000
FRAMES = 300
# At 60 frames a second, a frame that takes this long has missed its turn.
DROPPED_MS = 25

# A task queued from an animation frame runs once that frame is painted.
NOTE_OPENING = """(function look() {
    const drawn = document.querySelector("canvas")?.style.height && document.querySelector(".line");
    requestAnimationFrame(() => drawn ? setTimeout(() => { window.openedAt = performance.now() }) : look());
})()"""

SCROLL = """async ([selector, across, down, frames]) => {
    const pane = document.querySelector(selector), times = [];
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        pane.dispatchEvent(new WheelEvent("wheel"));
        pane.scrollBy(across, down);
    }
    if (pane.scrollLeft + pane.scrollTop < frames) throw new Error("it did not scroll");
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def long_case(server: Server, minutes: int, folder: Path) -> str:
    """The words come from a transcript and the sound is noise, which spares two hours of recognition."""
    noise, sound = np.random.default_rng(0), folder / "room.wav"
    with wave.open(str(sound), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for _ in range(minutes * 60):
            file.writeframes(noise.normal(0, noise.uniform(20, 400), SAMPLE_RATE).astype(np.int16).tobytes())
    case: str = server.api.post("/api/v1/cases/", json={}).raise_for_status().json()["id"]
    url, words = f"/api/v1/cases/{case}/recordings/", transcript(minutes * 60 // UTTERANCE_EVERY_S)
    with sound.open("rb") as content:
        server.api.post(url, files={"file": content}, data={"offset_s": 0}).raise_for_status()
    server.api.post(url, files={"file": ("case.csv", words)}).raise_for_status()
    server.analysis(case, within_s=3600)
    return case


def opened(context: BrowserContext, case: str) -> tuple[Page, float]:
    """The milliseconds from navigation until the timeline and the transcript are painted."""
    page = context.new_page()
    page.add_init_script(NOTE_OPENING)
    page.goto(f"/cases/{case}/review/")
    return page, page.wait_for_function("() => window.openedAt").json_value()


def scrolling(page: Page, selector: str, across: int, down: int) -> str:
    times = page.evaluate(SCROLL, [selector, across, down, FRAMES])
    dropped = sum(time > DROPPED_MS for time in times)
    return (
        f"{statistics.quantiles(times, n=20)[-1]:.0f} ms a frame at the 95th percentile, {dropped} of {FRAMES} dropped"
    )


@click.command(help=__doc__)
@click.option("--minutes", default=120, type=click.IntRange(20, 720), show_default=True)
@click.option("--opens", default=9, type=click.IntRange(1), show_default=True)
def main(minutes: int, opens: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data")) as server, sync_playwright() as driver:
        case = long_case(server, minutes, Path(folder))
        # A server that has just started has not folded the case.
        server.kill()
        server.start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 900})
        context.new_page().goto(server.link())
        page, first = opened(context, case)
        later = []
        for _ in range(opens):
            page.wait_for_load_state("networkidle")
            page.close()
            page, taken = opened(context, case)
            later.append(taken)
        page.wait_for_load_state("networkidle")
        click.echo(f"| a case of {minutes} minutes | measured |\n| --- | --- |")
        click.echo(f"| opens for the first time after a restart | {first:.0f} ms |")
        click.echo(f"| opens again, median of {opens} | {statistics.median(later):.0f} ms |")
        for key in "+++k":
            page.keyboard.press(key)
        click.echo(f"| the transcript scrolls while it plays | {scrolling(page, '.transcript .scrolls', 0, 60)} |")
        click.echo(f"| the timeline scrolls while it plays | {scrolling(page, '.lanes', 12, 0)} |")


if __name__ == "__main__":
    main()
