import json
from datetime import timedelta
from uuid import uuid4

import av
import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.utils import timezone

from cdss.cases.actions.entries import enter
from cdss.cases.actions.streams import close_stream, open_stream, store_chunks
from cdss.cases.files import sound
from cdss.cases.files.storage import on_disk
from cdss.cases.models import Case, Job, Recording
from cdss.privacy.erasure import expire
from cdss.privacy.retention import choose, place_hold
from cdss.protocol.entries import End, Enter
from cdss.review.media import uploads
from tests.review.cases import Desk, empty_case, upload, work
from tests.review.recordings import dark_times, loud_seconds, recording, tone

HEARS = [(0.2, 1.5, "hr 120"), (2.2, 3.5, "her name is Quixote, sbp 90"), (4.2, 5.5, "airway done")]


def redact(desk, start, end):
    return desk.send("post", "redactions/", {"start": start, "end": end})


def files_of(case):
    """Every file of the case but its raw samples, decrypted."""
    folder = on_disk(str(case.pk))
    names = [f"{case.pk}/{path.relative_to(folder)}" for path in folder.rglob("*") if path.is_file()]
    files = {}
    for name in (name for name in names if not name.endswith(".pcm")):
        with default_storage.open(name) as file:
            files[name.rpartition(".")[2]] = file.read()
    return files


def samples_of(case):
    return sound.as_wav(case.recordings.get(), 0, 1000)


def in_the_database(word):
    rows = (row for model in apps.get_models() for row in model.objects.values())
    return [row for row in rows if word in json.dumps(row, default=str).lower()]


@pytest.fixture
def filmed(reviewer):
    def film(*formats, offset_s=None):
        desk = Desk(reviewer, empty_case())
        desk.video = f"recordings/{upload(desk.case, 'bay', recording(*formats), offset_s).pk}/video/"
        work(hears=HEARS)
        return desk

    return film


@pytest.mark.parametrize("formats", [("mp4", "aac", "libx264"), ("avi", "mp3", "mpeg4")], ids=["as it is", "copied"])
def test_nothing_of_a_redacted_stretch_of_video_survives_in_any_file(filmed, formats):
    desk = filmed(*formats)
    assert redact(desk, 2, 4).status_code == 201
    # Before any worker has run.
    assert loud_seconds(desk.fetch("sound/").body) == loud_seconds(samples_of(desk.case)) == [1, 1, 0, 0, 1, 1]
    assert desk.fetch(desk.video).status_code == 404
    assert desk.get("review/")["recordings"][0]["picture"] == "redacting"
    work()
    files = files_of(desk.case)
    assert files.keys() == {"upload", "levels"} and desk.fetch(desk.video).body == files["upload"]
    assert loud_seconds(files["upload"]) == [1, 1, 0, 0, 1, 1] and b"private title" not in files["upload"]
    assert dark_times(files["upload"]) == [tenths / 10 for tenths in range(20, 41, 2)]
    assert not any(files["levels"][20:40]) and all(files["levels"][42:58])
    assert not in_the_database("quixote")
    assert (3.5, "Systolic 90", "heard") in desk.labels("reading")


def test_a_second_redaction_keeps_the_first_and_both_follow_the_recordings_offset(filmed):
    desk = filmed("mp4", "aac", "libx264", offset_s=10)
    for start, end in [(0, 11), (14, 15)]:
        redact(desk, start, end)
        work()
    content = files_of(desk.case)["upload"]
    assert loud_seconds(content)[:6] == [0, 1, 1, 1, 0, 1]
    assert {0, 1, 4, 5} <= set(dark_times(content)) and not {1.4, 3.6, 5.4} & set(dark_times(content))


def test_an_upload_that_the_stretch_does_not_touch_is_left_alone(filmed):
    desk = filmed("mp4", "aac", "libx264", offset_s=10)
    before = files_of(desk.case)["upload"]
    redact(desk, 2, 4)
    assert desk.fetch(desk.video).body == before
    work()
    assert files_of(desk.case)["upload"] == before


def test_a_redaction_finds_its_stretch_in_the_second_of_two_joined_recordings(reviewer):
    desk = Desk(reviewer, empty_case())
    upload(desk.case, "joined.ts", recording("mpegts", "aac", "libx264") * 2)
    work(hears=HEARS)
    assert redact(desk, 8, 10.5).status_code == 201
    work()
    content = files_of(desk.case)["upload"]
    assert loud_seconds(content)[6:12] == [1, 1, 0, 0, 1, 1]
    assert len(dark := dark_times(content)) >= 12 and 7.8 < dark[0] < dark[-1] < 10.7


def test_a_sound_file_is_redacted_and_so_is_one_that_comes_later(filmed):
    desk = filmed("flac", "flac")
    redact(desk, 2, 4)
    work()
    assert loud_seconds(files_of(desk.case)["upload"]) == [1, 1, 0, 0, 1, 1]
    later = upload(desk.case, "second angle", recording("wav", "pcm_s16le"), 0)
    work()
    with default_storage.open(str(later.upload)) as file:
        assert loud_seconds(file.read()) == loud_seconds(desk.fetch("sound/").body)[:6] == [1, 1, 0, 0, 1, 1]


