"""Walks every route and socket with every kind of caller, and holds them to routes.txt."""

import re
from datetime import timedelta
from http.cookies import SimpleCookie
from pathlib import Path
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import get_resolver, path
from django.utils import timezone
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.everything.routes import routes
from cdss import routing, urls
from cdss.accounts import sockets
from cdss.accounts.access import needs
from cdss.accounts.models import AuditEntry, Bay
from cdss.accounts.roles import Ability, Role
from cdss.asgi import application
from cdss.cases.actions.cases import start_case
from tests.people import client_as, token_client

CALLERS = "-DTMICRA"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def read_table():
    lines = Path(__file__).with_name("routes.txt").read_text().splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return {
        (method, route): (who.replace(".", ""), notes)
        for who, methods, route, *notes in rows
        for method in methods.split(",")
    }


TABLE = read_table()
PAGES_AND_API = {key: row for key, row in TABLE.items() if key[0] != "SOCKET"}
SOCKETS = {route: who for (method, route), (who, _) in TABLE.items() if method == "SOCKET"}


class Ward:
    """The callers that belong to a bay all belong to the first."""

    def __init__(self):
        self.bay, self.other_bay = (Bay.objects.create(name=name).pk for name in ("Own", "Other"))
        now = timezone.now()
        self.earlier_case = start_case(uuid4(), now - timedelta(hours=1), bay_id=self.bay, live=True).pk
        self.case, self.other_case = (
            start_case(uuid4(), now, bay_id=bay, live=True).pk for bay in (self.bay, self.other_bay)
        )
        self.clients = {
            "-": Client(),
            "D": client_as(Role.DEVICE, bay_id=self.bay, kind="display"),
            "T": client_as(Role.DEVICE, bay_id=self.bay),
            "M": token_client(bay_id=self.bay),
            "I": token_client(),
            "C": client_as(Role.CLINICIAN),
            "R": client_as(Role.REVIEWER),
            "A": client_as(Role.ADMINISTRATOR),
        }

    def address(self, route, **chosen):
        known = {"case_id": self.case, "bay_id": self.bay, "kind": "adult"} | chosen
        return re.sub(
            r"<(\w+):(\w+)>", lambda part: str(known.get(part[2], uuid4() if part[1] == "uuid" else 999)), route
        )

    def ask(self, caller, method, route, **chosen):
        """The response and whether it was audited. Whatever it changed is undone."""
        client = self.clients[caller]
        cookies = SimpleCookie({name: cookie.value for name, cookie in client.cookies.items()})
        cache.clear()
        with transaction.atomic():
            response = client.generic(method, self.address(route, **chosen), "{}", "application/json")
            audited = AuditEntry.objects.exists()
            transaction.set_rollback(True)
        client.cookies = cookies
        return response, audited

    def socket(self, caller, route, origin="http://localhost", **chosen):
        client, headers = self.clients[caller], {"host": "localhost", "origin": origin}
        if hasattr(client, "authorization"):
            headers["authorization"] = client.authorization
        elif caller != "-":
            headers["cookie"] = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        return lambda: WebsocketCommunicator(application, self.address(route, **chosen), pairs)


@pytest.fixture
def ward(db):
    return Ward()


@async_to_sync
async def connects(make_socket):
    socket = make_socket()
    accepted, _ = await socket.connect(timeout=60)
    await socket.disconnect(timeout=60)
    return accepted


def test_the_table_knows_every_route_and_no_other():
    found = {("SOCKET", route) for route, _ in routes(routing.routes)}
    for route, view in routes(get_resolver().url_patterns):
        # A page that is a function may take any method.
        methods = [name for name in METHODS if hasattr(view.cls, name.lower())] if hasattr(view, "cls") else METHODS[:2]
        found |= {(method, route) for method in methods}
    assert not found - set(TABLE), f"say in routes.txt who may use {sorted(found - set(TABLE))}"
    assert not set(TABLE) - found


