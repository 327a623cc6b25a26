"""Chooses a file's format by what it holds, and then by its name. A format's library is imported when it is needed."""

import io
import re
from collections.abc import Callable
from pathlib import PurePath

import webencodings

from recognition.errors import UnreadableFileError
from recognition.files import Openable
from recognition.transcripts import limits
from recognition.transcripts.formats import (
    audacity,
    delimited,
    elan,
    elan_export,
    plain,
    subrip,
    vtt,
    whisper,
    workbook,
)
from recognition.transcripts.rows import Rows

Reader = Callable[[str], Rows]

BY_SUFFIX: dict[str, Reader] = {
    ".csv": delimited.read,
    ".tsv": delimited.read,
    ".txt": plain.read,
    ".sbv": plain.read,
    ".vtt": vtt.read,
    ".srt": subrip.read,
    ".json": whisper.read,
    ".eaf": elan.read,
}
BY_OPENING: dict[str, Reader] = {
    r"WEBVTT": vtt.read,
    r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->": subrip.read,
    r'(\[\s*)?\{\s*"': whisper.read,
    r"<\?xml|<ANNOTATION_DOCUMENT": elan.read,
}
WORKBOOKS = (".xlsx", ".xlsm")
# People's transcripts come in these too, and "not a recording" would be no help.
TO_SAVE_AS = dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx or .csv") | dict.fromkeys(
    (".doc", ".docx", ".odt", ".rtf", ".pdf"), "plain text (.txt)"
)
SUFFIXES = (*BY_SUFFIX, *WORKBOOKS, *TO_SAVE_AS)
OPENING_BYTES = 8192
RECORDING = re.compile(rb"RIFF....(WAVE|AVI )|OggS\0|fLaC|ID3[\x02-\x04]|\x1aE\xdf\xa3|#!AMR|\0...ftyp", re.S)
ZIP = b"PK\x03\x04"


def is_transcript(path: Openable, name: str) -> bool:
    """By its name, or else by how it opens, since an upload's name may say nothing."""
    opening = _bytes(path, OPENING_BYTES)
    if RECORDING.match(opening):
        return False
    if name.lower().endswith(SUFFIXES) or opening.startswith(ZIP):
        return True
    text = _decoded(opening, "replace")
    # The bytes of a sound could look like a row by chance. Only the last character may be cut in two.
    return "\0" not in text and "\ufffd" not in text[:-1] and _by_content(text) is not None


def read_rows(path: Openable, name: str) -> Rows:
    """As the file has them, those that hold only a phase too."""
    suffix, content = PurePath(name).suffix.lower(), _bytes(path, limits.LARGEST_BYTES + 1)
    if suffix in TO_SAVE_AS:
        raise UnreadableFileError(f"a {suffix} file cannot be read: save it as {TO_SAVE_AS[suffix]}")
    limits.check_size(len(content))
    if not content.strip():
        raise UnreadableFileError("the file is empty")
    if content.startswith(ZIP) or suffix in WORKBOOKS:
        return workbook.read(content)
    try:
        text = _decoded(content, "strict")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnreadableFileError(
            f'line {line}: the file is not UTF-8 text: save it as UTF-8, or "CSV UTF-8"'
        ) from error
    limits.check(text.count("\n"), limits.MOST_LINES, "lines")
    return (_by_content(text[:OPENING_BYTES]) or BY_SUFFIX.get(suffix, delimited.read))(text)


def _by_content(opening: str) -> Reader | None:
    for start, reader in BY_OPENING.items():
        if re.match(start, opening.lstrip()):
            return reader
    if delimited.is_table(opening):
        return delimited.read
    return (
        audacity.read if audacity.is_labels(opening) else elan_export.read if elan_export.is_export(opening) else None
    )


def _bytes(path: Openable, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise UnreadableFileError(f"the file cannot be read: {error.strerror}") from error


def _decoded(content: bytes, errors: str) -> str:
    """UTF-8, or the UTF-16 that a byte-order mark announces, with one kind of line ending."""
    return io.StringIO(webencodings.decode(content, "utf-8", errors)[0], newline=None).read()