def test_an_upload_that_cannot_be_rewritten_is_deleted(filmed, monkeypatch):
    def refuse(*_):
        raise av.InvalidDataError(1094995529, "unreadable")

    desk = filmed("avi", "mp3", "mpeg4")
    monkeypatch.setattr(uploads, "write_copy", refuse)
    redact(desk, 2, 4)
    work()
    assert files_of(desk.case).keys() == {"levels"}
    assert loud_seconds(desk.fetch("sound/").body) == [1, 1, 0, 0, 1, 1]


def test_a_redaction_that_has_failed_says_so_and_can_be_tried_again(filmed, monkeypatch):
    def refuse(*_):
        raise OSError(13, "Permission denied")

    desk = filmed("mp4", "aac", "libx264")
    redact(desk, 2, 4)
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "write_copy", refuse)
        while Job.objects.filter(queue=Job.Queue.MEDIA, due_at__isnull=False).update(due_at=timezone.now()):
            work()
    (state,) = desk.get("review/")["recordings"]
    assert state["picture"] == "failed" and "not yet redacted" in state["problem"] and "denied" in state["problem"]
    assert desk.fetch(desk.video).status_code == 404
    desk.ask("post", desk.video)
    work()
    assert 3 in dark_times(desk.fetch(desk.video).body)


def test_a_microphones_samples_are_redacted(reviewer):
    case, stream = empty_case(live=True, started_at=timezone.now() - timedelta(seconds=60)), uuid4()
    open_stream(case.pk, stream, case.started_at, "Tablet")
    store_chunks(case.pk, stream, 0, tone(4).tobytes())
    close_stream(case.pk, stream)
    enter(case.pk, "end", case.started_at + timedelta(seconds=5), End(), "Nurse")
    desk = Desk(reviewer, case)
    assert "still being recognised" in redact(desk, 1, 2).json()["detail"]
    case.jobs.all().delete()
    desk.get("waveform/")
    redact(desk, 1, 2)
    assert loud_seconds(samples_of(case)) == [1, 0, 1, 1] and files_of(case) == {}


def test_a_detail_that_was_confirmed_later_at_the_bedside_is_redacted_with_its_line(desk):
    for command in ("first", "second"):
        (allergy,) = desk.entries("detail")
        enter(
            desk.case.pk, command, timezone.now(), Enter(values=[allergy["value"]], replaces=[allergy["id"]]), "Nurse"
        )
    assert redact(desk, 8, 10).status_code == 201 and not in_the_database("penicillin")


def test_redacted_words_go_from_the_transcript_its_file_and_all_that_quotes_them(desk):
    (allergy,) = desk.entries("detail")
    desk.correct("enter", allergy["time"], values=[allergy["value"]], replaces=[allergy["id"]])
    desk.correct("reword", number=1, text="age 40, allergic to penicillin, she says")
    desk.ask("post", "comments/", {"time": 9, "text": "Penicillin, she said"}, **{"Idempotency-Key": "1"})
    desk.ask("post", "comments/", {"time": 50, "text": "Elsewhere"})
    work()
    assert redact(desk, 8, 10).status_code == 201
    assert not in_the_database("penicillin") and files_of(desk.case) == {}
    for path in ("timeline/", "timeline/?as_seen=true", "corrections/", "comments/", "analysis/"):
        assert b"penicillin" not in desk.fetch(path).body.lower()
    assert desk.get("comments/")[1]["text"] == "Elsewhere" and desk.get("timeline/")["age"] == 40
    desk.ask("post", "reanalysis/")
    work()
    assert desk.get("timeline/")["age"] == 40


def test_a_legal_hold_stops_a_redaction(filmed):
    desk = filmed("flac", "flac")
    place_hold(desk.case.pk, "Inquest", "Pat")
    assert redact(desk, 2, 4).status_code == 409
    assert loud_seconds(samples_of(desk.case)) == [1] * 6 and in_the_database("quixote")


def test_a_case_can_be_reviewed_after_its_recordings_and_its_transcript_are_deleted(filmed):
    desk = filmed("avi", "mp3", "mpeg4")
    long_ago = timezone.now() - timedelta(days=40)
    Case.objects.update(started_at=long_ago)
    Recording.objects.update(created_at=long_ago)
    desk.case.events.update(created_at=long_ago)
    choose(30, 30, "Pat", confirm=True)
    for part in ("recordings", "transcripts"):
        expire(desk.case.pk, part)
    work()
    (state,) = desk.get("review/")["recordings"]
    assert (state["has_sound"], state["picture"]) == (False, "none") and desk.get("waveform/")["levels"] == []
    assert desk.fetch("sound/").status_code == desk.fetch(desk.video).status_code == 404
    assert all(line["erased"] for line in desk.get("timeline/")["lines"])
    desk.enter(1.5, replaces=["u1/hr"], hr=102)
    assert desk.ask("put", "sign-off/", {})["state"] == "signed_off" and not on_disk(str(desk.case.pk)).exists()
