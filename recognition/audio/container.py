"""The one place where a user's file is handed to FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager
from errno import EINVAL
from functools import partial
from pathlib import PurePath
from types import SimpleNamespace
from typing import IO

import av
from av.container import InputContainer

from recognition.audio.truncation import is_unclosed_wav, lacks_bytes
from recognition.errors import UnreadableFileError
from recognition.files import Openable

# Telephone systems write sound with no header, so only the name tells its format.
HEADERLESS = {
    ".ul": "mulaw", ".ulaw": "mulaw", ".mulaw": "mulaw", ".pcmu": "mulaw", ".al": "alaw", ".alaw": "alaw",
    ".pcma": "alaw", ".sln": "s16le", ".gsm": "gsm", ".g722": "g722",
}  # fmt: skip
_TELEPHONE_RATE = "8000"
# With no protocol allowed, a playlist cannot make FFmpeg open another file or an address.
_GUARDS = {"protocol_whitelist": "none", "max_streams": "100"}


@contextmanager
def open_media(source: Openable) -> Iterator[InputContainer]:
    """Whatever goes wrong with the file, then or while it is open, is raised as UnreadableFileError."""
    try:
        with source.open("rb") as file, _opened(file) as container:
            yield container
    except av.FFmpegError as error:
        if lacks_bytes(source):
            raise UnreadableFileError("the file is cut short, and nothing could be read") from error
        raise UnreadableFileError("the file is not audio or video, or is too damaged to read") from error
    except OSError as error:
        raise UnreadableFileError(f"the file cannot be read: {error.strerror}") from error


def _opened(file: IO[bytes]) -> InputContainer:
    if not (head := file.read(8)):
        raise UnreadableFileError("the file is empty")
    if is_unclosed_wav(file):
        # If it could seek, FFmpeg would go on to search the sound for tags, eight bytes at a time.
        return _open(file, "wav", {"ignore_length": "1"}, seekable=False)
    named = HEADERLESS.get(PurePath(str(getattr(file, "name", ""))).suffix.lower())
    if named and not head.startswith((b"RIFF", b".snd")) and head[4:8] != b"ftyp":
        return _open(file, named, {"sample_rate": _TELEPHONE_RATE})
    return _open(file, None, {})


def _open(file: IO[bytes], layout: str | None, options: dict[str, str], seekable: bool = True) -> InputContainer:
    file.seek(0)
    # It gets no name, so a file is read alike under any, and as an upload.
    nameless = SimpleNamespace(read=file.read, **{"seek": partial(_seek, file), "tell": file.tell} if seekable else {})
    return av.open(nameless, "r", layout, container_options=_GUARDS | options, metadata_errors="replace")


def _seek(file: IO[bytes], offset: int, whence: int) -> int:
    """A damaged file can point anywhere. That is no fault of the disk, and FFmpeg copes if it is told so."""
    try:
        return file.seek(offset, whence)
    except (OSError, ValueError, OverflowError):
        return -EINVAL
