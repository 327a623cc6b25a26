from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin


class PrivateResponses(MiddlewareMixin):
    """No page loads anything from another site, and no cache keeps a response."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault(
            "Content-Security-Policy",
            "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; base-uri 'none'; form-action 'self'",
        )
        response.setdefault("Cache-Control", "no-store")
        return response
