"""Lists come a page at a time, behind a cursor, so that rows which arrive meanwhile shift nothing."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from cdss.api.shapes import shape
from cdss.cases.errors import RefusedError


class Pages(CursorPagination):
    page_size = 50
    max_page_size = 500
    page_size_query_param = "limit"


PAGING = [
    OpenApiParameter("cursor", str, description="From `next` or `previous` of another page."),
    OpenApiParameter("limit", int, description=f"Rows a page: {Pages.page_size}, and at most {Pages.max_page_size}."),
]
_PAGES_OF: dict[Any, Any] = {}


def paged(request: Request, rows: QuerySet[Any], ordering: str | tuple[str, ...], show: Callable[..., Any]) -> Response:
    """`show` is a serializer or a function of one row. The first field of `ordering` must never be null."""
    pages = Pages()
    pages.ordering = ordering
    try:
        page = pages.paginate_queryset(rows, request) or []
    except (NotFound, ValidationError, ValueError, OverflowError, DataError):
        raise RefusedError("the cursor is not one that this list gave out") from None
    return pages.get_paginated_response(show(page, many=True).data if _is_serializer(show) else [*map(show, page)])


def page_of(kind: Any) -> Any:
    """The schema of a page whose rows are described by a serializer, a pydantic model or a TypedDict."""
    if not _is_serializer(kind):
        link = {"type": ["string", "null"]}
        fields = {"next": link, "previous": link, "results": {"type": "array", "items": shape(kind)}}
        return OpenApiResponse({"type": "object", "properties": fields, "required": [*fields]})
    links: dict[str, Any] = {name: serializers.CharField(allow_null=True) for name in ("next", "previous")}
    name = f"{kind.__name__.removesuffix('Serializer')}Page"
    return _PAGES_OF.setdefault(kind, inline_serializer(name, links | {"results": kind(many=True)}))


def _is_serializer(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, serializers.BaseSerializer)
