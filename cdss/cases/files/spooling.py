"""Keeps an upload encrypted on its way in. Django spools it twice: as a request's body, and then as a file."""

import asyncio
import io
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.core.handlers.asgi import ASGIHandler

from cdss.cases.files.storage import scratch_file


class EncryptedBodies(ASGIHandler):
    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        """A change that has arrived whole runs to its end, audit entry and all, even if its client has gone."""
        arrived = False

        async def until_arrived() -> Any:
            nonlocal arrived
            if arrived:
                await asyncio.Future()
            message = await receive()
            arrived = not message.get("more_body")
            return message

        await super().handle(scope, receive if scope["method"] == "GET" else until_arrived, send)

    async def read_body(self, receive: Any) -> Any:
        body: IO[bytes] = io.BytesIO()
        while (message := await receive())["type"] != "http.disconnect":
            body.write(message.get("body", b""))
            if not message.get("more_body"):
                body.seek(0)
                return body
            if isinstance(body, io.BytesIO) and body.tell() > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
                so_far, body = body.getvalue(), scratch_file()
                body.write(so_far)
        body.close()
        raise RequestAborted


class EncryptedUploadHandler(FileUploadHandler):
    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = scratch_file()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)
