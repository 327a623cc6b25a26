import logging
import traceback
from collections.abc import Iterator
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Logs where an exception came from but not its message, which may quote what a patient said."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        message = super().formatMessage(record)
        # It quotes the exception on its later lines.
        return message.partition("\n")[0] if record.name == "asyncio" else message

    def formatException(self, ei: Any) -> str:
        return "".join(_places(ei[1])).rstrip()


def _places(error: BaseException | None) -> Iterator[str]:
    if error is not None:
        yield from (*traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n")
        for inner in error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]:
            yield from _places(inner)
