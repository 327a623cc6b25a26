"""The view for a display that passers-by can read."""

import re
from typing import Any, cast

from cdss.protocol.view import PatientField, View

# Speech, authors and typed reasons can all hold a name.
BLANKED = {"text": None, "author": None, "audio": None, "reason": ""}
PLAIN = re.compile(r"none|no|yes|unknown|level \d|\d+ weeks", re.IGNORECASE)


def wall_view(view: View) -> View:
    known = {name: _plain(field) for name, field in view["patient"]["known"].items() if name != "mechanism"}
    patient = {"known": known, "offered": {}, "asks": view["patient"]["asks"]}
    shown = _blank({**view, "patient": patient, "notes": [], "team": [], "transcript": [], "choices": None})
    return cast(View, shown | {"choices": view["choices"]})


def _plain(field: PatientField) -> PatientField:
    value = field["value"]
    return field if not isinstance(value, str) or PLAIN.fullmatch(value) else {**field, "value": "see the tablet"}


def _blank(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: BLANKED[key] if key in BLANKED else _blank(value) for key, value in part.items()}
    return [_blank(each) for each in part] if isinstance(part, list) else part
