"""Whether a file ends before it should. FFmpeg reads what there is, and does not say."""

import os
from collections.abc import Callable
from typing import IO

from av.container import InputContainer

from recognition.files import Openable

# Formats that record their length. For the others FFmpeg guesses it from the bit rate, often wrongly.
_STATE_THEIR_LENGTH = {"mov", "matroska", "flac", "aiff", "au", "asf", "flv", "wv", "tta", "ape"}
_SLACK_S = 0.5
# A recorder that cannot seek back leaves a size of zero, or one near the largest that it can write.
_PLACEHOLDER_SIZES = (range(0x7FFF0000, 0x80010000), range(0xFFFF0000, 2**32))
_LONGEST_OGG_PAGE = 65307


def ends_early(container: InputContainer, reached_s: float) -> bool:
    """`reached_s` is the end of the last packet of any track, since the picture may outlast the sound."""
    name = container.format.name.split(",")[0]
    # An MP3 starts late only when a header gives the encoder's delay, and the same header counts the frames.
    stated = name in _STATE_THEIR_LENGTH or (name == "mp3" and bool(container.start_time))
    return stated and container.duration is not None and reached_s < container.duration / 1e6 - _SLACK_S


def lacks_bytes(path: Openable) -> bool:
    """Whether the file's last part runs past its end. This needs no stated duration."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        head = file.read(28)
        match head[:4]:
            case b"RIFF":
                stated = int.from_bytes(head[4:8], "little")
                return stated > size and not any(stated in sizes for sizes in _PLACEHOLDER_SIZES)
            case b"RF64":
                return size < int.from_bytes(head[20:28], "little") < 2**62
            case b"OggS":
                file.seek(max(size - _LONGEST_OGG_PAGE, 0))
                page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
                return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
            case b"\x1aE\xdf\xa3":
                return _overruns(file, size, _matroska_element)
        return head[4:8] == b"ftyp" and _overruns(file, size, _mp4_box)


class LastFrame:
    """MP3 and raw AAC are bare rows of frames, so only a partial last frame shows a cut."""

    def __init__(self, container: InputContainer) -> None:
        self._format = container.format.name
        self._sizes: dict[bytes, int] = {}
        self.partial = False

    def see(self, packet: bytes) -> None:
        if self._format == "mp3" and packet.startswith(b"\xff"):
            # The first three bytes fix a frame's size.
            self.partial = len(packet) < self._sizes.setdefault(packet[:3], len(packet))
        elif self._format == "aac" and packet.startswith(b"\xff"):
            self.partial = len(packet) < int.from_bytes(packet[3:6]) >> 5 & 0x1FFF


def _overruns(file: IO[bytes], size: int, length_of: Callable[[bytes], int | None]) -> bool:
    """Walks a row of parts that each begin with their length, until one is not understood."""
    position = 0
    while position < size:
        file.seek(position)
        length = length_of(file.read(16))
        if not length:
            return False
        position += length
    return position > size


def _mp4_box(head: bytes) -> int | None:
    length = int.from_bytes(head[:4])
    if not head[4:8].isalpha():
        return None
    return int.from_bytes(head[8:]) if length == 1 else length


def _matroska_element(head: bytes) -> int | None:
    # The leading zeros of a name, and of a size, give its width.
    name_width = 9 - head[0].bit_length()
    if name_width > 4 or len(head) <= name_width:
        return None
    width = 9 - head[name_width].bit_length()
    unknown = (1 << 7 * width) - 1
    content = int.from_bytes(head[name_width : name_width + width]) & unknown
    # A browser leaves the sizes of outer elements unknown. The walk then goes on inside them.
    return name_width + width + (0 if content == unknown else content)
