"""Writes the audit trail. It says who did what to which case, and never what the case holds."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.cache import cache
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from cdss.accounts.access import SAFE_METHODS, Access, Declaration
from cdss.accounts.models import AuditEntry
from cdss.accounts.roles import Ability

Action = AuditEntry.Action

# Polling, a player's Range requests and a feed of speech are each one act, written once in this time.
REPEAT_AFTER_S = 300
COMMAND_LINE = Access(name="Command line")


def record(
    access: Access | None,
    action: Action,
    what: str,
    case_id: UUID | None = None,
    *,
    once: bool = False,
) -> None:
    """With no `access`, the product itself did it."""
    access = access or Access(name="System")
    act = {"actor_id": access.user_id, "address": access.address, "action": action, "what": what, "case_id": case_id}
    key = f"audit:{hash(tuple(act.values()))}"
    if once and key in cache:
        return
    age_s = _age_s(act) if once else None
    if age_s is None:
        record_each(access, action, what, [case_id])
    if once:
        cache.set(key, True, REPEAT_AFTER_S - (age_s or 0))


def _age_s(act: dict[str, Any]) -> float | None:
    """Of its entry, if that is recent. The cache cannot tell, since another process may have written it."""
    now = timezone.now()
    # Apart, or SQLite would go through every entry that has no case.
    recent = AuditEntry.objects.filter(at__range=(now - timedelta(seconds=REPEAT_AFTER_S), now))
    written_at = AuditEntry.objects.filter(pk__in=recent, **act).values_list("at", flat=True).first()
    return None if written_at is None else (now - written_at).total_seconds()


def record_each(access: Access, action: Action, what: str, case_ids: Iterable[UUID | None]) -> None:
    """One act that concerns many cases, in one query."""
    who = {"actor": access.name or "Unknown", "actor_id": access.user_id, "role": access.role or ""}
    AuditEntry.objects.bulk_create(
        AuditEntry(**who, address=access.address, action=action, what=what, case_id=each) for each in case_ids
    )


def concerns(request: Any, case_id: UUID) -> None:
    """Names the case of a request whose address does not."""
    request.META["cdss.case_id"] = case_id


def describe(request: Any, what: str) -> None:
    """Says more exactly what a request did than its declaration can. Never patient data."""
    request.META["cdss.what"] = what


def actor_of(request: HttpRequest, user: User | None = None) -> Access:
    return replace(Access.of(user or request.user), address=request.META.get("REMOTE_ADDR", "")[:45])


def record_request(request: HttpRequest, response: HttpResponseBase, declaration: Declaration) -> None:
    match, method = request.resolver_match, request.method or ""
    if match is None or Ability.PUBLIC in declaration.abilities or method == "OPTIONS":
        return
    if response.status_code == 401 and "Authorization" in request.headers:
        record(actor_of(request), Action.REFUSED, "A token was refused", once=True)
    case_id = match.kwargs.get("case_id") or request.META.get("cdss.case_id")
    refused = response.status_code == 403
    action = Action.REFUSED if refused else _action(declaration, method, case_id)
    if action == Action.NONE or (response.status_code >= 400 and not refused):
        return
    if not (access := actor_of(request)).signed_in:
        return
    # The route's pattern, since the address itself is whatever the client wrote.
    route = f"{method} /{match.route}"
    what = route if refused else request.META.get("cdss.what") or declaration.what or route
    once = _repeats(action, declaration, response)
    record(access, action, what, case_id, once=once)


def _action(declaration: Declaration, method: str, case_id: UUID | None) -> Action:
    if declaration.audit:
        return declaration.audit
    if method not in SAFE_METHODS:
        return Action.CHANGE
    if Ability.EXPORT in declaration.abilities:
        return Action.EXPORT
    shows_cases = case_id or {Ability.READ_CASES, Ability.DASHBOARD} & {*declaration.abilities}
    return Action.VIEW if shows_cases else Action.NONE


def _repeats(action: Action, declaration: Declaration, response: HttpResponseBase) -> bool:
    if action == Action.CHANGE:
        return declaration.steady
    if action == Action.VIEW:
        return not response.get("Content-Type", "").startswith("text/html")
    return action != Action.EXPORT
