"""Against a provider on loopback. tests/browser/test_administration.py signs in through it in Chromium."""

import httpx
import pytest
from django.contrib.auth.models import User
from django.test import Client
from joserfc.jwk import RSAKey

from cdss.accounts.models import Person, Provider
from cdss.accounts.roles import Role
from tests import identity_provider
from tests.identity_provider import CLIENT_ID, SECRET
from tests.people import client_as

GROUPS = {"clinician_groups": "nurses", "reviewer_groups": "surgeons\n audit "}


@pytest.fixture(scope="module")
def provider():
    with identity_provider.running() as running:
        yield running


@pytest.fixture(autouse=True)
def configure(db, provider):
    admin = client_as(Role.ADMINISTRATOR)
    fields = {"issuer": provider.issuer, "client_id": CLIENT_ID, "client_secret": SECRET, **GROUPS}

    def put(**changes):
        return admin.put("/api/v1/identity-provider/", fields | changes, "application/json")

    assert put().status_code == 200
    return put


def way_back(client, provider, **claims):
    provider.claims = {"sub": "pat"} | claims
    return httpx.post(client.get("/oidc/start/").url, trust_env=False).headers["Location"]


def role_after_sign_in(provider, client=None, **claims):
    client = client or Client()
    client.get(way_back(client, provider, **claims))
    return role_of(client)


def role_of(client):
    return client.get("/api/v1/me/").json().get("role")


def test_the_role_follows_the_groups_at_each_sign_in(provider):
    earlier = Client()
    assert role_after_sign_in(provider, earlier, groups=["nurses", "audit"]) == "reviewer"
    assert role_after_sign_in(provider, groups="nurses") == "clinician" == role_of(earlier)
    assert role_after_sign_in(provider, groups=["porters", {"odd": 1}]) is None is role_of(earlier)
    assert Person.objects.filter(external=True).count() == 1


def test_groups_may_lie_in_a_nested_claim_or_in_the_user_info(configure, provider, monkeypatch):
    configure(groups_claim="realm_access.roles")
    assert role_after_sign_in(provider, realm_access={"roles": ["audit"]}) == "reviewer"
    monkeypatch.setattr(provider, "user_info", {"realm_access": {"roles": ["nurses"]}})
    assert role_after_sign_in(provider) == "clinician"
    provider.user_info["sub"] = "somebody else"
    assert role_after_sign_in(provider) is None


def test_a_name_takes_over_no_account_and_a_removed_person_stays_out(provider):
    local = User.objects.get()
    claims = {"sub": local.username, "preferred_username": local.username, "groups": ["nurses"]}
    assert role_after_sign_in(provider, **claims) == "clinician"
    User.objects.exclude(pk=local.pk).update(is_active=False)
    assert role_after_sign_in(provider, **claims) is None


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider):
    client = Client()
    answer = way_back(client, provider, groups=["nurses"])
    assert "mismatching_state" in Client().get(answer).text
    assert [client.get(answer).status_code for _ in range(2)] == [302, 403]
    assert "(unknown)" in Client().get("/oidc/callback/", {"error": "Ring this number"}).text


@pytest.mark.parametrize("fault", [{"nonce": "old"}, {"aud": "another client"}, {"iss": "another"}, {"exp": 1}])
def test_an_id_token_that_is_not_for_this_sign_in_is_refused(provider, fault):
    client = Client()
    assert "was not accepted" in client.get(way_back(client, provider, groups=["nurses"], **fault)).text
    assert role_of(client) is None


def test_an_id_token_under_another_key_is_refused(provider, monkeypatch):
    monkeypatch.setattr(provider, "signing_key", RSAKey.generate_key(2048))
    assert role_after_sign_in(provider, groups=["nurses"]) is None


def test_a_change_of_settings_keeps_the_secret_hidden_and_signs_people_out_if_it_could_end_a_role(configure, provider):
    assert role_after_sign_in(provider, client := Client(), groups=["nurses"])
    assert SECRET not in configure(client_secret="", name="Staff", clinician_groups="nurses\nmedics").text
    assert role_of(client) == "clinician"
    configure(client_secret="", clinician_groups="medics")
    assert (Provider.objects.get().client_secret, role_of(client)) == (SECRET, None)
    assert SECRET not in client_as(Role.ADMINISTRATOR).get("/settings/identity-provider/").text
    configure(client_secret="", client_id="another")
    assert Provider.objects.get().client_secret == ""


def test_settings_that_cannot_work_are_refused(configure, provider):
    saved = list(Provider.objects.values())
    for field, changes in [
        ("issuer", {"issuer": "not an address"}),
        ("issuer", {"issuer": f"{provider.issuer}/nothing-here"}),
        ("issuer", {"issuer": f"{provider.issuer}/"}),
        ("scopes", {"scopes": "profile"}),
        ("clinician_groups", dict.fromkeys(GROUPS, "")),
    ]:
        assert list(configure(**changes).json()["fields"]) == [field]
    assert list(Provider.objects.values()) == saved
