"""What the server keeps of a camera's frames, and what a worker makes of them."""

from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.core.files.storage import default_storage
from django.utils import timezone

from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability, Role
from cdss.asgi import application
from cdss.camera import frames, intake
from cdss.camera.consumer import CameraConsumer
from cdss.camera.models import FilmedBay
from cdss.cases.actions.cases import start_in_bay
from cdss.cases.actions.corrections import correct
from cdss.cases.actions.entries import append_once, enter
from cdss.cases.actions.log import locked
from cdss.cases.actions.streams import open_stream, store_chunks
from cdss.cases.analysis import analysis_of
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job
from cdss.privacy.retention import lift_hold, place_hold
from cdss.protocol.corrections import Redact
from cdss.protocol.entries import End, Pause
from cdss.protocol.events import Watched
from cdss.protocol.facts import Outlook
from recognition.recogniser import Recogniser
from tests.films import accuracy, jpeg, script
from tests.people import client_as, token_client
from workers import tasks
from workers.watch import moments_of_case

TABLET = uuid4()


class Room:
    """A live case whose clock the test moves."""

    def __init__(self, monkeypatch):
        self.now = timezone.now()
        monkeypatch.setattr(timezone, "now", lambda: self.now)
        self.bay = Bay.objects.create(name="Filmed")
        FilmedBay.objects.create(bay=self.bay)
        start_in_bay(case_id := uuid4(), self.now, self.bay.pk)
        self.case = Case.objects.get(pk=case_id)
        self.sent = 0

    def film(self, *phases, sender=TABLET, **options):
        for phase in phases:
            self.sent += 1
            intake.take_frame(self.case.pk, sender, jpeg(phase, **{"seed": self.sent} | options))
            self.wait(1)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def tap(self, entry, ago_s=0):
        enter(self.case.pk, uuid4().hex, self.now - timedelta(seconds=ago_s), entry, "")

    def tidy(self):
        self.wait(3600)
        work(Job.Queue.CHORES)

    def state(self):
        return intake.state_of(self.case.pk, TABLET)["state"]

    def files(self):
        return len(default_storage.listdir(f"{self.case.pk}/frames")[1])


@pytest.fixture
def room(db, monkeypatch):
    return Room(monkeypatch)


def work(queue=Job.Queue.LIVE):
    while job := jobs.claim(queue):
        tasks.run(job, Recogniser())


def test_only_an_administrator_allows_a_camera_and_until_then_nothing_is_kept(room):
    address = f"/settings/cameras/{room.bay.pk}/"
    client_as(Role.ADMINISTRATOR).post(address, {"allowed": "no"})
    assert client_as(Role.CLINICIAN).post(address, {"allowed": "yes"}).status_code == 403
    room.film("primary")
    assert (room.state(), frames.times(room.case)) == ("not_allowed", [])


def test_no_frame_is_kept_from_a_pause_even_one_reported_late_nor_after_the_end(room):
    room.film(*["primary"] * 5)
    room.tap(Pause(paused=True), ago_s=2.5)
    room.film("primary")
    assert room.state() == "paused"
    room.tap(Pause(paused=False))
    room.film("primary")
    room.tap(End())
    room.film("primary")
    room.tidy()
    assert (frames.times(room.case), room.files(), room.state()) == ([0, 1, 2, 6], 4, "ended")


def test_a_pause_and_its_end_that_are_both_reported_late_keep_the_frames_after_it(room):
    room.film(*["primary"] * 6)
    room.tap(Pause(paused=True), ago_s=4.5)
    room.tap(Pause(paused=False), ago_s=2.5)
    room.tidy()
    assert frames.times(room.case) == [0, 1, 4, 5]


def test_a_late_pause_deletes_nothing_until_a_legal_hold_is_lifted(room):
    room.film(*["primary"] * 3)
    place_hold(room.case.pk, "Inquest", "Pat")
    room.tap(Pause(paused=True), ago_s=3)
    room.tidy()
    assert room.files() == 3
    lift_hold(room.case.pk)
    room.tidy()
    assert room.files() == 0


def test_a_microphone_alone_sets_a_watcher_going_and_gives_it_whole_seconds(room, monkeypatch):
    monkeypatch.setenv("CDSS_WATCHER", "any.safetensors")
    open_stream(room.case.pk, stream_id := uuid4(), room.now, "Tablet")
    store_chunks(room.case.pk, stream_id, 0, np.repeat(np.arange(1, 26, dtype="<i2"), 1600).tobytes())
    stream = room.case.recordings.get()
    stream.recognised_s = stream.length_s
    stream.save(update_fields=["recognised_s"])
    assert room.case.jobs.filter(kind="watch").exists()
    sounds = [moment.sound for moment in moments_of_case(room.case, 0, 3)]
    assert [each is not None and (each[0], each[-1]) for each in sounds] == [False, (1, 10), (11, 20), False]


