import subprocess
import sys
import wave

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.audio import limits
from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.errors import UnreadableFileError
from tests.speech.media import FORMATS, bursts, cut, likeness, read, write


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_healthy_file_is_read_whole(tmp_path, suffix):
    samples, cut_short = read(write(tmp_path / f"a.{suffix}", bursts(rate=48000), 48000))
    assert samples.dtype == np.int16
    assert len(samples) / SAMPLE_RATE == pytest.approx(6, abs=0.1)
    assert samples.std() == pytest.approx(bursts().std() * 32768, rel=0.1)
    assert cut_short is None


def test_our_own_format_comes_back_unchanged(tmp_path):
    original = np.rint(bursts() * 32768)
    assert np.array_equal(read(write(tmp_path / "a.wav", original / 32768))[0], original)


@pytest.mark.parametrize("rate", [8000, 11025, 44100, 192000])
def test_any_rate(tmp_path, rate):
    assert likeness(read(write(tmp_path / "a.wav", bursts(rate=rate), rate))[0]) > 0.99


@pytest.mark.parametrize("gain", [0.0004, 300])
def test_floats_far_below_or_above_full_scale(tmp_path, gain):
    assert likeness(read(write(tmp_path / "a.wav", bursts() * gain, codec="pcm_f32le"))[0]) > 0.999


