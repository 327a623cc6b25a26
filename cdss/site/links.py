"""One-time links as an administrator hands them on."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest


def whole_link(request: HttpRequest, path: str) -> str:
    """An administrator may be at the server itself, whose "localhost" is no use to anybody else."""
    here = urlsplit(request.build_absolute_uri("/"))
    if not settings.SITE_NAMES or here.hostname in settings.SITE_NAMES:
        return f"{here.scheme}://{here.netloc}{path}"
    return f"{here.scheme}://{settings.SITE_NAMES[0]}{f':{here.port}' if here.port else ''}{path}"


def qr_code(link: str) -> str:
    return segno.make(link).svg_inline(scale=7, light="white", title="The link as a QR code")
