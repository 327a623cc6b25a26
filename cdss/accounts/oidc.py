"""Sign-in at the hospital's OpenID Connect provider: the code flow with PKCE, through Authlib."""

import hashlib
import ipaddress
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

from cdss.accounts.credentials import new_person
from cdss.accounts.models import Person, Provider
from cdss.accounts.people import withdraw_credentials
from cdss.accounts.roles import PEOPLES_ROLES, Role

PATIENCE_S = 10


class SignInError(Exception):
    """Its message is for the person who was signing in."""


def redirect_address(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("oidc-callback"))


def begin(request: HttpRequest, provider: Provider) -> HttpResponse:
    with _explained():
        response: HttpResponse = _client(provider).authorize_redirect(request, redirect_address(request))
    return response


def finish(request: HttpRequest, provider: Provider) -> User:
    """Authlib checks the state, and the ID token's signature, issuer, audience, nonce and times."""
    with _explained():
        client = _client(provider)
        token = client.authorize_access_token(request)
        if not token.get("id_token"):
            raise SignInError("The provider gave no ID token.")
        claims = dict(token["userinfo"])
        if not _groups(provider, claims) and client.server_metadata.get("userinfo_endpoint"):
            claims |= client.userinfo(token=token)
    return _user_of(provider, claims)


def save(provider: Provider) -> None:
    """An empty secret keeps the saved one, which is never sent to another issuer."""
    saved = Provider.objects.filter(issuer=provider.issuer, client_id=provider.client_id).first()
    provider.pk, provider.client_secret = 1, provider.client_secret or (saved.client_secret if saved else "")
    _check(provider)
    with transaction.atomic():
        if not (saved and _takes_nothing_away(saved, provider)):
            remove()
        provider.save()


def remove() -> None:
    """Signs out everybody who came from the provider, since their roles may no longer hold."""
    Provider.objects.all().delete()
    User.objects.filter(person__external=True).update(password=make_password(None))


def _takes_nothing_away(saved: Provider, new: Provider) -> bool:
    """A new secret or a further group must not sign a nurse out in the middle of a case."""
    kept = all(_mapped_groups(saved, role) <= _mapped_groups(new, role) for role in PEOPLES_ROLES)
    return kept and (saved.groups_claim, saved.scopes) == (new.groups_claim, new.scopes)


def _check(provider: Provider) -> None:
    if "openid" not in provider.scopes.split():
        raise ValidationError({"scopes": "The scopes must include openid."})
    if not any(_mapped_groups(provider, role) for role in PEOPLES_ROLES):
        raise ValidationError({"clinician_groups": "Name at least one group, or nobody could sign in."})
    if not _is_private_channel(provider.issuer):
        raise ValidationError({"issuer": "The issuer's address must begin with https://."})
    try:
        with _explained():
            _client(provider).load_server_metadata()
    except SignInError as error:
        raise ValidationError({"issuer": str(error)}) from error


def _client(provider: Provider) -> Any:
    return OAuth().register(
        "hospital",
        client_id=provider.client_id,
        client_secret=provider.client_secret or None,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        issuer=provider.issuer,
        client_kwargs={"scope": provider.scopes, "code_challenge_method": "S256", "default_timeout": PATIENCE_S},
    )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (RequestException, AttributeError, TypeError, ValueError) as error:
        # Authlib takes on trust that an address which answers with JSON gives the object that it expects.
        raise SignInError(f"The provider gave no usable answer ({type(error).__name__}).") from error
    except (AuthlibBaseError, JoseError) as error:
        # Anybody can write an error into the callback's address, so only a short code is repeated.
        code = error.error if str(error.error).isidentifier() else "unknown"
        raise SignInError(f"The provider's answer was not accepted ({str(code)[:40]}).") from error


def _user_of(provider: Provider, claims: Mapping[str, Any]) -> User:
    """A person is known by issuer and subject alone, since a name or an email address can pass to another."""
    username = "oidc-" + hashlib.sha256(f"{provider.issuer} {claims['sub']}".encode()).hexdigest()
    name = str(claims.get("name") or claims.get("preferred_username") or claims.get("email") or claims["sub"])[:150]
    groups = _groups(provider, claims)
    roles = [role for role in PEOPLES_ROLES if groups & _mapped_groups(provider, role)]
    user = User.objects.filter(username=username).first()
    if not roles:
        if user:
            withdraw_credentials(user)
        raise SignInError("Your account is in no group that has a role here. Ask an administrator.")
    if user is None:
        return new_person(username, roles[-1], name, external=True)
    if not user.is_active:
        raise SignInError("Your access has been removed. Ask an administrator.")
    Person.objects.filter(user=user).update(role=roles[-1])
    user.first_name = name
    user.save(update_fields=["first_name"])
    return user


def _groups(provider: Provider, claims: Mapping[str, Any]) -> set[str]:
    found: Any = claims
    for key in [provider.groups_claim] if provider.groups_claim in claims else provider.groups_claim.split("."):
        found = found.get(key) if isinstance(found, Mapping) else None
    return {group for group in (found if isinstance(found, list) else [found]) if isinstance(group, str)}


def _mapped_groups(provider: Provider, role: Role) -> set[str]:
    return {line.strip() for line in getattr(provider, f"{role.value}_groups").splitlines()} - {""}


def _is_private_channel(address: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme == "http":
            return parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname or "").is_loopback
        return parts.scheme == "https" and bool(parts.hostname)
    return False