@pytest.mark.parametrize("channels", [2, 3, 6, 8, 16])
def test_sound_on_one_channel_of_several(tmp_path, channels):
    sound = np.zeros((6 * SAMPLE_RATE, channels))
    sound[:, channels // 2] = bursts()
    samples, _ = read(write(tmp_path / "a.wav", sound))
    assert samples.max() == pytest.approx(16384, rel=0.05)


def test_channels_in_opposite_phase(tmp_path):
    samples, _ = read(write(tmp_path / "a.wav", np.c_[bursts(), -bursts()]))
    assert likeness(samples) > 0.99
    assert samples.max() == pytest.approx(16384, rel=0.05)


def test_a_loud_hiss_on_the_other_channel_is_left_out(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.2, 6 * SAMPLE_RATE)
    assert likeness(read(write(tmp_path / "a.wav", np.c_[hiss, bursts()]))[0]) > 0.98


def test_two_microphones_are_both_heard(tmp_path):
    quiet = np.zeros(6 * SAMPLE_RATE)
    samples, _ = read(write(tmp_path / "a.wav", np.c_[np.r_[bursts(), quiet], np.r_[quiet, bursts() / 10]]))
    assert likeness(samples) > 0.95
    assert likeness(samples[6 * SAMPLE_RATE :]) > 0.95


def test_a_gap_in_the_timestamps_keeps_later_sound_at_its_time(tmp_path):
    samples, cut_short = read(write(tmp_path / "a.mkv", bursts(), codec="pcm_s16le", gap_s=5))
    assert len(samples) / SAMPLE_RATE == pytest.approx(11, abs=0.01)
    assert not samples[int(3.2 * SAMPLE_RATE) : int(7.8 * SAMPLE_RATE)].any()
    assert cut_short is None


def test_joined_files_of_different_formats(tmp_path):
    first = write(tmp_path / "a.aac", bursts(rate=44100), 44100)
    second = write(tmp_path / "b.aac", np.c_[bursts(), bursts()])
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert len(read(first)[0]) / SAMPLE_RATE == pytest.approx(12, abs=0.3)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_picture_may_outlast_the_sound(tmp_path, suffix):
    samples, cut_short = read(write(tmp_path / f"a.{suffix}", bursts(), codec="aac", video_s=12))
    assert len(samples) / SAMPLE_RATE == pytest.approx(6, abs=0.2)
    assert cut_short is None


@pytest.mark.parametrize("suffix", ["wav", "webm", "mp3", "flac", "ogg", "aac", "avi"])
def test_no_false_alarm_when_the_length_is_missing_or_guessed(tmp_path, suffix):
    # A quiet start makes a guess from the bit rate far too long.
    sound = np.r_[np.zeros(20 * SAMPLE_RATE), np.random.default_rng(0).normal(0, 0.1, 10 * SAMPLE_RATE)]
    samples, cut_short = read(write(tmp_path / f"a.{suffix}", sound, piped=True, vbr=suffix == "mp3"))
    assert len(samples) / SAMPLE_RATE == pytest.approx(30, abs=0.2)
    assert cut_short is None


@pytest.mark.parametrize("share", [0.55, 0.9])
@pytest.mark.parametrize(
    "suffix", ["wav", "aiff", "flac", "mp3", "ogg", "webm", "mkv", "m4a", "avi", "aac", "caf", "w64"]
)
def test_a_file_that_is_cut_short_gives_what_it_has(tmp_path, suffix, share):
    options = {"movflags": "faststart"} if suffix == "m4a" else {}
    samples, cut_short = read(
        cut(write(tmp_path / f"a.{suffix}", bursts(20), codec=FORMATS.get(suffix, "pcm_s16le"), options=options), share)
    )
    assert 5 < len(samples) / SAMPLE_RATE < 19.5
    assert "cut short" in cut_short


@pytest.mark.parametrize("suffix", ["mp3", "webm"])
def test_a_cut_is_noticed_with_no_stated_length(tmp_path, suffix):
    assert "cut short" in read(cut(write(tmp_path / f"a.{suffix}", bursts(20), piped=True), 0.6123))[1]


def test_damage_in_the_middle_is_reported(tmp_path):
    data = bytearray(write(tmp_path / "a.m4a", bursts(20)).read_bytes())
    data[len(data) // 3 : len(data) // 2] = b"\xff" * (len(data) // 2 - len(data) // 3)
    (tmp_path / "a.m4a").write_bytes(data)
    samples, cut_short = read(tmp_path / "a.m4a")
    assert len(samples) / SAMPLE_RATE == pytest.approx(20, abs=0.2)
    assert "damaged" in cut_short


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.wav", lambda path: path.touch(), "is empty"),
        ("a.wav", lambda path: None, "No such file"),
        ("a.wav", lambda path: path.mkdir(), "Is a directory"),
        ("a.wav", lambda path: path.write_text("Dear colleague\n" * 99), "not audio or video"),
        ("a.mp3", lambda path: path.write_text("Dear colleague\n" * 99), "not audio or video"),
        ("a.mp4", lambda path: write(path, [0], video_s=1), "no sound track"),
        ("a.wav", lambda path: write(path, np.zeros(SAMPLE_RATE)), "silent"),
        ("a.mp3", lambda path: write(path, np.zeros((SAMPLE_RATE, 2))), "silent"),
        ("a.wav", lambda path: cut(write(path, bursts()), 0.0002), "cut short"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(UnreadableFileError, match=cause) as refusal:
        read(tmp_path / name)
    assert name not in str(refusal.value)


def test_a_header_with_no_samples(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
    with pytest.raises(UnreadableFileError, match="empty"):
        read(tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, text):
    write(tmp_path / "other.ts", bursts())
    (tmp_path / name).write_text(text)
    with av.open(tmp_path / name) as unguarded:
        assert next(unguarded.decode(audio=0)).samples
    with pytest.raises(UnreadableFileError):
        read(tmp_path / name)


def test_the_limit_of_length(tmp_path, monkeypatch):
    with pytest.raises(UnreadableFileError, match="12 hours"):
        Sound(write(tmp_path / "a.mkv", bursts(), gap_s=13 * 3600))
    monkeypatch.setattr(limits, "LONGEST_HOURS", 3 / 3600)
    with pytest.raises(UnreadableFileError, match="longer than"):
        read(write(tmp_path / "a.wav", bursts(), piped=True))


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("media")
    return {suffix: write(folder / f"a.{suffix}", np.c_[bursts(1), bursts(1)]) for suffix in FORMATS}


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from(list(FORMATS)), st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=8))
def test_a_damaged_header_is_read_or_refused(originals, suffix, changes):
    data = bytearray(originals[suffix].read_bytes())
    for position, byte in changes:
        data[position] = byte
    path = originals[suffix].with_stem("damaged")
    path.write_bytes(data)
    try:
        assert all(block.ndim == 1 and len(block) <= SAMPLE_RATE for block in Sound(path).blocks())
    except UnreadableFileError as refusal:
        assert str(refusal).startswith("the ")


def test_speech_recognition_starts_without_torch():
    check = "import sys, recognition.speech.live; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
