"""Limits far above any real case, each checked before the work that it bounds."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TypeVar
from xml.parsers import expat

from cdss.protocol.events import MOST_UTTERANCES
from recognition.errors import UnreadableFileError

LARGEST_MB = 20
LARGEST_BYTES = LARGEST_MB * 2**20
MOST_ROWS = MOST_UTTERANCES
MOST_LINES = 250_000
# What can be said in 24 hours.
MOST_WORDS = 250_000
# Of XML, the tags of captions, and the objects and lists of JSON.
MOST_ELEMENTS = 300_000
DEEPEST_XML = 50

T = TypeVar("T")


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UnreadableFileError(f"the transcript has more than the limit of {limit:,} {what}")


def check_size(size: int, state: str = "") -> None:
    if size > LARGEST_BYTES:
        raise UnreadableFileError(f"the transcript{state} is larger than the limit of {LARGEST_MB} MB")


def check_words(texts: Iterable[str], times_shown: int = 1) -> None:
    count = sum(len(text.split(maxsplit=MOST_WORDS * times_shown)) for text in texts)
    check(-(-count // times_shown), MOST_WORDS, "words")


def limited(rows: Iterable[T]) -> list[T]:
    taken = list(islice(rows, MOST_ROWS + 1))
    check(len(taken), MOST_ROWS, "rows")
    return taken


def check_xml(documents: Iterable[bytes | str]) -> None:
    """Measures without building anything. What is not XML is left for the format's library to refuse."""
    elements = depth = 0

    def opened(*_: object) -> None:
        nonlocal elements, depth
        elements, depth = elements + 1, depth + 1
        check(elements, MOST_ELEMENTS, "XML elements")
        check(depth, DEEPEST_XML, "levels of nesting")

    def closed(_: str) -> None:
        nonlocal depth
        depth -= 1

    def declared(*_: object) -> None:
        raise UnreadableFileError("the file has a DOCTYPE, which neither Excel nor ELAN writes")

    for document in documents:
        parser, depth = expat.ParserCreate(), 0
        parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = opened, closed, declared
        with suppress(expat.ExpatError, LookupError, ValueError):
            parser.Parse(document, True)
