"""SubRip (.srt)."""

from recognition.transcripts.formats.cues import blocks_of, cues_in, read_cues
from recognition.transcripts.rows import Rows


def read(text: str) -> Rows:
    from webvtt import srt

    # Whisper writes a cue with no words for a silent segment, which the library passes over.
    blocks = ((number, block) for number, block in blocks_of(text) if block[2:] or not srt.SRTCueBlock.is_valid(block))
    return read_cues(cue for number, block in blocks for cue in cues_in(number, block, srt.parse_captions))
