from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

WORTH_IT_BYTES = 20_000
DATA = ("application/json", "application/fhir+json", "text/csv", "text/vtt")
THIS_MACHINE = ("127.0.0.1", "::1")


class LargeAnswers(GZipMiddleware):
    """Compresses large data that must cross a network. Never a page, whose length could give its secrets away."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        large = isinstance(response, HttpResponse) and len(response.content) >= WORTH_IT_BYTES
        is_data = response.get("Content-Type", "").startswith(DATA)
        if large and is_data and request.META.get("REMOTE_ADDR") not in THIS_MACHINE:
            return super().process_response(request, response)
        return response
