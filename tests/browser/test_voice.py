import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.browser.conftest import SAMPLE

# For each tone, whether a critical alert was in view.
NOTE_TONES = """window.tones = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
    setTimeout(() => tones.push(!!document.querySelector(".alert.critical")));
    start.call(this, when);
};"""

PEAK_OF_A_TONE = """async ([rate, frequency]) => {
    const context = new OfflineAudioContext(1, rate, rate);
    await context.audioWorklet.addModule("/static/worklet.js");
    const [tone, worklet] = [new OscillatorNode(context, {frequency}), new AudioWorkletNode(context, "capture")];
    tone.connect(worklet).connect(context.destination);
    tone.start();
    context.startRendering();
    return new Promise((resolve) => { worklet.port.onmessage = ({data}) => data.end > 0.5 && resolve(data.peak) });
}"""


def test_a_whole_case_by_voice(device, bay, server):
    second = device(bay)
    tablet = device(bay, microphone=True, script=NOTE_TONES).start()
    tablet.says("Recording this room")

    for screen in (tablet, second):
        expect(screen.item("Airway")).to_contain_text("Heard “The airway is clear")
    for screen in (tablet, second):
        expect(screen.vital("BP")).to_contain_text("82/50")
        expect(screen.alert("Low blood pressure")).to_contain_text("Look for bleeding")
    tablet.until(lambda: tablet.page.evaluate("tones.length"))
    assert all(tablet.page.evaluate("tones"))

    second.page.reload()
    expect(second.item("Airway")).to_contain_text("Heard")
    # If the machine stalls, the tablet opens its microphone again, and Chromium's then plays the room from the start.
    expect(tablet.vital("BP")).to_contain_text("124/76", timeout=240_000)
    expect(tablet.alert("Low blood pressure")).to_be_hidden()
    expect(tablet.vital("HR")).to_contain_text("92")
    ticks = tablet.page.locator(".item.done b").all_inner_texts()
    assert {"Airway", "Breath sounds", "GCS", "Pupils"} <= set(ticks)

    stream = tablet.page.evaluate("sessionStorage.feed")
    frames = []
    tablet.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    tablet.page.reload()
    expect(tablet.page.locator(".item.done b")).to_have_text(ticks)
    tablet.until(lambda: tablet.page.evaluate("sessionStorage.feed") != stream)
    tablet.says("Recording this room")
    replay_the_airway(tablet, frames)
    tablet.tap("End case")
    expect(second.handover).to_contain_text("BP 124/76")
    assert "hypotension" in [alert["rule"] for alert in server.analysis(tablet.case["id"])["alerts"]]


def replay_the_airway(tablet, frames):
    """The room is speaking meanwhile, and pauses for little over a second at a time."""
    with tablet.page.expect_response("**/audio/*/") as played:
        frames.clear()
        tablet.tick("Airway")
    assert played.value.ok
    expect(tablet.panel).to_contain_text("The airway is clear")
    tablet.has_said("Playing back")
    expect(tablet.status).not_to_contain_text("Playing back")
    loudness = "".join("#" if any(frame[20:]) else "." for frame in frames if isinstance(frame, bytes))
    assert "." * 20 in loudness
    audit(tablet.page, "evidence")


def test_the_sample_plays_through_recognition_and_ends_by_itself(device, bay):
    tablet = device(bay, service_workers="block")
    recording = SAMPLE.read_bytes()
    tablet.page.route("**/sample.mp3", lambda route: route.fulfill(body=recording[: len(recording) // 6]))
    tablet.tap("Play a sample case")

    tablet.has_said("Playing a sample case")
    expect(tablet.page.get_by_role("heading", name="Sample")).to_be_visible()
    assert tablet.page.url.endswith(f"/cases/{tablet.case['id']}/")
    tablet.says("Case ended")
    expect(tablet.handover).to_contain_text("Sample case, no patient")
    tablet.tab("Primary survey")
    expect(tablet.item("Airway")).to_contain_text("The airway is clear")

    tablet.tap("Go to")
    tablet.start()
    assert not tablet.case["sample"]


def test_resampling_keeps_speech_and_lets_no_higher_tone_fold_into_it(device, bay):
    page = device(bay).page
    for rate in (44_100, 48_000):
        assert page.evaluate(PEAK_OF_A_TONE, [rate, 5900]) == pytest.approx(1, abs=0.02)
        assert page.evaluate(PEAK_OF_A_TONE, [rate, 9000]) < 0.005
