"""Django reads a whole body before any view sees it, so bodies are limited here, in front of it."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from channels.db import database_sync_to_async

from cdss.accounts.identity import access_of
from cdss.accounts.roles import Ability
from cdss.api.errors import TRY_AGAIN, Error, error_in, error_of
from cdss.cases.background.outages import free_bytes, outage_of

Application = Callable[[Any, Any, Any], Awaitable[None]]

LARGEST_BODY_MB = 2
LARGEST_UPLOAD_MB = 16_000
# An upload lies on the disk three times on its way in, and must leave room for the sound of live cases.
COPIES, KEPT_FREE_MB = 3, 64
# An upload may state no length, and others may arrive beside it.
CHECK_ROOM_EVERY = 8 * 2**20
UPLOAD_PATH = re.compile(r"/api/v1/(cases/[^/]+/)?recordings/")


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        largest_mb = LARGEST_BODY_MB
        if is_upload := scope["method"] == "POST" and UPLOAD_PATH.fullmatch(scope["path"]):
            access = await database_sync_to_async(access_of)(scope)
            if not access.signed_in:
                return await _refuse(send, 401, "An upload needs a token. Send it as: Authorization: Bearer TOKEN")
            if not access.can(Ability.FEED):
                return await _refuse(send, 403, f"This needs the scope {Ability.FEED}.")
            largest_mb = LARGEST_UPLOAD_MB
        largest, too_large = largest_mb * 2**20, f"The request is larger than the limit of {largest_mb:,} MB."
        if (length := int(headers.get(b"content-length", 0))) > largest:
            return await _refuse(send, 413, too_large)
        if is_upload and not _has_room(length, 0):
            return await _answer(send, 503, error_in("disk"))
        if b"transfer-encoding" in headers:
            # Django takes a body of no stated length for an empty one.
            scope = {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % largest)]}
        received = 0

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            before, received = received, received + len(message.get("body", b""))
            is_due = is_upload and received // CHECK_ROOM_EVERY > before // CHECK_ROOM_EVERY
            if received > largest:
                await _refuse(send, 413, too_large)
            elif is_due and not _has_room(max(length, received), received):
                await _answer(send, 503, error_in("disk"))
            else:
                return message
            return {"type": "http.disconnect"}

        return await application(scope, counted, send)

    return _telling_outages(limited)


def _has_room(size: int, received: int) -> bool:
    return COPIES * size - received + KEPT_FREE_MB * 2**20 <= free_bytes()


def _telling_outages(application: Application) -> Application:
    """For those that come before Django has a request to answer, such as a disk that fills with the body."""

    async def told(scope: Any, receive: Any, send: Any) -> None:
        begun = False

        async def noted(message: Any) -> None:
            nonlocal begun
            begun = True
            await send(message)

        try:
            await application(scope, receive, noted)
        except Exception as error:
            if begun or (outage := outage_of(error)) is None:
                raise
            await _answer(send, 503, error_in(outage))

    return told


async def _refuse(send: Any, status: int, detail: str) -> None:
    await _answer(send, status, error_of(status, detail))


async def _answer(send: Any, status: int, error: Error) -> None:
    named = {"Content-Type": "application/json"} | {401: {"WWW-Authenticate": "Bearer"}, 503: TRY_AGAIN}.get(status, {})
    headers = [(name.lower().encode(), value.encode()) for name, value in named.items()]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(error).encode()})
