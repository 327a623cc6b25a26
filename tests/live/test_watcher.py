"""One watcher serves all the screens of a process."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from threading import Event
from types import SimpleNamespace
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.contrib.auth.models import User
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cdss.accounts import sockets
from cdss.accounts.access import Access
from cdss.accounts.identity import identify, unchanged
from cdss.accounts.models import Bay, Person, Token
from cdss.accounts.roles import Role
from cdss.accounts.sockets import in_thread
from cdss.asgi import application
from cdss.cases.access import cases_within
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.actions.streams import open_stream
from cdss.cases.models import Case, Job
from cdss.live import pictures, watcher
from cdss.live.consumer import ScreenConsumer
from cdss.live.feed import Feed
from cdss.live.nudges import Nudge
from cdss.live.survey import Subject, survey_of, with_new_events
from cdss.protocol.entries import Note
from tests.people import client_as, token_client, user_as
from tests.screens import shown


def busy_bay():
    bay = Bay.objects.create(name=uuid4().hex).pk
    case = start_case(uuid4(), timezone.now(), bay_id=bay, live=True)
    open_stream(case.pk, uuid4(), case.started_at, "tablet")
    return case


def note(case, text="a note"):
    return enter(case.pk, str(uuid4()), timezone.now(), Note(text=text), "Pat")


def headers_of(client):
    headers = {"host": "localhost", "origin": "http://localhost"}
    if hasattr(client, "authorization"):
        headers["authorization"] = client.authorization
    else:
        headers["cookie"] = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
    return [(name.encode(), value.encode()) for name, value in headers.items()]


def queries(work, *args):
    with CaptureQueriesContext(connection) as made:
        work(*args)
    return len(made)


@asynccontextmanager
async def screen(headers, path):
    socket = WebsocketCommunicator(application, path, headers)
    assert (await socket.connect(timeout=60))[0]
    yield socket
    await socket.disconnect(timeout=60)


async def until(socket, kind, wanted=bool):
    async with asyncio.timeout(60):
        while not ((message := json.loads(await socket.receive_from(60)))["type"] == kind and wanted(message)):
            pass
    return message


def test_the_queries_of_a_beat_and_of_a_tick_do_not_grow_with_the_screens(db):
    cases, counts = [busy_bay() for _ in range(12)], []
    for followed in (cases[:1], cases):
        subjects = [subject for case in followed for subject in (Subject(case.bay_id), Subject(case_id=case.pk))]
        survey = survey_of(subjects)
        assert all(survey.sight_of(subject).streams for subject in subjects)
        nudged = [Nudge(case.pk, case.bay_id, note(case)) for case in followed]
        counts.append((queries(survey_of, subjects), queries(with_new_events, survey, nudged)))
    assert counts[0] == counts[1] and counts[0][1] == 0


def test_checking_access_takes_two_queries_however_many_sockets_are_open(db):
    clients = [client_as(role) for role in (Role.DEVICE, Role.CLINICIAN, Role.INTEGRATION) for _ in range(4)]
    identities = [identify({"headers": headers_of(client)}) for client in clients]

    class Socket(SimpleNamespace):
        minds_what_it_allows = True

    opened = [Socket(identity=identity) for identity in identities]
    assert [queries(sockets.no_longer_admitted, some) for some in (opened[:1], opened)] == [2, 2]


@pytest.mark.parametrize(
    ("role", "change"),
    [
        (Role.CLINICIAN, lambda client: client.logout()),
        (Role.CLINICIAN, lambda client: client.session.model.objects.update(expire_date=timezone.now())),
        (Role.CLINICIAN, lambda _: User.objects.update(password="another")),
        (Role.CLINICIAN, lambda _: User.objects.update(is_active=False)),
        (Role.CLINICIAN, lambda _: Person.objects.update(role=Role.REVIEWER)),
        (Role.DEVICE, lambda client: client.user.delete()),
        (Role.INTEGRATION, lambda _: Token.objects.update(expires_at=timezone.now())),
        (Role.INTEGRATION, lambda _: Token.objects.update(scopes=[])),
        (Role.INTEGRATION, lambda _: User.objects.update(last_login=timezone.now() - timedelta(days=1))),
    ],
)
def test_the_check_in_bulk_notices_each_change_of_access(db, role, change):
    client = client_as(role)
    identity = identify({"headers": headers_of(client)})
    assert unchanged([identity]) == {identity}
    change(client)
    assert unchanged([identity]) == set()


def test_a_socket_follows_just_the_cases_that_its_user_may_read(db):
    own, _ = busy_bay(), busy_bay()
    start_case(uuid4(), own.started_at - timedelta(hours=1), bay_id=own.bay_id, live=True)
    start_case(uuid4(), own.started_at, live=True, sample=True)
    start_case(uuid4(), own.started_at)
    for user in (user_as(Role.DEVICE, bay_id=own.bay_id), user_as(Role.CLINICIAN)):
        access, feeds = Access.of(user), {case: Feed(case_id=case.pk) for case in Case.objects.all()}
        survey = survey_of([feed.subject for feed in feeds.values()])
        assert {case for case, feed in feeds.items() if feed.allows(access, survey)} == set(cases_within(access))


def test_a_beat_names_the_other_bays_open_cases_but_not_to_a_wall(db):
    own, *others = busy_bay(), busy_bay(), busy_bay()
    Bay.objects.filter(pk=others[0].bay_id).update(name='Bay "2"')
    access = Access.of(user_as(Role.CLINICIAN))
    beats = [shown(Feed(own.bay_id, wall=wall), access)[-1] for wall in (False, True)]
    assert [beat["neighbours"] for beat in beats] == [[{"case": str(c.pk), "bay": c.bay.name} for c in others], []]


@pytest.mark.parametrize(("kind", "is_deaf"), [(Job.Kind.UNDERSTAND, True), ("summarise", False)])
def test_only_a_failure_of_recognition_is_shown_as_one(db, kind, is_deaf):
    case = busy_bay()
    Job.objects.update_or_create(kind=kind, subject=case.pk, defaults={"case": case, "error": "it broke"})
    beat = shown(Feed(case.bay_id), Access.of(user_as(Role.CLINICIAN)))[-1]
    answer = token_client().get(f"/api/v1/cases/{case.pk}/view/").json()
    assert [each["listening"]["state"] == "failed" for each in (beat, answer)] == [is_deaf] * 2


def test_a_case_that_nobody_ended_is_not_drawn_again_and_again_once_its_clock_has_stopped(db):
    subject = Subject(case_id=start_case(uuid4(), timezone.now() - timedelta(days=2), live=True).pk)
    sight = survey_of([subject]).sight_of(subject)
    assert not pictures.draw(sight, None).is_outdated(sight)


def test_a_change_is_drawn_once_for_all_its_screens_and_needs_no_beat(transactional_db, monkeypatch):
    case, headers, drawn, draw = busy_bay(), headers_of(token_client()), [], watcher.draw
    monkeypatch.setattr(watcher, "BEAT_S", 3600)
    monkeypatch.setattr(watcher.Picture, "is_outdated", lambda self, sight: sight.case.last_seq > self.seq)
    monkeypatch.setattr(watcher, "draw", lambda sight, bay: drawn.append(sight.case.last_seq) or draw(sight, bay))
    paths = [f"/ws/bays/{case.bay_id}/", f"/ws/cases/{case.pk}/", f"/ws/bays/{case.bay_id}/wall/"] * 2

    @async_to_sync
    async def notes_shown():
        async with AsyncExitStack() as stack:
            screens = [await stack.enter_async_context(screen(headers, path)) for path in paths]
            for each in screens:
                await until(each, "case")
            await in_thread(note, case)
            return [len((await until(each, "case"))["case"]["view"]["notes"]) for each in screens]

    assert notes_shown() == [1, 1, 0] * 2
    assert drawn == [0, 1]


@pytest.mark.parametrize("trouble", ["cannot be drawn", "takes no messages"])
def test_one_screens_trouble_holds_up_no_other(transactional_db, monkeypatch, trouble):
    bad, good, headers = busy_bay(), busy_bay(), headers_of(token_client())
    draw, send, met = watcher.draw, ScreenConsumer.send, Event()

    def failing(sight, bay):
        if sight.case == bad:
            met.set()
            raise ValueError
        return draw(sight, bay)

    async def stuck(self, message):
        if self.feed.subject.bay_id == bad.bay_id:
            met.set()
            await asyncio.Future()
        await send(self, message)

    if trouble == "cannot be drawn":
        monkeypatch.setattr(watcher, "draw", failing)
    else:
        monkeypatch.setattr(ScreenConsumer, "send", stuck)

    @async_to_sync
    async def notes_shown():
        async with screen(headers, f"/ws/bays/{good.bay_id}/") as socket, screen(headers, f"/ws/bays/{bad.bay_id}/"):
            assert await asyncio.to_thread(met.wait, 60)
            await in_thread(note, good)
            return (await until(socket, "case", lambda message: message["case"]["seq"]))["case"]["view"]["notes"]

    assert len(notes_shown()) == 1


@pytest.mark.parametrize("hangs", [False, True])
def test_no_beat_goes_out_while_the_database_cannot_be_read(transactional_db, monkeypatch, hangs):
    case, headers, back = busy_bay(), headers_of(token_client()), Event()
    monkeypatch.setattr(watcher, "BEAT_S", 0.02)
    monkeypatch.setattr(sockets, "CHECK_ACCESS_EVERY_S", 0.02)

    def failing(read):
        def fail(*args):
            if not back.wait(60 if hangs else 0):
                raise OperationalError
            return read(*args)

        return fail

    @async_to_sync
    async def seen():
        async with screen(headers, f"/ws/bays/{case.bay_id}/") as socket:
            await until(socket, "beat")
            monkeypatch.setattr(watcher, "ANSWER_WITHIN_S", 0.02 if hangs else 60)
            monkeypatch.setattr(watcher, "survey_of", failing(watcher.survey_of))
            monkeypatch.setattr(sockets, "unchanged", failing(sockets.unchanged))
            # An earlier survey may be slow enough to count as an outage, and still succeed.
            kinds = []
            async with asyncio.timeout(60):
                while kinds[-10:] != ["outage"] * 10:
                    kinds.append(json.loads(await socket.receive_from(60))["type"])
            back.set()
            await in_thread(note, case)
            await until(socket, "case", lambda message: message["case"]["view"]["notes"])
            return await until(socket, "beat")

    assert seen()["listening"]["stream"]


def test_a_tablet_that_follows_a_case_is_shut_out_when_the_next_patient_comes(transactional_db):
    case = busy_bay()
    headers = headers_of(client_as(Role.DEVICE, bay_id=case.bay_id))

    @async_to_sync
    async def closing_code():
        async with screen(headers, f"/ws/cases/{case.pk}/") as socket:
            await until(socket, "beat")
            await in_thread(start_case, uuid4(), timezone.now(), bay_id=case.bay_id, live=True)
            async with asyncio.timeout(60):
                while (message := await socket.receive_output(60))["type"] != "websocket.close":
                    pass
            return message["code"]

    assert closing_code() == sockets.NO_ACCESS
