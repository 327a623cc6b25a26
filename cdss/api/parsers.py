from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser


class AlwaysJSON(JSONParser):
    """Whatever the content type says, since `curl -d` calls everything a form."""

    media_type = "*/*"


class IgnoreAccept(DefaultContentNegotiation):
    """Each route has one format, so asking for a PDF as a PDF must not be refused for not being JSON."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type
