"""SubRip (.srt)."""

from recognition.transcripts.formats.cues import blocks_of, cues_in, read_cues
from recognition.transcripts.rows import Rows


def read(text: str) -> Rows:
    from webvtt import srt

    return read_cues(cue for number, block in blocks_of(text) for cue in cues_in(number, block, srt.parse_captions))
