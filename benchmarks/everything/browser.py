"""Starts the real server, and times the review page in Chromium."""

import shutil
import statistics
import time
from pathlib import Path
from uuid import UUID

from playwright.sync_api import Error, Page, sync_playwright

from benchmarks.everything.timing import Results, Run, Timing, repeated
from benchmarks.server import Server

FRAMES = 120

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


def time_serving(data: Path, case_id: UUID) -> Results:
    try:
        return _serving(data, case_id)
    except (RuntimeError, Error) as error:
        return {"cdss serve and the review page": f"NOT TIMED: {error}"}


def _serving(data: Path, case_id: UUID) -> Results:
    begun = time.perf_counter()
    # One process needs no Redis.
    with Server(data, environment={"CDSS_REDIS_URL": ""}) as server:
        server.client().get("/healthz").raise_for_status()
        results: Results = {"cdss serve, until it answers": Timing(Run(time.perf_counter() - begun), [])}
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
            page.goto(f"{server.first_link}?next=/sign-out/")
            page.add_init_script(NOTE_OPENING)
            results["review page, until it is painted"] = repeated(lambda: _opening(page, case_id))
            # Zoomed in, and playing.
            for key in "+++k":
                page.keyboard.press(key)
            results["review page, a slow frame as the transcript scrolls"] = _frame(page, ".transcript .scrolls", 0, 60)
            results["review page, a slow frame as the timeline scrolls"] = _frame(page, ".lanes", 12, 0)
    return results


def _opening(page: Page, case_id: UUID) -> Run:
    """From navigation until the timeline and the transcript are painted."""
    page.goto(f"/cases/{case_id}/review/")
    run = Run(page.wait_for_function("() => window.openedAt").json_value() / 1000)
    page.wait_for_load_state("networkidle")
    return run


def _frame(page: Page, selector: str, across: int, down: int) -> Timing:
    """The 95th percentile."""
    times_ms = page.evaluate(SCROLL, [selector, across, down, FRAMES])
    return Timing(Run(statistics.quantiles(times_ms, n=20)[-1] / 1000), [])
