"""WebVTT, as Zoom, Teams, YouTube and Whisper write it."""

from collections.abc import Iterator

from recognition.errors import UnreadableFileError
from recognition.transcripts.formats.cues import Cue, blocks_of, cues_in, read_cues
from recognition.transcripts.rows import Rows


def read(text: str) -> Rows:
    if not text.lstrip().startswith("WEBVTT"):
        raise UnreadableFileError("line 1: a WebVTT file begins with the word WEBVTT")
    return read_cues(_cues(text))


def _cues(text: str) -> Iterator[Cue]:
    import webvtt

    for index, (number, block) in enumerate(blocks_of(text)):
        if not index:
            # The first cue may follow the header with no empty line.
            header = next((count for count, line in enumerate(block) if "-->" in line), len(block))
            number, block = number + header, block[header:]
        if block and block[0].split()[:1] not in (["NOTE"], ["STYLE"], ["REGION"]):
            yield from cues_in(
                number, block, lambda lines: webvtt.from_string("\n".join(["WEBVTT\n", *lines])).captions
            )
