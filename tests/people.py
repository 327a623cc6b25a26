"""Clients and browser pages that are signed in with a given role."""

from uuid import uuid4

from django.conf import settings
from django.test import Client

from cdss.accounts.credentials import machine_user, new_person, new_token, user_of_bearer
from cdss.accounts.models import Bay, Device
from cdss.accounts.roles import Role


def user_as(role, name=None, bay_id=None, kind=Device.Kind.TABLET):
    name = name or f"A {Role(role).label.lower()}"
    if role != Role.DEVICE:
        return new_person(uuid4().hex, role, name)
    bay_id = bay_id or Bay.objects.get_or_create(name="Bay 1")[0].pk
    return Device.objects.create(user=machine_user(name), name=name, kind=kind, bay_id=bay_id).user


def client_as(role, **details):
    if role == Role.INTEGRATION:
        return token_client(**details)
    client = Client()
    client.user = user_as(role, **details)
    client.force_login(client.user, "django.contrib.auth.backends.ModelBackend")
    return client


def token_client(*scopes, name="A token", **limits):
    authorization = f"Bearer {new_token(name, scopes, **limits)}"
    client = Client(headers={"Authorization": authorization})
    client.user, client.authorization = user_of_bearer(authorization), authorization
    return client


def page_as(browser, url, role, **details):
    """For pytest-django's `live_server`. Beside Playwright, the database needs DJANGO_ALLOW_ASYNC_UNSAFE."""
    session = client_as(role, **details).cookies[settings.SESSION_COOKIE_NAME]
    context = browser.new_context(base_url=url, viewport={"width": 1280, "height": 900})
    context.add_cookies([{"name": session.key, "value": session.value, "url": url}])
    return context.new_page()
