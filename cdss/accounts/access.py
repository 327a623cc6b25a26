"""The one place that says who may do what, for pages, sockets, media and the API."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User

from cdss.accounts.models import AuditEntry, Device
from cdss.accounts.roles import ABILITIES, Ability, Role

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

T = TypeVar("T")


@dataclass(frozen=True)
class Access:
    user_id: int | None = None
    name: str = ""
    role: Role | None = None
    abilities: frozenset[str] = frozenset()
    # The only bay that this user may see, if there is such a limit.
    bay_id: int | None = None
    # Where the request comes from, for the audit trail.
    address: str = ""

    @classmethod
    def of(cls, user: AbstractBaseUser | AnonymousUser | None) -> Self:
        if not isinstance(user, User) or not user.is_active:
            return cls()
        if token := getattr(user, "token", None):
            return cls(user.pk, user.first_name, Role.INTEGRATION, frozenset(token.scopes), token.bay_id)
        if person := getattr(user, "person", None):
            return cls(user.pk, user.first_name, Role(person.role), ABILITIES[Role(person.role)])
        if device := getattr(user, "device", None):
            abilities = ABILITIES[Role.DEVICE] if device.kind == Device.Kind.TABLET else frozenset({Ability.WATCH})
            return cls(user.pk, user.first_name, Role.DEVICE, abilities, device.bay_id)
        return cls()

    @property
    def signed_in(self) -> bool:
        return self.role is not None

    def can(self, ability: Ability) -> bool:
        return (
            ability == Ability.PUBLIC or (ability == Ability.SIGNED_IN and self.signed_in) or ability in self.abilities
        )

    def reaches(self, bay_id: int | None) -> bool:
        return self.signed_in and self.bay_id in (None, bay_id)

    def sees_wall(self, bay_id: int) -> bool:
        return self.can(Ability.WATCH) and self.reaches(bay_id)

    def works_in(self, bay_id: int | None) -> bool:
        return self.can(Ability.BEDSIDE) and self.reaches(bay_id)


@dataclass(frozen=True)
class Declaration:
    """Any one of the abilities is enough, so with none the route is closed."""

    abilities: tuple[Ability, ...] = ()
    audit: AuditEntry.Action | None = None
    what: str = ""
    steady: bool = False

    def admits(self, access: Access) -> bool:
        return any(access.can(ability) for ability in self.abilities)


def needs(
    *abilities: Ability,
    post: Ability | None = None,
    audit: AuditEntry.Action | None = None,
    what: str = "",
    steady: bool = False,
) -> Callable[[T], T]:
    """Declares who may use a page, an API view or one of its methods, or a socket.

    `post` is what a request that changes something needs instead, and `what` then describes that request alone.
    `audit` replaces the action that the trail would work out. `steady` is for a feed, whose many changes are one act.
    """
    reading = Declaration(abilities, audit, "" if post else what)
    writing = Declaration((post,) if post else abilities, audit, what, steady)

    def declare(view: T) -> T:
        view.declarations = reading, writing  # type: ignore[attr-defined]
        return view

    return declare


def declaration_of(view: Any, method: str = "GET") -> Declaration:
    """`view` is a function, the result of `as_view()`, or an instance of a view or a consumer."""
    owner = getattr(view, "cls", None) or getattr(view, "view_class", None) or view
    # HEAD, OPTIONS and a method that the view lacks are open to whoever may use its first method.
    actions = getattr(view, "actions", {})
    names = [actions.get(name, name) for name in (method.lower(), "get", "post", "put", "patch", "delete")]
    handlers = [getattr(owner, name) for name in names if name != "options" and hasattr(owner, name)]
    for holder in (*handlers[:1], view, owner):
        if declarations := getattr(holder, "declarations", None):
            found: Declaration = declarations[method not in SAFE_METHODS]
            return found
    return Declaration()
