"""Reads docker-compose.yml, so that what is measured and tested is what a hospital runs."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

FILE = Path(__file__).parent.parent / "docker-compose.yml"
VARIABLE = re.compile(r"\$\$|\$\{(\w+):([-?])([^}]*)\}")


def services_of(variables: Mapping[str, str]) -> dict[str, Any]:
    def value_of(match: re.Match[str]) -> str:
        name, kind, default = match.groups()
        return "$" if name is None else variables[name] if kind == "?" else variables.get(name, default)

    def filled(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: filled(value) for key, value in node.items()}
        if isinstance(node, list):
            return [filled(value) for value in node]
        return VARIABLE.sub(value_of, node) if isinstance(node, str) else node

    return dict(filled(yaml.safe_load(FILE.read_text())["services"]))
