"""Files as devices write them, from the upload to its playback."""

import io

import av
import numpy as np
import pytest

from cdss.cases.errors import RefusedError
from tests.review.cases import Desk, empty_case, upload, work
from tests.review.recordings import dark_times, loud_seconds, recording, tone
from tests.speech.media import cut, tracks, write


def reviewed(reviewer, name, content):
    desk = Desk(reviewer, empty_case())
    stored = upload(desk.case, name, content)
    work(hears=[(1, 2, "airway done")])
    return desk, desk.get("review/")["recordings"][0], f"recordings/{stored.pk}/video/"


def test_a_call_with_no_header_is_known_by_its_name(reviewer, tmp_path):
    content = write(tmp_path / "a.ul", tone(3) / 32768, 8000, "pcm_mulaw").read_bytes()
    desk, state, _ = reviewed(reviewer, "Call.ULAW", content)
    assert (loud_seconds(desk.fetch("sound/").body), state["problem"]) == ([1] * 6, "")


def test_an_mp4_with_no_index_is_played_and_redacted(reviewer, tmp_path):
    content = cut(tracks(tmp_path / "a.mp4", [tone(6) / 32768], "aac", picture="libx264"), 0.9).read_bytes()
    desk, state, _ = reviewed(reviewer, "a.mp4", content)
    assert state["picture"] == "none" and "recovered, but no picture" in state["problem"]
    desk.ask("post", "redactions/", {"start": 1, "end": 2})
    work()
    assert loud_seconds(desk.fetch("sound/").body)[:4] == [1, 0, 1, 1]
    with desk.case.recordings.get().uploaded.open("rb") as kept:
        assert loud_seconds(kept.read())[:4] == [1, 0, 1, 1]


def test_a_video_that_is_cut_short_gets_a_whole_copy(reviewer, tmp_path):
    options = {"movflags": "empty_moov", "frag_duration": "1000000"}
    path = tracks(tmp_path / "a.mp4", [tone(8) / 32768], "aac", picture="libx264", options=options)
    desk, state, video = reviewed(reviewer, "a.mp4", cut(path, 0.7).read_bytes())
    assert "cut short" in state["problem"]
    with av.open(io.BytesIO(desk.fetch(video).body)) as copy:
        assert 4 <= len(list(copy.decode(video=0))) == copy.streams.video[0].frames


def test_hevc_with_a_dead_microphone_keeps_its_picture(reviewer):
    desk, state, video = reviewed(
        reviewer, "a.mov", recording("mov", "aac", "libx265", samples=np.zeros(96000, np.int16))
    )
    assert (state["picture"], state["problem"]) == ("ready", "the recording is silent")
    assert dark_times(desk.fetch(video).body) == []
    with av.open(io.BytesIO(desk.fetch(video).body)) as copy:
        assert [track.codec_context.name for track in copy.streams] == ["h264"]


def test_a_file_past_a_limit_is_refused_as_it_arrives(db, tmp_path):
    with pytest.raises(RefusedError, match="sample rate is 100 Hz"):
        upload(empty_case(), "a.wav", write(tmp_path / "a.wav", tone(1) / 32768, 100).read_bytes())
