import pytest
from django.core.cache import cache
from django.test import Client

from cdss.accounts.credentials import new_link
from cdss.accounts.models import AuditEntry
from cdss.accounts.roles import Role
from tests.people import user_as

pytestmark = pytest.mark.django_db


def test_a_preview_leaves_a_link_unused(client):
    link = new_link(user_as(Role.CLINICIAN))
    client.head(link)
    for headers in (
        {"Sec-Purpose": "prefetch;prerender"},
        {"User-Agent": "Slackbot-LinkExpanding 1.0"},
        {"User-Agent": "Mozilla/5.0 (Windows NT 6.1; WOW64) SkypeUriPreview Preview/0.5"},
    ):
        assert "It has not been used" in client.get(link, headers=headers).text
    assert client.get("/api/v1/me/").status_code == 401
    client.get(link, headers={"User-Agent": "Mozilla/5.0 (Linux; Android 13; CUBOT X70) Chrome/120.0 Mobile"})
    assert client.get("/api/v1/me/").json()["role"] == Role.CLINICIAN


def test_a_refused_token_is_written_once_however_many_processes_see_it(client):
    assert client.get("/api/v1/me/").status_code == 401
    for _ in range(2):
        cache.clear()
        assert Client(headers={"Authorization": "Bearer cdss_mistyped"}).get("/api/v1/me/").status_code == 401
    assert list(AuditEntry.objects.values_list("actor", "action", "what", "address")) == [
        ("Unknown", "refused", "A token was refused", "127.0.0.1")
    ]
