"""The log says what happened and where. It never holds patient speech, an exception's message or a sign-in link."""

import errno
import json
import logging
import os
import re
import secrets
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from django.urls import Resolver404, resolve

Application = Callable[[Any, Any, Any], Awaitable[None]]

OUR_LOGGERS = ("cdss", "recognition", "workers")
SIGN_IN_LINK = re.compile(r"/sign-in/[^\s/]+")
SOCKET_SUBJECT = re.compile(r"/(case|bay)s/([0-9a-f-]{1,36})/")
LEFT_OUT = "..."

_fields: ContextVar[Mapping[str, object] | None] = ContextVar("log_fields", default=None)
_scope: ContextVar[Mapping[str, Any] | None] = ContextVar("log_scope", default=None)


@contextmanager
def context(**fields: object) -> Iterator[None]:
    """Every line that is logged within it carries these fields. They are names and ids, never what a case holds."""
    token = _fields.set({**(_fields.get() or {}), **fields})
    try:
        yield
    finally:
        _fields.reset(token)


def with_request_context(application: Application) -> Application:
    """Gives each request and socket an id, which its log lines and its X-Request-ID header carry."""

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        request_id = secrets.token_hex(8)

        async def send_with_id(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        # Each has a task, and so a context, of its own. It stays set for what the server logs of a failure.
        _scope.set({**scope, "id": request_id})
        await application(scope, receive, send_with_id if scope["type"] == "http" else send)

    return serve


class DiscreetFormatter(logging.Formatter):
    """Lines for a person. Logs where an exception came from but not its message, which may quote a patient."""

    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={value}" for name, value in _context_of(record).items())
        line = f"{self.formatTime(record)} {record.levelname} {_message_of(record)}{fields}"
        return f"{line}\n{self.formatException(record.exc_info)}" if _error_of(record) else line

    def formatException(self, ei: Any) -> str:
        return "".join(_places(ei[1])).rstrip()


class JsonFormatter(DiscreetFormatter):
    """The same, as one JSON object a line."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": _message_of(record),
            **_context_of(record),
        }
        if error := _error_of(record):
            line |= {"error": type(error).__name__, "trace": self.formatException(record.exc_info)}
        return json.dumps(line, default=str)


def _error_of(record: logging.LogRecord) -> BaseException | None:
    # Celery wraps it, to send it between processes.
    error = record.exc_info[1] if record.exc_info else None
    return getattr(error, "exc", error) if type(error).__module__ == "billiard.einfo" else error


def _message_of(record: logging.LogRecord) -> str:
    ours = record.name.partition(".")[0] in OUR_LOGGERS
    message = str(_discreet(record.msg, keep=isinstance(record.msg, str)))
    for error in filter(None, (_error_of(record), sys.exception())):
        # A library may have written it into the message itself.
        if not ours and str(error):
            message = message.replace(repr(error), type(error).__name__).replace(str(error), type(error).__name__)
    with suppress(TypeError, ValueError, KeyError):
        if isinstance(record.args, Mapping):
            message %= {name: _discreet(value, ours) for name, value in record.args.items()}
        elif record.args:
            message %= tuple(_discreet(value, ours) for value in record.args)
    if record.name == "asyncio":
        # It quotes a callback's arguments.
        message = message.partition("(")[0]
    if record.name == "django.request":
        message = "A request failed"
    return SIGN_IN_LINK.sub(f"/sign-in/{LEFT_OUT}", message if ours else message.strip().partition("\n")[0])


def _discreet(value: object, keep: bool) -> object:
    """What a library fills into its messages may be an address, a query or a task's result, so only numbers stay."""
    if isinstance(value, BaseException):
        return _kind_of(value)
    return value if keep or isinstance(value, int | float) else LEFT_OUT


def _kind_of(error: BaseException) -> str:
    """Without its code, a full disk and a port that is taken would both be an OSError and no more."""
    code = (
        errno.errorcode.get(error.errno or 0)
        if isinstance(error, OSError)
        else getattr(error, "sqlite_errorname", None)
    )
    return f"{type(error).__name__} {code or ''}".rstrip()


def _context_of(record: logging.LogRecord) -> dict[str, object]:
    fields = {**_request_fields(_scope.get()), "status": getattr(record, "status_code", None), **(_fields.get() or {})}
    return {name: value for name, value in fields.items() if value is not None}


def _request_fields(scope: Mapping[str, Any] | None) -> dict[str, object]:
    """The route's pattern stands for the address, which is whatever the client wrote."""
    if scope is None:
        return {}
    if scope["type"] != "http":
        return {"socket": scope["id"], **dict(SOCKET_SUBJECT.findall(scope.get("path", "")))}
    fields = {"request": scope["id"], "method": scope["method"]}
    with suppress(Resolver404):
        match = resolve(scope["path"])
        fields |= {"route": f"/{match.route}", "case": match.kwargs.get("case_id")}
    return fields


def _places(error: BaseException | None) -> Iterator[str]:
    if error is not None:
        yield from (*traceback.format_tb(error.__traceback__), f"{_kind_of(error)}\n")
        for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]:
            yield from _places(inner)


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": DiscreetFormatter if os.isatty(2) else JsonFormatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Their warnings are of each refused request, which the audit trail has.
        "django": {"handlers": [], "level": "ERROR"},
        "axes": {"level": "ERROR"},
        **{name: {"level": "INFO" if os.environ.get("CDSS_LOG_JOBS") == "1" else "WARNING"} for name in OUR_LOGGERS},
    },
}
