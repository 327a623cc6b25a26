from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from cdss.cases.files.keys import KeyProblemError


class PrivateResponses(MiddlewareMixin):
    """No cache keeps a response, and no other site may embed one."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Cache-Control", "no-store")
        response.setdefault("Cross-Origin-Resource-Policy", "same-origin")
        return response


class KeyProblems(MiddlewareMixin):
    """The log leaves out every error's message, and this one must reach somebody."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, KeyProblemError):
            return None
        return render(request, "privacy/key_problem.html", {"problem": error}, status=503)
