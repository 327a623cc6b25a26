"""Answers a request on one thread. Django would hand it to a thread and back twice for each middleware."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from cdss.accounts.sockets import with_database
from cdss.cases.files.spooling import EncryptedBodies

Respond = Callable[[HttpRequest], HttpResponseBase]

# Used again, since a new thread must open SQLite anew. They are many, since a reader of the event feed waits on one.
_threads = ThreadPoolExecutor(1000, "request")


class OneThread(EncryptedBodies):
    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        respond = sync_to_async(with_database, thread_sensitive=False, executor=_threads)
        return await respond(self.get_response, request)


def static_files(get_response: Respond) -> Respond:
    """ServeStatic's middleware runs only on the event loop, so only a request for a static file is sent there."""
    middleware: Any = ServeStaticMiddleware(sync_to_async(get_response))
    serve: Respond = async_to_sync(middleware)
    return lambda request: (serve if request.path.startswith(settings.STATIC_URL) else get_response)(request)
