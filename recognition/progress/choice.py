"""Which watcher a site uses, if any. No torch, so that asking costs nothing."""

import os
from pathlib import Path

WATCHER = "watcher.safetensors"
RECIPES = ("default", "paper", "paper-unordered")
NOTHING_SEEN = "the recording has no sound, and its picture is dark or of a kind that the watcher was not trained on"


def watcher_path(model_folder: Path | None = None) -> Path | None:
    """The one that was trained with a site's text model, or else the one that CDSS_WATCHER names. None is shipped."""
    if model_folder and (model_folder / WATCHER).exists():
        return model_folder / WATCHER
    return Path(name).expanduser() if (name := os.environ.get("CDSS_WATCHER")) else None
