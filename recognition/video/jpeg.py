"""Reads one frame that a camera sent."""

import av

from recognition.errors import UnreadableFileError
from recognition.video.pictures import Picture, picture_of

LARGEST_KB = 350
MOST_PIXELS = 1920 * 1088


def read_jpeg(content: bytes) -> Picture:
    if len(content) > LARGEST_KB * 1024:
        raise UnreadableFileError(f"a frame is at most {LARGEST_KB} kB")
    decoder = av.CodecContext.create("mjpeg", "r")
    decoder.options, decoder.thread_count = {"max_pixels": str(MOST_PIXELS)}, 1
    try:
        [frame] = decoder.decode(av.Packet(content)) if content.startswith(b"\xff\xd8") else []
    except (av.FFmpegError, ValueError) as error:
        raise UnreadableFileError("a frame must be a JPEG of at most 1920 by 1080") from error
    return picture_of(frame)
