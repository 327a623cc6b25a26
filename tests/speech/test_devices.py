"""Files as phones, browsers, telephones and field recorders write them, and as a power failure leaves them."""

import io
import struct
from base64 import b64decode
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from recognition.audio.decode import SAMPLE_RATE, Sound
from recognition.audio.truncation import lacks_bytes, unindexed_media
from recognition.errors import UnreadableFileError
from tests.speech.media import bursts, cut, likeness, read, tracks, write


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_mulaw"), ("a.ul", "pcm_mulaw"), ("a.al", "pcm_alaw")])
def test_telephone_sound_with_a_header_or_none(tmp_path, name, codec):
    samples, cut_short = read(write(tmp_path / name, bursts(rate=8000), 8000, codec))
    assert (len(samples), cut_short) == (6 * SAMPLE_RATE, None)
    assert likeness(samples) > 0.99


def test_the_pauses_of_a_mobile_call_are_no_damage(tmp_path):
    speech, comfort_noise, nothing = b"\x3c" + bytes(range(31)), b"\x44" + bytes(5), b"\x7c"
    (tmp_path / "a.amr").write_bytes(b"#!AMR\n" + (speech * 50 + comfort_noise + nothing * 49) * 2)
    samples, cut_short = read(tmp_path / "a.amr")
    assert (len(samples), cut_short) == (4 * SAMPLE_RATE, None)


@pytest.mark.parametrize("name", ["a", "a.mp3", "a.jpg", "a.ul"])
@pytest.mark.parametrize("suffix", ["wav", "m4a"])
def test_a_wrong_or_missing_extension(tmp_path, suffix, name):
    assert likeness(read(write(tmp_path / f"b.{suffix}", bursts()).rename(tmp_path / name))[0]) > 0.99


def test_a_track_that_cannot_be_decoded_is_passed_over(tmp_path):
    path = tracks(tmp_path / "a.mov", [bursts(), bursts()], "aac")
    before, _, index = path.read_bytes().rpartition(b"moov")
    # As a phone's spatial sound is.
    path.write_bytes(before + b"moov" + index.replace(b"mp4a", b"apac", 1).replace(b"wave", b"free", 1))
    with av.open(path) as file:
        assert file.streams.audio[0].codec_context is None
    assert likeness(read(path)[0]) > 0.99


@pytest.mark.parametrize("order", [1, -1])
def test_a_silent_track_is_passed_over(tmp_path, order):
    assert likeness(read(tracks(tmp_path / "a.mov", [0 * bursts(), bursts()][::order], "aac"))[0]) > 0.99


def test_microphones_on_tracks_of_their_own_are_all_heard(tmp_path):
    sounds = [np.r_[bursts(), 0 * bursts()], np.r_[0 * bursts(), bursts()]]
    samples, _ = read(tracks(tmp_path / "a.mov", sounds, "pcm_s24le", 48000))
    assert min(likeness(samples), likeness(samples[6 * SAMPLE_RATE :])) > 0.95


@pytest.mark.parametrize("stated", [0, 2 * SAMPLE_RATE], ids=["never written", "written a while ago"])
@pytest.mark.parametrize("rf64", ["never", "always"])
def test_a_wav_is_read_past_the_size_in_its_header(tmp_path, rf64, stated):
    path = write(
        tmp_path / "a.wav", np.c_[bursts(), -bursts(), 0 * bursts()], codec="pcm_s24le", options={"rf64": rf64}
    )
    assert read(path)[1] is None
    data, size = bytearray(path.read_bytes()), 9 * stated
    if rf64 == "always":
        struct.pack_into("<QQQ", data, 20, size, size, stated)
    else:
        struct.pack_into("<I", data, 4, size)
        struct.pack_into("<I", data, data.index(b"data") + 4, size)
    path.write_bytes(data)
    samples, cut_short = read(path)
    assert likeness(samples) > 0.99
    assert "cut short" in cut_short


