"""Adds people and changes what they may do. A refusal is a ValidationError, for a form or the API to show."""

from urllib.parse import urlencode

from axes.utils import reset as forget_failed_attempts
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from cdss.accounts.credentials import new_link, new_person
from cdss.accounts.models import Person, SignInLink
from cdss.accounts.roles import Role


def people() -> QuerySet[User]:
    return User.objects.filter(person__isnull=False, is_active=True).order_by("first_name")


@transaction.atomic
def add(username: str, name: str, role: str) -> Person:
    username = User.normalize_username(username)
    if User.objects.filter(username__iexact=username).exists():
        raise ValidationError({"username": "Somebody already has this username."})
    return new_person(username, role, name).person


@transaction.atomic
def change(person: Person, role: str, active: bool) -> None:
    if person.external and role != person.role:
        raise ValidationError({"role": "This person's role follows their groups at the identity provider."})
    administrators = set(people().filter(person__role=Role.ADMINISTRATOR).select_for_update().values_list("pk"))
    if administrators == {(person.user_id,)} and (role != Role.ADMINISTRATOR or not active):
        raise ValidationError({"role": "This is the only administrator. Make another first."})
    person.role, person.user.is_active = role, active
    person.save()
    person.user.save()
    if not active:
        withdraw_credentials(person.user)


def invite(person: Person) -> str:
    """The path of a one-time link at which the person chooses a password. Their old one stops working."""
    if person.external or not person.user.is_active:
        raise ValidationError("Only an active person with a local account can be given a link.")
    withdraw_credentials(person.user)
    forget_failed_attempts(username=person.user.username)
    return f"{new_link(person.user)}?{urlencode({'next': reverse('password')})}"


def withdraw_credentials(user: User) -> None:
    """Ends every session too, since one lasts only while the password field stays as it was."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    SignInLink.objects.filter(user=user).delete()
