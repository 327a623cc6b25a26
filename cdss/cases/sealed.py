import io
from typing import Any

from django.db import models

from cdss.cases.encryption import Blocks


class SealedField(models.BinaryField[bytes, bytes]):
    """Bytes under the recordings' key, for the few seconds of sound that the database holds. Empty stays empty."""

    def get_prep_value(self, value: Any) -> Any:
        if not value:
            return value
        Blocks.create(sealed := io.BytesIO(), len(value)).write(0, value)
        return sealed.getvalue()

    def from_db_value(self, value: Any, *_: Any) -> bytes:
        return Blocks.open(io.BytesIO(value)).read(0) if value else b""
