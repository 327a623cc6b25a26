"""Reads transcripts as tools write them. Only their times and their words reach recognition.

Each module of `formats` turns a file into rows. The rest is the same for all: `speakers` takes names off the words,
`sentences` turns captions into turns of speech, and `reading` checks the result.
"""

from recognition.transcripts.formats import is_transcript, read_rows
from recognition.transcripts.reading import Line, Transcript, read_transcript
from recognition.transcripts.utterances import make_utterance

__all__ = ["Line", "Transcript", "is_transcript", "make_utterance", "read_rows", "read_transcript"]
