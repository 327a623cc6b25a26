"""Django reads a whole body before any view sees it, so bodies are limited here, in front of it."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from channels.db import database_sync_to_async

from cdss.accounts.identity import access_of
from cdss.accounts.roles import Ability
from cdss.api.errors import error_of

Application = Callable[[Any, Any, Any], Awaitable[None]]

LARGEST_BODY_MB = 2
LARGEST_UPLOAD_MB = 16_000
UPLOAD_PATH = re.compile(r"/api/v1/(cases/[^/]+/)?recordings/")


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        largest_mb = LARGEST_BODY_MB
        if scope["method"] == "POST" and UPLOAD_PATH.fullmatch(scope["path"]):
            access = await database_sync_to_async(access_of)(scope)
            if not access.signed_in:
                return await _refuse(send, 401, "An upload needs a token. Send it as: Authorization: Bearer TOKEN")
            if not access.can(Ability.FEED):
                return await _refuse(send, 403, f"This needs the scope {Ability.FEED}.")
            largest_mb = LARGEST_UPLOAD_MB
        left, too_large = largest_mb * 2**20, f"The request is larger than the limit of {largest_mb:,} MB."
        if int(headers.get(b"content-length", 0)) > left:
            return await _refuse(send, 413, too_large)
        if b"transfer-encoding" in headers:
            # Django takes a body of no stated length for an empty one.
            scope = {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % left)]}

        async def counted() -> Any:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left >= 0:
                return message
            await _refuse(send, 413, too_large)
            return {"type": "http.disconnect"}

        return await application(scope, counted, send)

    return limited


async def _refuse(send: Any, status: int, detail: str) -> None:
    headers = [(b"content-type", b"application/json"), *[(b"www-authenticate", b"Bearer")] * (status == 401)]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(error_of(status, detail)).encode()})
