"""Who is behind a socket or an upload. It is asked again while a socket is open, so that access can be taken away."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils import timezone

from cdss.accounts.access import Access
from cdss.accounts.credentials import use_is_noted, user_of_bearer


class Identity(NamedTuple):
    access: Access = Access()
    # The hash of the token, or of the password, whose change ends every session.
    secret: str = ""
    session_key: str | None = None


def access_of(scope: Mapping[str, Any]) -> Access:
    return identify(scope).access


def identify(scope: Mapping[str, Any]) -> Identity:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return Identity()
    if "authorization" in headers:
        return _identity_of(user_of_bearer(headers["authorization"]), None)
    # A browser sends its cookies from any site's page. The port counts: Channels' own check would ignore it.
    if urlsplit(headers.get("origin", "")).netloc.lower() != host.lower():
        return Identity()
    request = HttpRequest()
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    return _identity_of(auth.get_user(request), session_key)


def unchanged(identities: Collection[Identity]) -> set[Identity]:
    """Those that `identify` would give again, in two queries however many they are. Ask it about the others."""
    users = User.objects.select_related("token", "person", "device").in_bulk({i.access.user_id for i in identities})
    sessions = Session.objects.filter(pk__in={i.session_key for i in identities}, expire_date__gt=timezone.now())
    open_sessions = set(sessions.values_list("pk", flat=True))

    def holds(identity: Identity) -> bool:
        user = users.get(identity.access.user_id)
        if user is None or _identity_of(user, identity.session_key) != identity:
            return False
        if identity.session_key:
            return identity.session_key in open_sessions
        return not user.token.expired and use_is_noted(user)

    return set(filter(holds, identities))


def _identity_of(user: Any, session_key: str | None) -> Identity:
    if not (access := Access.of(user)).signed_in:
        return Identity()
    return Identity(access, user.password if session_key else user.token.digest, session_key)
