"""A trained watcher in the real server: an upload, and a fake camera in Chromium."""

import re
from itertools import groupby

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import Server
from cdss.protocol.facts import PHASES
from tests.browser.audit import audit
from tests.browser.screens import Tablet, say
from tests.films import accuracy, film, script

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def server(tmp_path_factory, watcher_file):
    with Server(tmp_path_factory.mktemp("server") / "data", environment={"CDSS_WATCHER": str(watcher_file)}) as running:
        yield running


def uploaded(server, *paths):
    case = server.api.post("/api/v1/cases/", json={}).json()["id"]
    for path in paths:
        server.api.post(f"/api/v1/cases/{case}/recordings/", files={"file": path.read_bytes()}).raise_for_status()
    return server.analysis(case)


def test_an_upload_in_two_parts_gives_the_phases_and_a_blanked_one_does_not(server, tmp_path):
    seconds = script(300)
    result = uploaded(server, film(tmp_path / "a.mp4", seconds[:25]), film(tmp_path / "b.mp4", seconds[25:]))
    assert (accuracy(result["progress"], seconds) > 0.9, result["problems"]) == (True, [])
    blank = uploaded(server, film(tmp_path / "c.mp4", seconds, blank=True))
    assert accuracy(blank["progress"], seconds) < 0.3
    assert "dark" in blank["problems"][0]


def test_a_browsers_camera_gives_the_phases(server, require, tmp_path):
    # The fake camera plays this from its start whenever it is opened, and would loop.
    scene = film(tmp_path / "bay.y4m", [phase for phase in PHASES for _ in range(4)] + [PHASES[-1]] * 60, rate=5)
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={scene}"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("chromium"), args=flags)
        page = browser.new_page(base_url=server.url, permissions=["camera", "microphone"])
        page.set_default_timeout(PATIENCE_MS)
        tablet = Tablet(page)
        page.goto(server.first_link)
        page.goto("/settings/cameras/")
        tablet.tap("Allow")
        expect(tablet.button("Forbid")).to_be_visible(timeout=PATIENCE_MS)
        audit(page, "cameras")
        page.goto("/bays/1/")
        tablet.start().tap("Camera off")
        tablet.choose("Use this device")
        expect(page.locator(".phase")).to_contain_text("Departure", timeout=PATIENCE_MS)
        audit(page, "camera")
        tablet.tap("Pause")
        expect(page.locator("video")).to_have_count(0, timeout=PATIENCE_MS)
        progress = server.analysis(tablet.case["id"])["progress"]
        # With no picture the same server goes by speech.
        spoken = server.api.post("/api/v1/cases/", json={}).json()["id"]
        say(server, spoken, "Patient's here.", "Airway is patent.", "Breath sounds are equal.", "Good femoral pulses.")
        page.goto(f"/cases/{spoken}/")
        expect(page.locator(".phase")).to_contain_text(re.compile(r"(up to |\d\D)\d+ min left"), timeout=PATIENCE_MS)
    assert [phase for phase, _ in groupby(each["phase"] for each in progress)] == list(PHASES)
