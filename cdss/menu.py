from contextlib import suppress
from typing import Any

from django.http import HttpRequest
from django.urls import NoReverseMatch, resolve, reverse

from cdss.accounts.access import Access, declaration_of

PAGES = {
    "home": "Tablet",
    "board": "Board",
    "cases": "Cases",
    "dashboard": "Dashboard",
    "models": "Models",
    "protocols": "Protocols",
    "integrations": "Integrations",
    "settings": "Settings",
    "sign-out": "Sign out",
}
SECTIONS = {
    "settings": "Bays and devices",
    "cameras": "Cameras",
    "people": "People",
    "provider": "Sign-in",
    "tokens": "Tokens",
    "retention": "Retention",
    "keys": "Keys",
    "audit": "Audit trail",
    "system": "System",
}


def menu(request: HttpRequest) -> dict[str, Any]:
    """The pages that this user may open, and for templates what the user can do."""
    access = Access.of(getattr(request, "user", None))
    hidden = {"home": not access.works_in(access.bay_id), "board": access.bay_id is not None}
    links = []
    for name, label in PAGES.items():
        with suppress(NoReverseMatch):
            if not hidden.get(name) and declaration_of(resolve(reverse(name)).func).admits(access):
                links.append({"label": label, "href": reverse(name)})
    sections = [{"label": label, "href": reverse(name)} for name, label in SECTIONS.items()]
    return {"menu": links, "sections": sections, "can": dict.fromkeys(access.abilities, True)}
