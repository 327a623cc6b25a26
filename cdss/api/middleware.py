"""What holds for every route of the API, with no work by its view."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin
from rest_framework.response import Response

from cdss.accounts.access import Access, declaration_of
from cdss.accounts.audit import Action
from cdss.accounts.credentials import user_of_bearer
from cdss.api.errors import refusal
from cdss.api.idempotency import Attempt, key_of
from cdss.cases.access import cases_within
from cdss.cases.errors import RefusedError


class Conventions(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        if request.method != "POST" or not hasattr(view, "cls") or getattr(view.cls, "keeps_own_keys", False):
            return None
        try:
            key = key_of(request)
        except RefusedError as error:
            return refusal(400, str(error))
        declaration = declaration_of(view, "POST")
        # A search or an export changes nothing, so it is simply answered again.
        if key is None or declaration.audit in (Action.VIEW, Action.EXPORT):
            return None
        bearer = request.headers.get("Authorization")
        access = Access.of(request.user if bearer is None else user_of_bearer(bearer))
        # Whoever has lost access since is refused by the view, and gets no kept answer.
        reaches = "case_id" not in kwargs or cases_within(access).filter(pk=kwargs["case_id"]).exists()
        if access.user_id is None or not declaration.admits(access) or not reaches:
            return None
        return Attempt.of(request, access.user_id, key).answer(request, partial(_carry_out, view, request, kwargs))

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Django's own error pages.
        is_page = response.get("Content-Type", "").startswith("text/html")
        if request.path.startswith("/api/") and response.status_code in (400, 403, 405, 500) and is_page:
            return refusal(response.status_code)
        return response


def _carry_out(view: Any, request: HttpRequest, kwargs: Any) -> HttpResponse:
    response: HttpResponse = view(request, **kwargs)
    return response.render() if isinstance(response, Response) else response
