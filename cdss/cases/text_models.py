import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from cdss.protocol.shipped import recognised_items

NEW_ITEMS = "items.json"


def models_folder() -> Path:
    """Holds a folder for each model that the site has trained."""
    return Path(settings.DATA) / "models"


@lru_cache(16)
def recognised_by(text_model: str) -> frozenset[str]:
    """The items that this model ticks from speech. `text_model` is a case's or the site's."""
    listed = models_folder() / text_model / NEW_ITEMS
    return recognised_items().union(json.loads(listed.read_bytes()) if text_model and listed.is_file() else ())


def record_new_items(text_model: str, items: Iterable[str]) -> None:
    (models_folder() / text_model / NEW_ITEMS).write_text(json.dumps(sorted(items)))