def test_redaction_reaches_the_frames(room):
    room.film(*["primary"] * 9)
    correct(room.case.pk, "cut", 1.5, Redact(end=7.5), "A reviewer")
    assert (frames.times(room.case), room.files()) == ([0, 1, 8], 3)
    assert (frames.jpeg_at(room.case, 1.2), frames.jpeg_at(room.case, 6)) == (jpeg("primary", 2), None)


def test_no_frame_is_taken_in_what_remains_of_a_redacted_stretch(room):
    room.film(*["primary"] * 3)
    correct(room.case.pk, "cut", 1.5, Redact(end=4.5), "A reviewer")
    room.film(*["primary"] * 3)
    assert frames.times(room.case) == [0, 1, 5]


def test_a_flood_of_messages_is_dropped_before_any_work(db, monkeypatch):
    camera, taken = CameraConsumer(), []
    camera.scope, camera._is_filming = {"url_route": {"kwargs": {"case_id": uuid4()}}}, True
    monkeypatch.setattr(intake, "take_frame", lambda case_id, sender, jpeg: taken.append(jpeg))
    monkeypatch.setattr(intake, "turn_off", lambda *_: taken.append("off"))
    for second, message in [(1, b"a"), (1.1, b"b"), (1.2, "x"), (1.3, "off"), (1.4, "off"), (2, b"c")]:
        monkeypatch.setattr("cdss.camera.consumer.monotonic", lambda second=second: second)
        async_to_sync(camera.receive)(*((message, None) if isinstance(message, str) else (None, message)))
    assert taken == [b"a", "off", b"c"]


def test_every_way_of_not_seeing_is_told(room):
    states = [room.state()]
    for step in (
        lambda: room.film("primary"),
        lambda: room.film("primary", dark=True),
        lambda: room.film(*["primary"] * 10, seed=0),
        lambda: room.wait(3),
        lambda: intake.turn_off(room.case.pk, TABLET),
    ):
        step()
        states.append(room.state())
    assert states == ["off", "on", "dark", "frozen", "lost", "off"]


def test_one_camera_has_the_case_until_it_is_lost_and_sends_at_a_limited_rate(room):
    assert [intake.take_frame(room.case.pk, TABLET, jpeg("primary")) for _ in range(2)] == [True, False]
    room.film(*["primary"] * 5, sender=uuid4())
    assert frames.times(room.case) == [0, 3, 4]
    assert intake.state_of(room.case.pk, TABLET)["elsewhere"]


def test_a_worker_follows_the_frames_and_goes_on_from_the_database(room, watcher_file, monkeypatch):
    monkeypatch.setenv("CDSS_WATCHER", str(watcher_file))
    seconds = script(200, 4, 9)
    for part in (seconds[:3], seconds[3:4], seconds[4:]):
        room.film(*part)
        work()
    result = analysis_of(room.case)
    assert (accuracy(result["progress"], seconds) > 0.9, result["pending"], result["problems"]) == (True, False, [])
    assert result["models"][0].startswith("watcher-")


def test_a_watcher_that_replaces_another_in_mid_case_leaves_the_past_as_it_was(room, watcher_file, monkeypatch):
    monkeypatch.setenv("CDSS_WATCHER", str(watcher_file))
    room.film(*["primary"] * 4)
    with locked(room.case.pk) as case:
        append_once(case, "watched-3", 3, Watched(outlook=Outlook(phase="primary", remaining_s=60)), "")
    room.film(*["primary"] * 7)
    work()
    first, *later = room.case.events.filter(kind="watched").order_by("time").values_list("time", flat=True)
    assert first == 3 and later


def test_a_watcher_that_fails_is_told_but_does_not_count_as_deafness(room, monkeypatch):
    monkeypatch.setenv("CDSS_WATCHER", "missing.safetensors")
    room.film("primary")
    work()
    assert "missing.safetensors" in intake.state_of(room.case.pk, TABLET)["problem"]
    assert not room.case.jobs.filter(subject=room.case.pk).exclude(error="").exists()


def test_the_socket_is_for_the_bays_own_bedside_and_names_what_it_refuses(transactional_db, monkeypatch):
    room = Room(monkeypatch)

    @async_to_sync
    async def answer(client):
        headers = [(b"host", b"localhost"), (b"authorization", client.authorization.encode())]
        socket = WebsocketCommunicator(application, f"/ws/cases/{room.case.pk}/camera/", headers)
        if not (await socket.connect(30))[0]:
            return None
        await socket.send_to(bytes_data=b"not a picture")
        while (message := await socket.receive_json_from(30))["type"] != "refused":
            pass
        await socket.disconnect()
        return message["error"]

    assert "JPEG" in answer(token_client(Ability.BEDSIDE, bay_id=room.bay.pk))
    assert answer(token_client(Ability.BEDSIDE, bay_id=Bay.objects.create(name="Other").pk)) is None
    assert answer(token_client(Ability.READ_CASES)) is None
