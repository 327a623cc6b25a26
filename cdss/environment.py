"""Reads the variables that are easily given wrongly. No message quotes a URL, which may hold a password."""

import os
import re
from contextlib import suppress
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured
from tzlocal import get_localzone_name

ENCODING = "In a password, percent-encode all but letters and digits."


def database_url() -> str:
    advice = f"postgresql://USER:PASSWORD@HOST/NAME. {ENCODING} For SQLite, leave it unset."
    return _url("CDSS_DATABASE_URL", r"postgres(ql)?:/[^/@]+", advice)


def redis_url() -> str:
    return _url("CDSS_REDIS_URL", r"rediss?:(/\d*)?|unix:/.+", f"redis://:PASSWORD@HOST:6379/0. {ENCODING}")


def address() -> str:
    return _url("CDSS_ADDRESS", r"https?:/?", "https://NAME or https://NAME:PORT, with no path.").rstrip("/")


def time_zone() -> str:
    """A name that is misspelt would be taken for UTC, and every time of day would be wrong without a word."""
    if re.fullmatch(r"[A-Za-z][A-Za-z_/ ]*[A-Za-z]", name := os.environ.get("TZ", "")):
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ImproperlyConfigured(f"TZ is {name}, which is no time zone. Give one like Europe/London.") from None
    return get_localzone_name() or "UTC"


def _url(variable: str, scheme_and_path: str, advice: str) -> str:
    if not (url := os.environ.get(variable, "")):
        return ""
    with suppress(ValueError):
        parts = urlsplit(url)
        if re.fullmatch(scheme_and_path, f"{parts.scheme}:{parts.path}") and parts.port != 0 and not parts.fragment:
            return url
    raise ImproperlyConfigured(f"{variable} must have the form {advice}")