def test_a_wav_that_states_no_size_is_not_said_to_be_cut_for_certain(tmp_path):
    data = bytearray(write(path := tmp_path / "a.wav", bursts()).read_bytes())
    for place in (4, data.index(b"data") + 4):
        struct.pack_into("<I", data, place, 0)
    path.write_bytes(data)
    assert read(path)[1] == "the file may be cut short, as its header was never finished: it holds 6.0 s of sound"


def stamped(path, times_ms):
    """A twentieth of a second of sound at each time."""
    with av.open(path, "w") as file:
        track = file.add_stream("pcm_s16le", SAMPLE_RATE, layout="mono")
        for time in times_ms:
            packet = av.Packet(b"\1\2" * (SAMPLE_RATE // 20))
            packet.stream, packet.time_base = track, Fraction(1, 1000)
            packet.pts, packet.dts, packet.duration = time, time, 50
            file.mux(packet)
    return path


def test_the_stalls_of_a_network_do_not_add_up(tmp_path):
    # Every two seconds, half a second of sound arrives late and all at once.
    times = [time if time % 2000 < 1500 else time + -time % 2000 for time in range(0, 60_000, 50)]
    samples, cut_short = read(stamped(tmp_path / "a.mka", times))
    assert (len(samples) / SAMPLE_RATE, cut_short) == (pytest.approx(60, abs=0.6), None)


def test_a_clock_that_has_run_all_day_makes_no_long_recording(tmp_path):
    samples, cut_short = read(stamped(tmp_path / "a.mka", range(80_000_000, 80_003_000, 50)))
    assert (len(samples), cut_short) == (3 * SAMPLE_RATE, None)


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.1, seconds * SAMPLE_RATE)


@pytest.mark.parametrize("suffix", ["webm", "mkv", "ogg", "flac", "mp3"])
def test_a_hole_in_the_middle_is_reported(tmp_path, suffix):
    data = bytearray(write(path := tmp_path / f"a.{suffix}", hiss(20), piped=True).read_bytes())
    size = len(data) // 8
    data[2 * size : 3 * size] = bytes(size)
    path.write_bytes(data)
    assert "damaged" in read(path)[1]


@pytest.mark.parametrize("suffix", ["webm", "ts"])
def test_a_pause_is_no_hole(tmp_path, suffix):
    assert read(write(tmp_path / f"a.{suffix}", hiss(6), gap_s=3))[1] is None


def test_the_tags_and_padding_of_joined_mp3s_are_no_hole(tmp_path):
    part = write(path := tmp_path / "a.mp3", hiss(3), piped=True).read_bytes()
    path.write_bytes(part + b"ID3\3\0\0\0\0\x40\0" + bytes(8192) + part)
    assert read(path)[1] is None
    path.write_bytes(part + bytes(8192))
    assert read(path)[1] is None


@pytest.mark.parametrize("tag", [b"iXML" + struct.pack("<I", 9000), b"ID3\3\0\0\0\0"])
def test_a_long_tag_after_a_wavs_sound_is_not_sound(tmp_path, tag):
    path = write(tmp_path / "a.wav", bursts())
    path.write_bytes(path.read_bytes() + tag + b"x" * 9000)
    samples, cut_short = read(path)
    assert (len(samples), cut_short) == (6 * SAMPLE_RATE, None)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_a_camera_that_writes_in_fragments_keeps_what_it_wrote(tmp_path, name):
    options = {"movflags": "empty_moov", "frag_duration": "1000000"}
    samples, cut_short = read(cut(tracks(tmp_path / name, [bursts(12)], "aac", options=options), 0.61))
    assert 5 < len(samples) / SAMPLE_RATE < 9
    assert "cut short" in cut_short


@pytest.mark.parametrize(("rate", "picture"), [(44100, None), (48000, "libx264"), (48000, "libx265")])
def test_speech_is_recovered_from_an_mp4_with_no_index(tmp_path, transcriber, vitals, rate, picture):
    room = np.random.default_rng(0).normal(0, 0.002, 14 * SAMPLE_RATE)
    room[: len(vitals)] += vitals / 32768
    sound = Sound(cut(tracks(tmp_path / "a.mp4", [room], "aac", rate, picture), 0.9))
    utterances = list(transcriber.transcribe(sound.blocks()))
    assert [utterance.end for utterance in utterances] == pytest.approx([2.12, 6.13, 9.42], abs=0.3)
    assert "82 over 50" in utterances[-1].text
    assert "recovered, but no picture" in sound.cut_short


def test_an_mp4_with_no_index_and_no_aac_says_so(tmp_path):
    with pytest.raises(UnreadableFileError, match="Only AAC"):
        Sound(cut(tracks(tmp_path / "a.mov", [bursts()], "alac", picture="libx264"), 0.7))


RECORD = """async () => {
  const context = new AudioContext(), tone = context.createOscillator();
  const recorder = new MediaRecorder(tone.connect(context.createMediaStreamDestination()).stream), chunks = [];
  tone.start();
  recorder.start(200);
  await new Promise((done) => recorder.ondataavailable = ({ data }) => {
    chunks.push(data);
    if (new Blob(chunks).size > 10000) done();
  });
  return btoa(String.fromCharCode(...new Uint8Array(await new Blob(chunks).arrayBuffer())));
}"""


def test_a_browsers_recording_which_states_no_length(require, tmp_path):
    path = tmp_path / "blob"
    with sync_playwright() as playwright:
        flags = ["--autoplay-policy=no-user-gesture-required"]
        page = playwright.chromium.launch(executable_path=require("chromium"), args=flags).new_page()
        path.write_bytes(b64decode(page.evaluate(RECORD)))
    assert Sound(path).duration_s is None
    samples, cut_short = read(path)
    assert np.abs(np.fft.rfft(samples, 8 * SAMPLE_RATE)).argmax() / 8 == pytest.approx(440, abs=10)
    assert cut_short is None
    path.write_bytes(path.read_bytes()[:7000] + bytes(8192))
    assert "cut short" in read(path)[1]


class InMemory(bytes):
    def open(self, mode):
        return io.BytesIO(self)


@pytest.fixture(scope="module")
def unindexed(tmp_path_factory):
    path = tracks(tmp_path_factory.mktemp("media") / "a.mp4", [bursts(3)], "aac", picture="libx264")
    return cut(path, 0.8).read_bytes()


MAGIC = [
    b"RIFF\0\0\0\0WAVE",
    b"RF64\0\0\0\0WAVE",
    b"riff",
    b"OggS",
    b"caff\0\1\0\0",
    b"\x1aE\xdf\xa3",
    b"\0\0\0\x08ftyp",
]
PARTS = [
    b"data",
    b"mdat",
    b"moov",
    b"\0" * 4,
    b"\xff" * 8,
    b"\0\0\0\1",
    b"\0\0\0\x08",
    b"\x08\0\0\0",
    b"\x80",
    b"OggS\0",
]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.sampled_from(MAGIC), st.lists(st.sampled_from(PARTS) | st.binary(max_size=5)), st.sampled_from([0, 5000]))
def test_any_row_of_parts_is_judged_and_holds_no_sound(magic, parts, zeros):
    file = InMemory(magic + b"".join(parts) + bytes(zeros))
    assert lacks_bytes(file) in (True, False)
    assert (unindexed_media(file.open("rb")) or 8) >= 8
    with pytest.raises(UnreadableFileError):
        read(file)


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.floats(0, 1), st.floats(0, 1), st.sampled_from(PARTS) | st.binary(max_size=40), st.integers(0, 9))
def test_recovery_always_ends_and_never_passes_for_a_whole_file(unindexed, share, place, noise, zeros):
    data = bytearray(unindexed[: 64 + int(len(unindexed) * share)] + bytes(zeros))
    data[(start := 64 + int(len(data) * place)) : start + len(noise)] = noise
    with suppress(UnreadableFileError):
        samples, cut_short = read(InMemory(data))
        assert len(samples) < 6 * SAMPLE_RATE
        assert "cut short" in cut_short
