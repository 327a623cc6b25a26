"""Which cases a model was trained on, as fingerprints in a file beside its weights. They hold no name and no speech."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def fingerprint(texts: Iterable[str]) -> str:
    """Of the letters and digits alone, so that a case is known under another name, with other times or recorded."""
    return hashlib.sha256("".join(filter(str.isalnum, "".join(texts).casefold())).encode()).hexdigest()[:12]


def record_cases(weights: Path, version: str, fingerprints: Iterable[str]) -> None:
    _record(weights).write_text(json.dumps({"version": version, "cases": sorted(fingerprints)}) + "\n")


def recorded_cases(weights: Path, version: str) -> set[str] | None:
    """None if there is no record for these very weights."""
    try:
        record = json.loads(_record(weights).read_bytes())
        return set(record["cases"]) if record["version"] == version else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _record(weights: Path) -> Path:
    return weights.with_suffix(".cases.json")
