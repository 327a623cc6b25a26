"""Against a real provider on loopback. tests/browser/test_administration.py does the same in Chromium."""

import httpx
import pytest
from django.test import Client

from cdss.accounts.models import Person, Provider
from cdss.accounts.roles import Role
from tests import identity_provider
from tests.people import client_as

ADDRESS = "/api/v1/identity-provider/"


@pytest.fixture(scope="module")
def issuer():
    with identity_provider.running() as address:
        yield address


@pytest.fixture
def configure(db, issuer):
    admin = client_as(Role.ADMINISTRATOR)
    fields = {"issuer": issuer, "client_id": "checklist", "client_secret": "the secret", "clinician_groups": "nurses"}
    return lambda **changes: admin.put(
        ADDRESS, fields | {"reviewer_groups": "x\n audit "} | changes, "application/json"
    )


def way_back(client, issuer, subject, **claims):
    httpx.put(f"{issuer}/users/{subject}", json=claims, trust_env=False).raise_for_status()
    start = client.get("/oidc/start/").url
    assert "code_challenge_method=S256" in start
    return httpx.post(start, data={"sub": subject}, trust_env=False).headers["Location"]


def role_after_sign_in(issuer, subject="pat", client=None, **claims):
    client = client or Client()
    client.get(way_back(client, issuer, subject, **claims))
    return role_of(client)


def role_of(client):
    return client.get("/api/v1/me/").json().get("role")


def test_the_role_follows_the_groups_at_each_sign_in(configure, issuer):
    configure()
    earlier = Client()
    assert role_after_sign_in(issuer, client=earlier, groups=["nurses", "audit"]) == "reviewer"
    assert role_after_sign_in(issuer, groups="nurses") == "clinician" == role_of(earlier)
    assert role_after_sign_in(issuer, groups=["porters", {"odd": 1}]) is None is role_of(earlier)
    assert Person.objects.filter(external=True).count() == 1


def test_groups_may_lie_in_a_nested_claim(configure, issuer):
    configure(groups_claim="realm_access.roles")
    assert role_after_sign_in(issuer, realm_access={"roles": ["audit"]}) == "reviewer"


def test_a_name_takes_over_no_account_and_a_removed_person_stays_out(configure, issuer):
    configure()
    local = Person.objects.get().user
    assert role_after_sign_in(issuer, local.username, groups=["nurses"], name=local.first_name) == "clinician"
    type(local).objects.exclude(pk=local.pk).update(is_active=False)
    assert role_after_sign_in(issuer, local.username, groups=["nurses"]) is None


def test_an_answer_works_once_and_only_in_the_browser_that_asked(configure, issuer):
    configure()
    client = Client()
    answer = way_back(client, issuer, "pat", groups=["nurses"])
    assert "mismatching_state" in Client().get(answer).text
    assert [client.get(answer).status_code for _ in range(2)] == [302, 403]
    assert "(unknown)" in Client().get("/oidc/callback/", {"error": "Ring this number"}).text


def test_an_id_token_with_another_nonce_is_refused(configure, issuer):
    configure()
    client = Client()
    start = httpx.URL(client.get("/oidc/start/").url).copy_set_param("nonce", "another")
    answer = httpx.post(start, data={"sub": "pat"}, trust_env=False).headers["Location"]
    assert "invalid_claim" in client.get(answer).text


def test_a_change_of_settings_keeps_the_secret_hidden_and_signs_its_people_out(configure, issuer):
    assert "the secret" not in configure().text
    assert role_after_sign_in(issuer, client=(client := Client()), groups=["nurses"])
    configure(client_secret="")
    assert (Provider.objects.get().client_secret, role_of(client)) == ("the secret", None)
    assert "the secret" not in client_as(Role.ADMINISTRATOR).get("/settings/identity-provider/").text


def test_settings_that_cannot_work_are_refused(configure, issuer):
    for field, changes in [
        ("issuer", {"issuer": "not an address"}),
        ("issuer", {"issuer": f"{issuer}/nothing-here"}),
        ("issuer", {"issuer": f"{issuer}/"}),
        ("scopes", {"scopes": "profile"}),
        ("clinician_groups", {"clinician_groups": "", "reviewer_groups": ""}),
    ]:
        assert list(configure(**changes).json()["fields"]) == [field]
    assert not Provider.objects.exists()
