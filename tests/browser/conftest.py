import wave
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from recognition.audio.decode import SAMPLE_RATE, Sound
from tests.browser.network import Network
from tests.browser.screens import Tablet

SAMPLE = Path(__file__).parents[2] / "cdss/live/sample/case.mp3"
PATIENCE_MS = 90_000
QUIET_ROOM_S = 240

expect.set_options(timeout=PATIENCE_MS)


# For one file at a time: while Playwright runs, Django refuses the database to any other test on its thread.
@pytest.fixture(scope="module")
def browser(require, tmp_path_factory):
    """Its microphone plays the sample case from the start whenever it is opened."""
    chromium = require("chromium")
    room = tmp_path_factory.mktemp("microphone") / "room.wav"
    with wave.open(str(room), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for block in Sound(SAMPLE).blocks():
            file.writeframes(block.tobytes())
        # Digital silence after it would be a dead microphone to a test that runs late.
        file.writeframes(np.random.default_rng(0).integers(-4, 5, QUIET_ROOM_S * SAMPLE_RATE, np.int16).tobytes())
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={room}%noloop"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*flags, "--deny-permission-prompts"])


@pytest.fixture
def session(server):
    return [
        {"name": each.name, "value": each.value, "domain": each.domain, "path": "/"}
        for each in server.admin.cookies.jar
    ]


@pytest.fixture
def device(browser, server, session):
    """Opens a path on a new device. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(path, *, microphone=False, url=None, script=None, cookies=session, **options):
        context = browser.new_context(
            base_url=url or server.url,
            viewport={"width": 1180, "height": 820},
            permissions=["microphone"] if microphone else [],
            storage_state={"cookies": cookies},
            **options,
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=Path(__file__).with_name("probe.js"))
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        screen = Tablet(page)
        page.goto(path)
        return screen

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def bay(server):
    return f"/bays/{server.new_bay()}/"


@pytest.fixture
def case(server):
    return server.api.post("/api/v1/cases/", json={}).raise_for_status().json()["id"]


@pytest.fixture
def network(server):
    with Network(server.url) as relay:
        yield relay
        relay.shutdown()
