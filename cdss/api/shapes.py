"""Takes input, and describes it in the schema, by the types that the rest of the code already uses."""

import json
from functools import cache
from typing import Any, TypeVar

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiRequest, OpenApiResponse
from pydantic import TypeAdapter
from pydantic import ValidationError as Invalid
from pydantic.json_schema import JsonSchemaMode
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

T = TypeVar("T")

MARK = "x-shape"
# A mark holds a place in this list. They are turned into schemas all at once, so that equal names are told apart.
SHAPES: list[tuple[Any, JsonSchemaMode]] = []


@cache
def adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def parsed(request: Request, kind: type[T]) -> T:
    """The body as a pydantic model, a TypedDict or any other type."""
    text = json.dumps(request.data)
    if "\\u0000" in text.replace("\\\\", ""):
        raise ValidationError("The text holds a null character.")
    try:
        value: T = adapter(kind).validate_json(text, strict=True)  # type: ignore[arg-type]
    except Invalid as invalid:
        errors = invalid.errors(include_input=False)
        causes = {".".join(map(str, each["loc"])): each["msg"].removeprefix("Value error, ") for each in errors}
        # A list whose one item is wrong is also reported as empty.
        holders = {name.rsplit(".", up)[0] for name in causes for up in range(1, name.count(".") + 1)}
        raise ValidationError({name: cause for name, cause in causes.items() if name not in holders}) from None
    return value


def valid(serializer: type[BaseSerializer[Any]], data: Any) -> dict[str, Any]:
    fields = serializer(data=data)
    fields.is_valid(raise_exception=True)
    return dict(fields.validated_data)


def shape(kind: Any, mode: JsonSchemaMode = "serialization") -> dict[str, Any]:
    if (kind, mode) not in SHAPES:
        SHAPES.append((kind, mode))
    return {MARK: SHAPES.index((kind, mode))}


def takes(kind: Any) -> OpenApiRequest:
    return OpenApiRequest(shape(kind, "validation"))


def gives(kind: Any, description: str = "") -> OpenApiResponse:
    return OpenApiResponse(shape(kind), description)


def file_of(*media_types: str, status: int = 200) -> dict[tuple[Any, ...], Any]:
    return {(status, *media_types): OpenApiTypes.BINARY}
