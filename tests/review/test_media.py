import asyncio
import io
from datetime import timedelta
from uuid import uuid4

import av
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import RequestFactory
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.accounts.models import AuditEntry
from cdss.api.ranges import ranged
from cdss.cases.actions.streams import open_stream, store_chunks
from cdss.cases.models import Job
from tests.films import film
from tests.review.cases import Desk, empty_case, upload, work
from tests.review.recordings import dark_times, loud_seconds, recording, tone

CONTENT = bytes(range(100))


def answer(header, read=lambda first, end: iter([CONTENT[first:end]])):
    return ranged(RequestFactory().get("/", headers={"Range": header}), len(CONTENT), read, "audio/wav")


@pytest.mark.parametrize(
    ("header", "status", "span", "content"),
    [
        ("bytes=0-1", 206, "0-1", CONTENT[:2]),
        ("bytes=90-", 206, "90-99", CONTENT[90:]),
        ("bytes=90-500", 206, "90-99", CONTENT[90:]),
        ("bytes=-3", 206, "97-99", CONTENT[97:]),
        ("bytes=-500", 206, "0-99", CONTENT),
        ("bytes=100-", 416, "*", b""),
        ("bytes=-0", 416, "*", b""),
        ("bytes=5-2", 200, None, CONTENT),
        ("bytes=0-1,5-6", 200, None, CONTENT),
        ("", 200, None, CONTENT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ranges(header, status, span, content):
    response = answer(header)
    assert (response.status_code, response.getvalue()) == (status, content)
    assert response.get("Content-Range") == (span and f"bytes {span}/100")


@settings(derandomize=True, max_examples=100, database=None, deadline=None)
@given(st.from_regex(r"bytes=[0-9, -]{0,8}", fullmatch=True))
def test_any_range_is_answered_with_the_bytes_that_the_answer_names(header):
    response = answer(header)
    if response.status_code != 416:
        first, last = map(int, response.get("Content-Range", "bytes 0-99/")[6:].split("/")[0].split("-"))
        assert response.getvalue() == CONTENT[first : last + 1] and int(response["Content-Length"]) == last + 1 - first


def test_under_asgi_a_file_is_read_only_as_far_as_it_is_sent(db):
    reads = []

    async def first_chunk():
        return await anext(aiter(answer("", lambda first, end: (reads.append(n) or b"x" for n in range(first, end)))))

    assert asyncio.run(first_chunk()) == b"x" and reads == [0]


def test_several_recordings_play_as_one_in_the_cases_time(reviewer):
    desk = Desk(reviewer, empty_case())
    upload(desk.case, "one.wav", recording("wav", "pcm_s16le", seconds=2), offset_s=0)
    upload(desk.case, "two.flac", recording("flac", "flac", seconds=3), offset_s=5)
    work()
    whole = desk.fetch("sound/").body
    assert loud_seconds(whole) == [1, 1, 0, 0, 0, 1, 1, 1]
    assert loud_seconds(desk.fetch("sound/?seconds=9").body)[-2:] == [1, 0]
    for first, last in [(0, 1), (41, 46), (45, 200_000), (160_043, 160_046), (len(whole) - 1, len(whole) - 1)]:
        assert desk.fetch("sound/", Range=f"bytes={first}-{last}").body == whole[first : last + 1]
    assert [level > 0 for level in desk.get("waveform/")["levels"]] == [True] * 20 + [False] * 30 + [True] * 30
    assert AuditEntry.objects.filter(action="playback", case_id=desk.case.pk).count() == 1


def test_a_running_microphone_can_be_played_and_its_waveform_grows(reviewer):
    case, stream = empty_case(live=True, started_at=timezone.now() - timedelta(seconds=60)), uuid4()
    open_stream(case.pk, stream, case.started_at + timedelta(seconds=1), "Tablet")
    desk = Desk(reviewer, case)
    for second in range(2):
        store_chunks(case.pk, stream, 10 * second, tone(1).tobytes())
        assert [level > 0 for level in desk.get("waveform/")["levels"]] == [False] * 10 + [True] * 10 * (second + 1)
    assert loud_seconds(desk.fetch("sound/").body) == [0, 1, 1]


def test_a_cameras_frames_are_served_until_they_are_redacted(desk):
    for time in (10.25, 20.5):
        frame = desk.case.frames.create(time=time, sender=uuid4(), digest=0, is_dark=False)
        default_storage.save(frame.file_name, ContentFile(b"at %f" % time))
    assert desk.get("frames/") == [10.25, 20.5] and desk.fetch("frame/?at=21").body == b"at 20.500000"
    desk.ask("post", "redactions/", {"start": 20, "end": 21})
    assert desk.fetch("frame/?at=21").status_code == 404 and desk.get("review/")["frames"] == 1


def test_a_film_with_no_sound_is_played_and_redacted(reviewer, tmp_path):
    film(tmp_path / "bay.mkv", ["primary"] * 4)
    desk = Desk(reviewer, empty_case())
    stored = upload(desk.case, "bay.mkv", (tmp_path / "bay.mkv").read_bytes())
    work()
    desk.ask("post", "redactions/", {"start": 1, "end": 2})
    work()
    assert dark_times(desk.fetch(f"recordings/{stored.pk}/video/").body) == [1, 1.5, 2]
    assert not desk.get("review/")["recordings"][0]["has_sound"]


def test_a_transcript_has_no_sound(desk):
    assert desk.fetch("sound/").status_code == 404 and desk.get("waveform/")["levels"] == []


def test_a_video_that_every_browser_plays_is_served_as_it_is(reviewer):
    desk, content = Desk(reviewer, empty_case()), recording("mp4", "aac", "libx264")
    stored = upload(desk.case, "bay.mp4", content)
    work()
    assert desk.fetch(f"recordings/{stored.pk}/video/").body == content
    assert desk.fetch(f"recordings/{stored.pk}/video/", Range="bytes=10-19").body == content[10:20]
    assert Desk(reviewer, empty_case()).fetch(f"recordings/{stored.pk}/video/").status_code == 404


@pytest.mark.parametrize(
    ("container", "sound", "picture", "options"),
    [
        ("avi", "mp3", "mpeg4", {}),
        ("webm", "libopus", "libvpx", {}),
        ("mpegts", "aac", "libx264", {"starts_s": 1000}),
        ("mov", "pcm_s16le", "mpeg4", {"rotation": 90}),
    ],
)
def test_any_other_video_gets_a_copy_that_safari_plays(reviewer, container, sound, picture, options):
    desk = Desk(reviewer, empty_case())
    stored = upload(desk.case, f"bay.{container}", recording(container, sound, picture, **options))
    work(Job.Queue.BATCH)
    assert desk.get("review/")["recordings"][0]["picture"] == "preparing"
    work()
    assert desk.get("review/")["recordings"][0]["picture"] == "ready"
    with av.open(io.BytesIO(desk.fetch(f"recordings/{stored.pk}/video/").body)) as copy:
        assert [track.codec_context.name for track in copy.streams] == ["h264", "aac"] and "mp4" in copy.format.name
        frames = list(copy.decode(video=0))
    assert (frames[0].format.name, frames[0].rotation) == ("yuv420p", options.get("rotation", 0))
    assert len(frames) == 30 and frames[0].time < 0.3 and frames[-1].time == pytest.approx(5.9, abs=0.25)
