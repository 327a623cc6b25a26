import re
from datetime import timedelta
from importlib import import_module

import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from cdss.accounts.credentials import administrator, new_link
from cdss.accounts.models import AuditEntry, Token
from cdss.accounts.roles import Ability, Role
from tests.people import client_as, token_client

PASSWORD = "three plain words"
JSON = "application/json"

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin():
    return client_as(Role.ADMINISTRATOR)


@pytest.fixture
def pat(admin):
    """Added on the page, and signed in with the password that she chose."""
    page = admin.post("/settings/people/", {"name": "Pat Okafor", "username": "pat", "role": "reviewer"})
    client = Client()
    assert client.get(re.search(r'readonly value="([^"]+)"', page.text)[1]).url == "/password/"
    assert client.post("/password/", {"new_password1": "short", "new_password2": "short"}).status_code == 400
    assert client.post("/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD}).status_code == 302
    client.address = f"/api/v1/people/{User.objects.get(username='pat').person.pk}/"
    return client


def sign_in(password, client=None, **more):
    return (client or Client()).post("/sign-in/", {"username": "pat", "password": password, **more})


def role_of(client):
    return client.get("/api/v1/me/").json().get("role")


def test_a_person_signs_in_with_a_password_and_lands_where_they_were_going(pat):
    client = Client()
    assert 'name="next" value="/cases/"' in client.get("/cases/").text
    assert sign_in(PASSWORD, client, next="/cases/").url == "/cases/"
    assert role_of(client) == "reviewer"
    assert client.session.get_expiry_age() == 12 * 3600
    for elsewhere in ("//elsewhere.invalid/", "https://elsewhere.invalid/", "/\\elsewhere.invalid", "no-such-name"):
        assert sign_in(PASSWORD, next=elsewhere).url == "/"


def test_five_wrong_passwords_lock_that_address_out_until_a_new_link(pat, admin):
    assert [sign_in("wrong").status_code for _ in range(5)] == [403] * 4 + [429]
    assert sign_in(PASSWORD).status_code == 429
    assert sign_in(PASSWORD, Client(REMOTE_ADDR="192.0.2.7")).status_code == 302
    assert AuditEntry.objects.filter(what="A password was refused for Pat Okafor").exists()
    assert admin.post(f"{pat.address}link/").status_code == 201
    assert (role_of(pat), sign_in(PASSWORD).status_code) == (None, 403)


def test_a_password_typed_as_the_username_stays_out_of_the_trail():
    Client().post("/sign-in/", {"username": PASSWORD, "password": "x"})
    assert AuditEntry.objects.get().what == "A password was refused for an unknown username"


def test_a_new_role_holds_at_once_and_removed_access_does_not_come_back_with_the_person(pat, admin):
    admin.put(pat.address, {"role": "clinician", "active": True}, JSON)
    assert role_of(pat) == "clinician"
    for active in (False, True):
        assert admin.put(pat.address, {"role": "clinician", "active": active}, JSON).json()["active"] == active
    assert (role_of(pat), sign_in(PASSWORD).status_code) == (None, 403)


def test_the_only_administrator_stays_one(admin):
    refusal = admin.post(f"/settings/people/{admin.user.person.pk}/", {"role": "reviewer", "active": "on"})
    assert "only administrator" in refusal.text
    refusal = admin.put(f"/api/v1/people/{admin.user.person.pk}/", {"role": "administrator", "active": False}, JSON)
    assert (refusal.status_code, role_of(admin)) == (400, "administrator")


def test_a_mistyped_name_on_the_command_line_makes_no_administrator(pat, monkeypatch):
    commands = import_module("cdss.cli.access")
    monkeypatch.setattr(commands, "open_database", lambda: None)
    assert "give --role" in CliRunner().invoke(commands.link, ["Pat Okafor"]).output
    for arguments, role in [
        (["Pat"], "reviewer"),
        ([], "administrator"),
        (["sam", "--role", "clinician"], "clinician"),
    ]:
        (client := Client()).get(CliRunner().invoke(commands.link, arguments).output.strip(), HTTP_HOST="localhost")
        assert role_of(client) == role


def test_a_username_is_taken_once(pat, admin):
    refusal = admin.post("/api/v1/people/", {"name": "Another", "username": "PAT", "role": "clinician"}, JSON)
    assert "username" in refusal.json()["fields"]


def test_an_administrator_is_asked_about_retention_at_the_first_sign_in_and_reminded_until_it_is_answered():
    client = Client()
    assert client.get(new_link(administrator("admin"))).url == "/set-up/"
    assert client.get(new_link(administrator("admin"))).url == "/"
    assert "choose how long" in client.get("/settings/").text
    assert client.post("/set-up/", {}).url == "/"
    assert "choose how long" not in client.get("/settings/").text


def test_a_token_is_hashed_scoped_expiring_and_revocable(admin, case):
    made = admin.post("/api/v1/tokens/", {"name": "Registry", "scopes": ["read_cases"], "days": 2}, JSON).json()
    client, address = Client(headers={"Authorization": f"Bearer {made['secret']}"}), f"/api/v1/cases/{case.pk}/"
    assert made["secret"] not in str(list(Token.objects.values())) + admin.get("/api/v1/tokens/").text
    assert client.get(address).status_code == 200
    assert "scope feed" in client.post("/api/v1/cases/", {}, JSON).json()["detail"]
    assert Token.objects.get().expires_at - timezone.now() > timedelta(days=1.9)
    Token.objects.update(expires_at=timezone.now())
    assert client.get(address).status_code == 401
    Token.objects.update(expires_at=None)
    assert admin.delete(f"/api/v1/tokens/{made['token']['id']}/").status_code == 204
    assert client.get(address).status_code == 401


def test_a_token_for_one_bay_has_no_scope_over_the_whole_site(admin):
    bay = admin.post("/api/v1/bays/", {"name": "Resus 9"}, JSON).json()["id"]
    refusal = admin.post("/settings/tokens/", {"name": "Microphone", "scopes": ["feed", "export"], "bay": bay})
    assert "cannot have the scope export" in refusal.text
    assert token_client(bay_id=bay).get("/api/v1/bays/").json()["results"] == [{"id": bay, "name": "Resus 9"}]


def test_the_api_sets_the_site_up_as_the_pages_do():
    api = token_client(Ability.MANAGE_SITE)
    assert api.put("/api/v1/settings/", {"silent": True}, JSON).json() == api.get("/api/v1/settings/").json()
    assert "bay" in api.post("/api/v1/devices/", {"name": "Tablet"}, JSON).json()["fields"]
    bay = api.post("/api/v1/bays/", {"name": "Resus 9"}, JSON).json()["id"]
    pairing, tablet = api.post("/api/v1/devices/", {"name": "Tablet", "bay": bay}, JSON).json(), Client()
    tablet.get(pairing["link"])
    assert tablet.get("/api/v1/me/").json()["bay"] == bay
    api.delete(f"/api/v1/devices/{pairing['device']['id']}/")
    assert role_of(tablet) is None


def test_the_api_previews_and_publishes_a_protocol():
    api, address = token_client(Ability.MANAGE_SITE), "/api/v1/protocols/adult/"
    draft = {"based_on": 1, "document": api.get(address).json()["document"]}
    assert "nothing to publish" in api.post(f"{address}versions/", draft, JSON).json()["detail"]
    draft["document"]["rules"][0]["title"] = "Another title"
    assert len(api.post(f"{address}preview/", draft, JSON).json()["changes"]) == 1
    assert [api.post(f"{address}versions/", draft, JSON).status_code for _ in range(2)] == [201, 409]
    assert api.get(f"{address}versions/2/").json()["document"] == draft["document"]
    draft["document"]["rules"][0]["title"] = None
    assert "document.rules.0.title" in api.post(f"{address}preview/", draft, JSON).json()["fields"]
