"""The models of one process. Each loads when it is first needed, so a transcript never waits for Whisper."""

import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from recognition.errors import ModelUnavailableError

if TYPE_CHECKING:
    from recognition.interpreter import Interpreter
    from recognition.speech.transcriber import Transcriber


def understanding_weights() -> Path:
    """The site's own text model, or else the shipped one. A wrong name never falls back to the shipped one."""
    from recognition.understanding.model import SHIPPED

    if not (name := os.environ.get("CDSS_UNDERSTANDING")):
        return SHIPPED
    if not (path := Path(name).expanduser()).is_file():
        raise ModelUnavailableError(
            f"CDSS_UNDERSTANDING is {name}, which is not a file. Name the {SHIPPED.name} that `cdss train` wrote."
        )
    return path


@lru_cache(2)
def _interpreter_in(folder: Path) -> "Interpreter":
    from recognition.interpreter import Interpreter
    from recognition.understanding.model import SHIPPED

    return Interpreter.load(folder / SHIPPED.name)


class Recogniser:
    @cached_property
    def transcriber(self) -> "Transcriber":
        from recognition.speech.transcriber import Transcriber

        return Transcriber.load()

    @cached_property
    def interpreter(self) -> "Interpreter":
        from recognition.interpreter import Interpreter

        return Interpreter.load(understanding_weights())

    def interpreter_in(self, folder: Path) -> "Interpreter":
        """Another model than the default, from the folder that training wrote."""
        return _interpreter_in(folder)

    def load(self) -> None:
        """Fetches and loads everything now, for a server that must not keep its first case waiting."""
        _ = self.interpreter, self.transcriber
