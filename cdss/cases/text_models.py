from pathlib import Path

from django.conf import settings


def models_folder() -> Path:
    """Holds a folder for each model that the site has trained."""
    return Path(settings.DATA) / "models"
