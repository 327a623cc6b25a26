"""Who is behind a socket or an upload. It is asked again while a socket is open, so that access can be taken away."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from cdss.accounts.access import Access
from cdss.accounts.credentials import user_of_bearer


def access_of(scope: Mapping[str, Any]) -> Access:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return Access()
    if "authorization" in headers:
        return Access.of(user_of_bearer(headers["authorization"]))
    # A browser sends its cookies from any site's page. The port counts: Channels' own check would ignore it.
    if urlsplit(headers.get("origin", "")).netloc.lower() != host.lower():
        return Access()
    request = HttpRequest()
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    return Access.of(auth.get_user(request))
