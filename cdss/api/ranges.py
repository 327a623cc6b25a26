"""Answers a request for part of a file. Safari plays only what it can fetch in ranges."""

import re
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

CHUNK_BYTES = 2**17
ONE_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))")

# Gives the bytes from the first position up to, but without, the second.
Reader = Callable[[int, int], Iterator[bytes]]


class Streamed(StreamingHttpResponse):
    """Under ASGI, Django would read a plain iterator to its end before it sent anything."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        # A player keeps its request open for minutes, and must not keep one of the database's connections with it.
        await sync_to_async(close_old_connections)()
        chunks = iter(self)
        while chunk := await sync_to_async(lambda: next(chunks, b""))():
            yield chunk


def ranged(request: Any, size: int, read: Reader, content_type: str) -> HttpResponseBase:
    """A header of any other form, such as several ranges, is answered with the whole file, as RFC 9110 allows."""
    headers = {"Accept-Ranges": "bytes"}
    asked = _asked(request.headers.get("Range", ""), size)
    first, end = asked or (0, size)
    if asked and first >= end:
        return HttpResponse(status=416, headers=headers | {"Content-Range": f"bytes */{size}"})
    if asked:
        headers["Content-Range"] = f"bytes {first}-{end - 1}/{size}"
    headers["Content-Length"] = str(end - first)
    chunks = iter(()) if request.method == "HEAD" else read(first, end)
    return Streamed(chunks, content_type=content_type, status=206 if asked else 200, headers=headers)


def _asked(header: str, size: int) -> tuple[int, int] | None:
    if not (match := ONE_RANGE.fullmatch(header)):
        return None
    first, last, suffix = match.groups()
    if suffix:
        return max(size - int(suffix), 0), size
    if last and int(last) < int(first):
        return None
    return int(first), min(int(last) + 1, size) if last else size
