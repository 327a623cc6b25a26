from typing import IO, Literal, NamedTuple, cast

from django.core.files.storage import default_storage


class Stored(NamedTuple):
    """A file in the site's storage, for readers that open their input themselves."""

    name: str
    # The name that it was uploaded under, which is all that tells some formats.
    called: str = ""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        file = default_storage.open(self.name, mode)
        file.name = self.called or self.name
        return cast(IO[bytes], file)
