from typing import IO, Literal, NamedTuple, cast

from django.core.files.storage import default_storage


class Stored(NamedTuple):
    """A file in the site's storage, for readers that open their input themselves."""

    name: str

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        return cast(IO[bytes], default_storage.open(self.name, mode))