@pytest.mark.parametrize("caller", CALLERS)
def test_each_caller_reaches_its_routes_and_no_other_and_is_audited(ward, caller):
    faults = []
    for (method, route), (who, notes) in PAGES_AND_API.items():
        if "slow" in notes and caller in who[1:]:
            continue
        response, audited = ward.ask(caller, method, route)
        status = response.status_code
        let_in = status not in (401, 403) or "refuses" in notes
        if let_in != (caller in who) or (status >= 500 and "unready" not in notes):
            faults.append(f"{method} {route} answers {status}")
        must_audit = "case_id" in route or (method != "GET" and route.startswith("/api/"))
        if status < 400 and must_audit and not audited and "unaudited" not in notes:
            faults.append(f"{method} {route} is not audited")
        if "unsafe" in (policy := response["Content-Security-Policy"]) or "default-src 'self'" not in policy:
            faults.append(f"{method} {route} has a lax content policy")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("caller", "DTM")
def test_whoever_belongs_to_a_bay_reaches_no_other_bay_and_no_other_case(ward, caller):
    elsewhere = [("bay_id", ward.other_bay), ("case_id", ward.other_case), ("case_id", ward.earlier_case)]
    reached = [
        (method, route)
        for (method, route), (who, _) in PAGES_AND_API.items()
        for name, value in elsewhere
        if caller in who and name in route
        if ward.ask(caller, method, route, **{name: value})[0].status_code not in (403, 404, 405)
    ]
    assert reached == []
    for route in [route for (method, route), (who, _) in TABLE.items() if method == "GET" and caller in who]:
        if "slow" not in TABLE["GET", route][1]:
            content = ward.ask(caller, "GET", route)[0].getvalue()
            assert not any(str(case).encode() in content for case in (ward.other_case, ward.earlier_case)), route


def test_a_session_changes_nothing_without_its_csrf_token(ward):
    ward.clients["A"].handler.enforce_csrf_checks = True
    changes = [(method, route) for method, route in PAGES_AND_API if method != "GET"]
    assert [change for change in changes if ward.ask("A", *change)[0].status_code != 403] == []


def test_each_caller_opens_its_sockets_and_no_other(transactional_db, ward):
    for route, who in SOCKETS.items():
        assert "".join(caller for caller in CALLERS if connects(ward.socket(caller, route))) == who, route
        for origin in ("http://elsewhere.invalid", "http://localhost:1", "null", ""):
            assert not connects(ward.socket("A", route, origin)), route
        for caller in "DTM":
            for case in (ward.other_case, ward.earlier_case):
                assert not connects(ward.socket(caller, route, bay_id=ward.other_bay, case_id=case)), route
    assert not connects(ward.socket("A", "/ws/unknown/"))


def test_taking_access_away_closes_every_socket(transactional_db, ward, monkeypatch):
    monkeypatch.setattr(sockets, "CHECK_ACCESS_EVERY_S", 0.2)
    admin, users = ward.clients["A"], {caller: ward.clients[caller].user for caller in "TIC"}

    def revoke():
        admin.delete(f"/api/v1/devices/{users['T'].device.pk}/")
        admin.delete(f"/api/v1/tokens/{users['I'].token.pk}/")
        admin.put(f"/api/v1/people/{users['C'].person.pk}/", {"role": "clinician", "active": False}, "application/json")

    @async_to_sync
    async def closing_codes(makers):
        opened = [make() for make in makers]
        for socket in opened:
            assert (await socket.connect(timeout=60))[0]
        await sockets.in_thread(revoke)
        codes = set()
        for socket in opened:
            while (message := await socket.receive_output(timeout=60))["type"] != "websocket.close":
                pass
            codes.add(message["code"])
            await socket.disconnect(timeout=60)
        return codes

    makers = [ward.socket(caller, route) for route, who in SOCKETS.items() for caller in users if caller in who]
    assert closing_codes(makers) == {sockets.NO_ACCESS}


class HalfDeclared(APIView):
    @needs(Ability.SIGNED_IN)
    def get(self, request):
        return Response()

    def delete(self, request):
        return Response()


def test_what_declares_nothing_is_closed_to_an_administrator_too(db, settings):
    added = [path("page/", lambda request: HttpResponse()), path("api/half/", HalfDeclared.as_view())]
    settings.ROOT_URLCONF = type("Routes", (), {"urlpatterns": [*added, *urls.urlpatterns]})
    admin = client_as(Role.ADMINISTRATOR)
    answers = admin.get("/page/"), admin.delete("/api/half/"), admin.get("/api/half/")
    assert [answer.status_code for answer in answers] == [403, 403, 200]
