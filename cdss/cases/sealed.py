import io
from contextlib import suppress
from typing import Any

from django.db import models

from cdss.cases.files.encryption import Blocks
from cdss.cases.files.keys import KeyProblemError


class SealedField(models.BinaryField[bytes, bytes]):
    """Bytes under the recordings' key, for the few seconds of sound that the database holds. Empty stays empty."""

    def get_prep_value(self, value: Any) -> Any:
        if not value:
            return value
        Blocks.create(sealed := io.BytesIO(), len(value)).write(0, value)
        return sealed.getvalue()

    def from_db_value(self, value: Any, *_: Any) -> bytes:
        # A case whose key is lost must still open, and be erasable. Reading its sound reports the loss.
        with suppress(KeyProblemError):
            return Blocks.open(io.BytesIO(value)).read(0) if value else b""
        return b""
