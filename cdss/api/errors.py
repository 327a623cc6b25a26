"""Every error of the API is the same JSON object, whose `detail` names the cause."""

import sys
from collections.abc import Iterator
from typing import Any, NotRequired

from django.core.exceptions import ObjectDoesNotExist
from django.core.exceptions import ValidationError as ModelValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler
from typing_extensions import TypedDict

from cdss.cases.background.outages import RETRY_AFTER_S, WORDS, Outage, outage_of
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.files.keys import KeyProblemError

MOST_FIELDS = 20
# The code of each status, and what it means when nothing more exact is known.
ERRORS = {
    400: ("invalid", "The request is not valid."),
    401: ("not_authenticated", "The token is missing, unknown, expired or revoked."),
    403: ("forbidden", "This caller may not do that."),
    404: ("not_found", "There is no such route or case."),
    405: ("method_not_allowed", "The route does not take this method."),
    409: ("conflict", "The request conflicts with an earlier one, or with the present state."),
    413: ("too_large", "The request is larger than the limit."),
    415: ("unsupported_media_type", "The route does not take this content type."),
    429: ("too_many_requests", "Too many requests. Retry-After gives the seconds to wait."),
    500: ("server_error", "The server failed. Its log has the cause."),
}
OUTAGE_CODES: dict[Outage, str] = {"database": "database_down", "disk": "disk_full"}
TRY_AGAIN = {"Retry-After": str(RETRY_AFTER_S)}


class Error(TypedDict):
    """`detail` is for a person and `code` for a program. `fields` says what is wrong with each part of the input."""

    detail: str
    code: str
    fields: NotRequired[dict[str, str]]


def error_of(status: int, detail: str = "") -> Error:
    code, meaning = ERRORS.get(status, ("error", "The request could not be served."))
    return {"detail": detail or meaning, "code": code}


def error_in(outage: Outage) -> Error:
    return {"detail": f"{WORDS[outage]} Try again later.", "code": OUTAGE_CODES[outage]}


def refusal(status: int, detail: str = "") -> JsonResponse:
    return JsonResponse(error_of(status, detail), status=status)


def as_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, RefusedError):
        status = 409 if isinstance(error, ConflictError) else 400
        return Response(error_of(status, str(error)), status)
    if outage := outage_of(error):
        return Response(error_in(outage), 503, headers=TRY_AGAIN)
    if isinstance(error, KeyProblemError):
        return Response({"detail": str(error), "code": "key_problem"}, 503)
    if isinstance(error, RecursionError):
        return Response(error_of(400, "The JSON is nested too deeply."), 400)
    # It was erased while the request was under way.
    if isinstance(error, ObjectDoesNotExist):
        return Response(error_of(404), 404)
    if isinstance(error, ValidationError | ModelValidationError):
        causes = list(_causes(as_serializer_error(error)))[:MOST_FIELDS]
        detail = " ".join(f"{name}: {cause}" if name else cause for name, cause in causes)
        return Response({**error_of(400, detail), "fields": {name: cause for name, cause in causes if name}}, 400)
    if response := exception_handler(error, context):
        response.data = error_of(response.status_code, str(response.data["detail"]))
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        hint = "" if request.path.endswith("/") else " A route ends with a slash."
        return refusal(404, ERRORS[404][1] + hint)
    return render(request, "404.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if (outage := outage_of(sys.exception())) is None:
        return defaults.server_error(request)
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse(error_in(outage), status=503, headers=TRY_AGAIN)
    # With no request, since the menu would ask the database who is signed in.
    return HttpResponse(render_to_string("outage.html", {"cause": WORDS[outage]}), status=503, headers=TRY_AGAIN)


def _causes(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _causes(inner, path if name in ("", "non_field_errors") else (*path, str(name)))
    elif isinstance(detail, str):
        yield ".".join(path), detail
    elif detail and all(isinstance(each, str) for each in detail):
        yield ".".join(path), " ".join(detail)
    else:
        yield from _causes(dict(enumerate(detail)), path)
