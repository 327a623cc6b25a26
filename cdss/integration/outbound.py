"""Requests to other systems: only to addresses that make sense, never through a redirect or a proxy."""

import socket
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import Any

import httpx
from django.core.exceptions import ValidationError

CONNECT_S, ANSWER_S = 5, 20


class OffLimitsError(httpx.TransportError):
    pass


def is_off_limits(host: str) -> bool:
    """A hospital's receivers have private addresses. But a link-local one is where a cloud keeps its secrets."""
    with suppress(ValueError):
        address = ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_link_local or address.is_multicast or address.is_unspecified
    return False


def check_url(text: str) -> None:
    try:
        url = httpx.URL(text)
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16
        url.host.encode("idna")
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise ValidationError("Give a whole address, which starts with https:// or http://.")
    if url.userinfo:
        raise ValidationError("An address cannot hold a user name or a password.")
    if is_off_limits(url.host):
        raise ValidationError("A link-local, multicast or unspecified address is not allowed.")


def is_private_line(text: str) -> bool:
    """Whether what is sent there is hidden from the network."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        return url.scheme == "https" or url.host == "localhost" or ip_address(url.host).is_loopback
    return False


def client(**options: Any) -> httpx.Client:
    timeout, hooks = httpx.Timeout(ANSWER_S, connect=CONNECT_S), {"request": [_check_destination]}
    return httpx.Client(verify=_trust(), timeout=timeout, trust_env=False, event_hooks=hooks, **options)


def cause_of(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "It did not answer in time."
    return f"It could not be reached: {error}"[:300]


def _check_destination(request: httpx.Request) -> None:
    try:
        found = socket.getaddrinfo(request.url.raw_host, None)
    except OSError as error:
        raise httpx.ConnectError("its name is not known") from error
    if any(is_off_limits(str(address[0])) for *_, address in found):
        raise OffLimitsError("its name leads to an address that is not allowed")


@cache
def _trust() -> ssl.SSLContext:
    """The system's authorities, among which a hospital has put its own."""
    return ssl.create_default_context()
