"""The schema, and the page that shows it. The page is a plain template, so it needs no script and no internet."""

import json
from collections import defaultdict
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.errors import ERRORS

Json = dict[str, Any]
LIMITS = {
    "default": "by default",
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "maxLength": "longest",
    "maxItems": "most items",
    "pattern": "matches",
}


@cache
def schema() -> Json:
    generated: Json = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return generated


class Schema(APIView):
    @needs(Ability.SIGNED_IN)
    @extend_schema(responses=dict)
    def get(self, request: Request) -> Response:
        """This API as OpenAPI 3.1."""
        return Response(schema())


@needs(Ability.SIGNED_IN)
def page(request: HttpRequest) -> HttpResponse:
    topics = defaultdict(list)
    for path, methods in schema()["paths"].items():
        for method, operation in methods.items():
            topics[operation["tags"][0]].append(_operation(method, path, operation))
    types = [
        {"name": name, "text": _text(node.get("description", "")), "fields": _fields(node), "type": _type(node)}
        for name, node in sorted(schema()["components"]["schemas"].items())
    ]
    return render(
        request, "api/reference.html", {"topics": dict(sorted(topics.items())), "types": types, "errors": ERRORS}
    )


def _operation(method: str, path: str, operation: Json) -> Json:
    def bodies(holder: Json) -> list[tuple[str, str]]:
        return [(media, _type(body.get("schema", {}))) for media, body in holder.get("content", {}).items()]

    queried = (parameter for parameter in operation.get("parameters", []) if parameter["in"] == "query")
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path.removeprefix("/api/v1"),
        "text": _text(operation["description"]),
        "fields": [_field(each["name"], each["schema"] | each, each.get("required", False)) for each in queried],
        "request": bodies(operation.get("requestBody", {})),
        "answers": [(status, bodies(answer)) for status, answer in operation["responses"].items() if status < "400"],
    }


def _fields(node: Json) -> list[Json]:
    return [_field(name, inner, name in node.get("required", [])) for name, inner in node.get("properties", {}).items()]


def _field(name: str, node: Json, required: bool) -> Json:
    stated = [f"{words} {json.dumps(node[key])}" for key, words in LIMITS.items() if key in node]
    limits = ", ".join([*["optional"] * (not required), *stated])
    return {"name": name, "type": _type(node), "limits": limits, "text": _text(node.get("description", ""))}


def _type(node: Json) -> str:
    if "$ref" in node:
        return format_html('<a href="#type-{0}">{0}</a>', node["$ref"].rpartition("/")[2])
    if choices := node.get("oneOf") or node.get("anyOf") or node.get("allOf"):
        return format_html_join(" or ", "{}", ([_type(choice)] for choice in choices))
    if "enum" in node or "const" in node:
        values = node.get("enum") or [node.get("const")]
        return format_html_join(" or ", "<code>{}</code>", ([json.dumps(value)] for value in values))
    if "items" in node:
        return format_html("list of {}", _type(node["items"]))
    if isinstance(node.get("additionalProperties"), dict):
        return format_html("{} by name", _type(node["additionalProperties"]))
    if "properties" in node:
        return format_html_join(", ", "<code>{}</code>: {}", ((k, _type(v)) for k, v in node["properties"].items()))
    kinds = node.get("format") or node.get("type", "anything")
    return format_html("{}", kinds if isinstance(kinds, str) else " or ".join(kinds))


def _text(description: str) -> str:
    parts = enumerate(description.split("`"))
    return mark_safe("".join(format_html("<code>{}</code>" if number % 2 else "{}", part) for number, part in parts))
