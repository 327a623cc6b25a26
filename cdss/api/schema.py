"""Adds to each operation of the schema what holds for all of them."""

import json
import re
from typing import Any

from drf_spectacular import openapi
from pydantic import TypeAdapter

from cdss.accounts.access import declaration_of
from cdss.api.errors import ERRORS, Error
from cdss.api.idempotency import HEADER, LONGEST_KEY
from cdss.api.shapes import MARK, SHAPES, adapter, shape

COMPONENTS = "#/components/schemas/"
MARKS = re.compile(rf'"{MARK}": (\d+)')
# By the module or the app of a view.
TOPICS = {
    "api": "Cases",
    "integration.bedside": "Bedside",
    "integration.charts": "Charts",
    "programme": "Lists and exports",
    "teaching": "Models",
}
KEY_PARAMETER = {
    "name": HEADER,
    "in": "header",
    "description": "Sending the same request with the same key again changes nothing, and gets the first answer.",
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
}


class AutoSchema(openapi.AutoSchema):
    def get_operation(self, *args: Any, **options: Any) -> dict[str, Any] | None:
        if (operation := super().get_operation(*args, **options)) is None:
            return None
        scopes = [str(ability) for ability in declaration_of(self.view, self.method).abilities]
        needed = f"Scope: {' or '.join(f'`{scope}`' for scope in scopes)}."
        operation["description"] = f"{operation.get('description', '')}\n\n{needed}".strip()
        if self.method == "POST":
            operation.setdefault("parameters", []).append(KEY_PARAMETER)
        if MARK in json.dumps(operation.get("requestBody"), default=str):
            operation["requestBody"]["required"] = True
        content = {"application/json": {"schema": shape(Error)}}
        for status, (_, meaning) in ERRORS.items():
            if self.method != "GET" or status != 415:
                operation["responses"].setdefault(str(status), {"description": meaning, "content": content})
        return operation

    def get_tags(self) -> list[str]:
        _, app, *_, module = getattr(self.view, self.method.lower()).__module__.split(".")
        return [TOPICS.get(f"{app}.{module}") or TOPICS.get(app, app.capitalize())]


def fill_shapes(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    text = json.dumps(result, default=str)
    used = sorted({int(number) for number in MARKS.findall(text)})
    inputs = [(number, SHAPES[number][1], adapter(SHAPES[number][0])) for number in used]
    schemas, shared = TypeAdapter.json_schemas(inputs, ref_template="#/shapes/{model}")
    by_number = {number: json.dumps(schema)[1:-1] or '"title": "Anything"' for (number, _), schema in schemas.items()}
    result = json.loads(MARKS.sub(lambda mark: by_number[int(mark[1])], text))
    components = result["components"].setdefault("schemas", {})
    # A serializer may have taken the name.
    names = {name: f"{name}Data" if name in components else name for name in shared.get("$defs", {})}
    components |= {new: shared["$defs"][name] for name, new in names.items()}
    filled: dict[str, Any] = json.loads(
        re.sub(r'"#/shapes/([^"]+)"', lambda ref: f'"{COMPONENTS}{names[ref[1]]}"', json.dumps(result))
    )
    return filled
