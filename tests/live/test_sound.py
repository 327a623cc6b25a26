import io
import wave

import numpy as np
import pytest

from benchmarks.tablet import CHUNK
from cdss.cases.files import sound
from cdss.cases.models import Recording
from tests import sample

HISS = np.random.default_rng(0).integers(-30, 30, 10 * CHUNK, dtype=np.int16)


def pressures(result):
    return [value["value"] for value in result["values"] if value["name"] == "sbp"]


def test_streamed_speech_ticks_alerts_and_plays_back(server, bay, tablet):
    case = tablet.start(bay, ago_s=120)
    stream = tablet.microphone(case, ago_s=120)
    stored = tablet.send_sound(stream, sample.samples())
    assert tablet.send_sound(stream, sample.samples()[: 50 * CHUNK]) == stored, "a frame sent again changes nothing"
    tablet.command("microphone_off", case, stream=stream)
    result = server.analysis(case)
    assert {"airway", "blood_pressure"} <= {tick["item"] for tick in result["done"]}
    assert "hypotension" in [alert["rule"] for alert in result["alerts"]]

    evidence = tablet.view(lambda view: view["vitals"]["sbp"]["readings"])["vitals"]["sbp"]["readings"][0]["evidence"]
    address = f"/cases/{case}/audio/{evidence['audio']}/"
    with wave.open(io.BytesIO(whole := server.admin.get(address).content)) as clip:
        assert 1 < clip.getnframes() / clip.getframerate() < 12
    part = server.admin.get(address, headers={"Range": "bytes=0-1"})
    assert (part.status_code, part.content, part.headers["Content-Range"]) == (206, b"RI", f"bytes 0-1/{len(whole)}")


@pytest.mark.parametrize("first_to_arrive", [0, 1])
def test_a_room_heard_by_two_microphones_is_charted_once(server, bay, tablet, first_to_arrive):
    case, speech = tablet.start(bay, ago_s=120), sample.samples()[: 450 * CHUNK]
    streams = [(tablet.microphone(case, ago_s=120), speech), (tablet.microphone(case, ago_s=119), speech[10 * CHUNK :])]
    for stream, samples in (streams[first_to_arrive], streams[1 - first_to_arrive]):
        tablet.send_sound(stream, samples)
        tablet.command("microphone_off", case, stream=stream)
        result = server.analysis(case)
    assert len([each for each in result["utterances"] if "pressure" in each["text"]]) == len(pressures(result)) == 1


def test_sound_from_a_paused_time_is_never_kept(server, bay, tablet, settings):
    case = tablet.start(bay, ago_s=120)
    tablet.tap(case, ago_s=120, kind="pause", paused=True)
    stream = tablet.microphone(case, ago_s=119)
    tablet.send_sound(stream, sample.samples()[: 300 * CHUNK])
    assert server.analysis(case)["utterances"] == []
    settings.MEDIA_ROOT, settings.KEYS = server.data / "recordings", server.data.with_name(f"{server.data.name}-keys")
    kept = sound.read(Recording(id=stream, case_id=case), 0, 10**9)
    assert (len(kept), kept.any()) == (300 * CHUNK, False)


def test_a_screen_is_told_when_the_room_is_not_heard(bay, tablet):
    case = tablet.start(bay, ago_s=30)
    tablet.listening("off")
    tablet.send_sound(tablet.microphone(case, ago_s=30, device="left tablet"), HISS)
    assert tablet.listening("lost")["device"] == "left tablet"
    tablet.tap(case, kind="pause", paused=True)
    tablet.listening("paused")
    tablet.tap(case, kind="end")
    tablet.listening("ended")


def test_sound_from_the_future_is_refused(bay, tablet):
    stream = tablet.microphone(tablet.start(bay))
    assert "ahead of the case's clock" in tablet.send_sound(stream, HISS, first_chunk=2**31)["error"]


def test_a_gap_inside_a_stream_counts_as_the_microphone_being_down(bay, tablet):
    case = tablet.start(bay, ago_s=95)
    stream = tablet.microphone(case, ago_s=95)
    tablet.send_sound(stream, HISS)
    tablet.send_sound(stream, np.tile(HISS, 20), first_chunk=900)
    tablet.tap(case, ago_s=95, kind="mark", item="intubation", state="done")
    assert tablet.view(lambda view: view["alerts"])["alerts"][0]["microphone_was_down"]
