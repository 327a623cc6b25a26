"""One picture a second, from any file."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import UnreadableFileError
from recognition.progress.training.examples import find_examples
from recognition.video.decode import Video, has_picture
from recognition.video.jpeg import read_jpeg
from recognition.video.pictures import picture_of
from tests.films import jpeg

LEVELS_A_SECOND = 20


def ramp(path, codec="libx264", rate=25, seconds=10, **options):
    """Its brightness tells the time."""
    with av.open(path, "w") as file:
        track = file.add_stream(codec, rate, {name: str(value) for name, value in options.items()})
        track.width, track.height, track.bit_rate = 64, 48, 2_000_000
        for number in range(round(rate * seconds)):
            level = round(30 + LEVELS_A_SECOND * number / rate)
            file.mux(track.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), level, np.uint8), "rgb24")))
        file.mux(track.encode())
    return Video(path)


def times(video):
    return np.array([(picture.pixels.mean() - 30) / LEVELS_A_SECOND for picture in video.pictures()])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("long-groups.mp4", {"g": 250, "sc_threshold": 0}),
        ("drifting.mkv", {"rate": Fraction(30000, 1001), "g": 30}),
        ("late-start.ts", {"g": 40}),
        ("no-times.h264", {"bf": 0}),
        ("old.avi", {"codec": "mpeg4"}),
        ("browser.webm", {"codec": "libvpx", "deadline": "realtime"}),
        ("slow.mp4", {"rate": 1}),
    ],
)
def test_each_second_has_a_picture_from_the_second_before_it_and_never_a_later_one(tmp_path, name, options):
    video = ramp(tmp_path / name, **options)
    late = np.arange(10) - times(video)[:10]
    assert late.min() > -0.15 and late.max() < 1.2
    assert (video.length_s(), video.cut_short) == (pytest.approx(10, abs=0.2), None)


def test_only_key_frames_are_decoded_where_each_second_has_one(tmp_path):
    video = ramp(tmp_path / "a.mp4", g=20, sc_threshold=0)
    assert (len(times(video)), video.frames_decoded) == (10, 11)


def test_recordings_that_were_joined_follow_each_other(tmp_path):
    ramp(path := tmp_path / "a.ts", g=25)
    path.write_bytes(path.read_bytes() * 2)
    assert times(Video(path))[[5, 15]] == pytest.approx(5, abs=1.1)


def test_a_cut_is_noticed(tmp_path):
    video = ramp(path := tmp_path / "a.mkv", g=25)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    assert 0 < video.length_s() < 9
    assert "cut short" in video.cut_short


def test_photographs_playlists_and_noise_are_not_video(tmp_path):
    ramp(tmp_path / "part.ts")
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{tmp_path}/part.ts\n#EXT-X-ENDLIST\n".encode()
    for name, content in {"a.jpg": jpeg("primary"), "a.m3u8": playlist, "a.mp4": b"noise" * 999, "b.mp4": b""}.items():
        (tmp_path / name).write_bytes(content)
        assert not has_picture(tmp_path / name), name


@pytest.mark.parametrize("degrees", [-90, 90, 180])
def test_a_phone_that_was_turned_gives_an_upright_picture(tmp_path, degrees):
    upright = np.zeros((48, 64, 3), np.uint8)
    upright[:24, :32] = 200
    stored = av.VideoFrame.from_ndarray(np.rot90(upright, -degrees // 90).copy(), "rgb24")
    with av.open(path := tmp_path / "a.mp4", "w") as file:
        track = file.add_stream("libx264", 1)
        track.width, track.height = stored.width, stored.height
        track.set_display_rotation(degrees)
        file.mux([*track.encode(stored), *track.encode()])
    [picture] = Video(path).pictures()
    assert picture.pixels.shape == (128, 160, 3)
    assert picture.pixels[:60, :75].min() > 150


def test_one_picture_in_a_videos_container_is_no_recording(tmp_path):
    with pytest.raises(UnreadableFileError, match="single picture"):
        ramp(tmp_path / "a.mp4", rate=1, seconds=1).length_s()


def test_training_refuses_a_video_that_is_cut_short(tmp_path):
    ramp(path := tmp_path / "a.mkv", g=25)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    (tmp_path / "a.csv").write_text("start,phase\n0,primary\n9,departure\n")
    with pytest.raises(UnreadableFileError, match=r"a\.mkv: the file is cut short"):
        find_examples([tmp_path], None)


def test_depth_keeps_differences_that_eight_bits_would_lose():
    near, far, hole = (
        picture_of(av.VideoFrame.from_ndarray(np.full((48, 64), mm, np.uint16), "gray16le")) for mm in (1800, 1900, 0)
    )
    assert near.is_depth and not near.is_dark and hole.is_dark
    assert np.abs(near.pixels.astype(int) - far.pixels).max() > 15


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 2000), st.binary(max_size=20), st.booleans())
def test_a_damaged_frame_is_read_or_refused(place, noise, is_cut):
    whole = jpeg("primary")
    try:
        picture = read_jpeg(whole[:place] + noise + (b"" if is_cut else whole[place + len(noise) :]))
    except UnreadableFileError as error:
        assert "JPEG" in str(error)
    else:
        assert picture.pixels.shape == (128, 160, 3)
