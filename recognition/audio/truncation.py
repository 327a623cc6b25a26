"""Whether a file ends before it should. FFmpeg reads what there is, and does not say."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

from av.container import InputContainer

from recognition.files import Openable

# Formats that record their length. For the others FFmpeg guesses it from the bit rate, often wrongly.
_STATE_THEIR_LENGTH = {"mov", "matroska", "flac", "aiff", "au", "asf", "flv", "wv", "tta", "ape"}
_SLACK_S = 0.5
# A recorder that cannot seek back leaves a size near the largest that it can write.
_PLACEHOLDER_SIZES = (range(0x7FFF0000, 0x80010000), range(0xFFFF0000, 2**32))
_LONGEST_OGG_PAGE = 65307
_TRANSPORT_PACKET = 188
# Less than this after a WAV's sound is padding or a tag.
_STRAY_BYTES = 4096
# Far above any recording's, so that a file of nothing but tiny parts is not walked for minutes.
_MOST_PARTS = 2_000_000
_MOST_WAV_CHUNKS = 100
_WAV_TAG = re.compile(rb"(?!RIFF)[\w ]{4}")

# The length of a part, from its first sixteen bytes.
_Measure = Callable[[bytes], int]


def states_its_length(container: InputContainer) -> bool:
    name = container.format.name.split(",")[0]
    # An MP3 starts late only when a header gives the encoder's delay, and the same header counts the frames.
    return name in _STATE_THEIR_LENGTH or (name == "mp3" and bool(container.start_time))


def ends_early(container: InputContainer, reached_s: float) -> bool:
    """`reached_s` is the end of the last packet of any track, since the picture may outlast the sound."""
    return states_its_length(container) and reached_s < (container.duration or 0) / 1e6 - _SLACK_S


def lacks_bytes(path: Openable) -> bool:
    """Whether the file's last part runs past its end, or was never finished. This needs no stated duration."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        head = file.read(3 * _TRANSPORT_PACKET + 1)
        match head[:4]:
            case b"RIFF":
                stated = int.from_bytes(head[4:8], "little")
                return (stated > size and not _is_placeholder(stated)) or is_unclosed_wav(file)
            case b"RF64" | b"BW64":
                return size < int.from_bytes(head[20:28], "little") < 2**62 or is_unclosed_wav(file)
            case b"riff":
                return size < int.from_bytes(head[16:24], "little") < 2**62
            case b"OggS":
                file.seek(max(size - _LONGEST_OGG_PAGE, 0))
                page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
                return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
            case b"caff":
                return _overruns(file, size, _caf_chunk, 8)
            case b"\x1aE\xdf\xa3":
                return _overruns(file, size, _matroska_element) or _ends_in_zeros(file, size)
        if head[::_TRANSPORT_PACKET] == b"GGGG":
            return size % _TRANSPORT_PACKET != 0
        return head[4:8] == b"ftyp" and _overruns(file, size, _mp4_box)


def is_unclosed_wav(file: IO[bytes]) -> bool:
    """Whether sound goes on past the size in the header, which a recorder writes last, or only now and then."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(36)
    if head[:4] not in (b"RIFF", b"RF64", b"BW64") or head[8:12] != b"WAVE":
        return False
    for position, chunk, length in islice(_parts(file, size, _wav_chunk, 12), _MOST_WAV_CHUNKS):
        if chunk.startswith(b"data"):
            end = position + (length if head[:4] == b"RIFF" else 8 + int.from_bytes(head[28:36], "little"))
            return size - end > _STRAY_BYTES and not _tags_follow(file, size, end)
    return False


def unindexed_media(file: IO[bytes]) -> int | None:
    """Where the sound and pictures of an MP4 begin, if no whole index comes with them."""
    size, start = file.seek(0, os.SEEK_END), None
    for position, box, length in _parts(file, size, _mp4_box):
        if box[4:8] == b"moov" and position + length <= size:
            return None
        if box[4:8] == b"mdat" and start is None:
            start = position + (16 if box[:4] == b"\0\0\0\1" else 8)
    return start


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


def _is_placeholder(size: int) -> bool:
    return any(size in sizes for sizes in _PLACEHOLDER_SIZES)


def _tags_follow(file: IO[bytes], size: int, position: int) -> bool:
    # Writers disagree on whether a chunk of odd length is padded.
    for start in (position, position + 1, position - 1):
        file.seek(start)
        head = file.read(8)
        if head.startswith(b"ID3") or (_WAV_TAG.match(head) and start + _wav_chunk(head) <= size + 1):
            return True
    return False


def _ends_in_zeros(file: IO[bytes], size: int) -> bool:
    """After a power failure, a disk shows the blocks that were never written as zeros."""
    file.seek(max(size - _STRAY_BYTES, 0))
    return not any(file.read()) and any(not any(head) for _, head, _ in _parts(file, size, _matroska_element))


def _overruns(file: IO[bytes], size: int, length_of: _Measure, position: int = 0) -> bool:
    return any(start + length > size for start, _, length in _parts(file, size, length_of, position))


def _parts(file: IO[bytes], size: int, length_of: _Measure, position: int = 0) -> Iterator[tuple[int, bytes, int]]:
    """The place, head and length of each in a row of parts. The last has a length of 0 if it is not understood."""
    for _ in range(_MOST_PARTS):
        if position >= size:
            return
        file.seek(position)
        head = file.read(16)
        yield position, head, (length := length_of(head))
        if not length:
            return
        position += length


def _wav_chunk(head: bytes) -> int:
    length = int.from_bytes(head[4:8], "little")
    return 8 + length + length % 2


def _caf_chunk(head: bytes) -> int:
    length = int.from_bytes(head[4:12], signed=True)
    return 12 + length if length >= 0 else 0


def _mp4_box(head: bytes) -> int:
    length = int.from_bytes(head[:4])
    if not head[4:8].isalpha():
        return 0
    return int.from_bytes(head[8:]) if length == 1 else length


def _matroska_element(head: bytes) -> int:
    # The leading zeros of a name, and of a size, give its width.
    name_width = 9 - head[0].bit_length()
    if name_width > 4 or len(head) <= name_width:
        return 0
    width = 9 - head[name_width].bit_length()
    unknown = (1 << 7 * width) - 1
    content = int.from_bytes(head[name_width : name_width + width]) & unknown
    # A browser leaves the sizes of outer elements unknown. The walk then goes on inside them.
    return name_width + width + (0 if content == unknown else content)
