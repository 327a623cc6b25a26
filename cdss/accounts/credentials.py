"""Makes and checks tokens and one-time sign-in links."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from cdss.accounts.models import Device, Person, SignInLink, Token
from cdss.accounts.roles import ABILITIES, BAY_SCOPES, Role

LINK_LASTS = timedelta(hours=24)
PAIRING_LASTS = timedelta(minutes=15)
NOTE_USE_EVERY = timedelta(hours=1)


def machine_user(name: str) -> User:
    """A token or device has a user of its own, so that taking its access away touches nobody else."""
    return User.objects.create_user(f"machine-{uuid4()}", first_name=name)


@transaction.atomic
def new_person(username: str, role: str, name: str = "", external: bool = False) -> User:
    user = User.objects.create_user(username, first_name=name or username)
    Person.objects.create(user=user, role=role, external=external)
    return user


def administrator(name: str) -> User:
    return User.objects.filter(username=name).first() or new_person(name, Role.ADMINISTRATOR)


@transaction.atomic
def new_token(name: str, scopes: Iterable[str] = (), days: int | None = None, bay_id: int | None = None) -> str:
    scopes = set(scopes) or (BAY_SCOPES if bay_id else ABILITIES[Role.INTEGRATION])
    if bay_id and (wider := set(scopes) - BAY_SCOPES):
        raise ValidationError({"scopes": f"A token for one bay cannot have the scope {', '.join(sorted(wider))}."})
    secret = f"cdss_{secrets.token_urlsafe(32)}"
    Token.objects.create(
        digest=_digest(secret),
        user=machine_user(name),
        scopes=sorted(scopes),
        expires_at=timezone.now() + timedelta(days=days) if days else None,
        bay_id=bay_id,
    )
    return secret


@transaction.atomic
def pair(device: Device) -> str:
    """Saves a new device, and returns the path of the link that signs it in."""
    device.clean()
    device.user = machine_user(device.name)
    device.save()
    return new_link(device.user, PAIRING_LASTS)


def token_of(secret: str) -> Token:
    return Token.objects.get(digest=_digest(secret))


def user_of_bearer(authorization: str) -> User | None:
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        return None
    user = User.objects.filter(token__digest=_digest(secret.strip()), is_active=True).select_related("token").first()
    if user is None or user.token.expired:
        return None
    if not use_is_noted(user):
        User.objects.filter(pk=user.pk).update(last_login=timezone.now())
    return user


def use_is_noted(user: User) -> bool:
    return user.last_login is not None and timezone.now() - user.last_login <= NOTE_USE_EVERY


def new_link(user: User, lasts: timedelta = LINK_LASTS) -> str:
    """The path of the link."""
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    SignInLink.objects.create(digest=_digest(secret), user=user, expires_at=timezone.now() + lasts)
    # These routes alone, or a command would load every view to print one link.
    return reverse("sign-in", "cdss.accounts.urls", [secret])


def spend_link(secret: str) -> User | None:
    links = SignInLink.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now(), user__is_active=True)
    link = links.select_related("user").first()
    # Of two browsers that open it at once, only the one that deletes it gets in.
    return link.user if link and link.delete()[0] else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
