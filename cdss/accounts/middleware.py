from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from cdss.accounts import audit
from cdss.accounts.access import Access, declaration_of
from cdss.accounts.roles import Ability
from cdss.accounts.views import signed_out


class Guard(MiddlewareMixin):
    """Holds every page to what it declared with `needs`, and writes the audit trail of pages and API alike."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        declaration = declaration_of(view, request.method or "")
        # An API view learns who is calling only later, and `Declared` checks it then.
        if Ability.PUBLIC in declaration.abilities or (hasattr(view, "cls") and declaration.abilities):
            return None
        access = Access.of(request.user)
        if not access.signed_in:
            return signed_out(request, request.get_full_path() if request.method == "GET" else "")
        if not declaration.admits(access):
            raise PermissionDenied
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if match := request.resolver_match:
            audit.record_request(request, response, declaration_of(match.func, request.method or ""))
        return response
