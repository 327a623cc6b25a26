import wave

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from recognition.audio.decode import SAMPLE_RATE


@pytest.fixture
def quiet_room(require, tmp_path):
    """A browser whose microphone hears a faint noise for ever."""
    with wave.open(str(room := tmp_path / "room.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).integers(-4, 5, 10 * SAMPLE_RATE, np.int16).tobytes())
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={room}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=flags)
