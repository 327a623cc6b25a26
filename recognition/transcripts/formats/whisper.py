"""JSON from openai-whisper, OpenAI's API, whisper-timestamped, WhisperX, whisper.cpp and the transformers pipeline."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_core import from_json

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.rows import UNSPOKEN, Row, Rows, TimedWord, at
from recognition.transcripts.utterances import check_times

NOT_WHISPERS = "the JSON is not Whisper's: it has no segments, words or text"


class Span(BaseModel):
    text: str = Field(validation_alias=AliasChoices("text", "word"))
    # WhisperX gives no times for a word that it cannot align, such as a number.
    start: float | None = Field(None, validation_alias=AliasChoices("start", AliasPath("timestamp", 0)))
    end: float | None = Field(None, validation_alias=AliasChoices("end", AliasPath("timestamp", 1)))

    @model_validator(mode="before")
    @classmethod
    def _from_triple(cls, given: object) -> object:
        return dict(zip(("text", "start", "end"), given, strict=False)) if isinstance(given, list) else given


class Segment(Span):
    start_ms: float | None = Field(None, validation_alias=AliasPath("offsets", "from"))
    end_ms: float | None = Field(None, validation_alias=AliasPath("offsets", "to"))
    speaker: str | int | None = None
    words: list[Span] = Field([], fail_fast=True)

    @field_validator("words", mode="before")
    @classmethod
    def _none_is_empty(cls, given: object) -> object:
        return given or []


Part = TypeVar("Part", bound=Span)


def read(text: str) -> Rows:
    limits.check(text.count("{") + text.count("["), limits.MOST_ELEMENTS, "objects and lists")
    try:
        document = from_json(text)
    except ValueError as error:
        raise UnreadableFileError(f"the file is not valid JSON, or is cut short: {error}") from error
    document = {"segments": document} if isinstance(document, list) else document
    if not isinstance(document, dict):
        raise UnreadableFileError(NOT_WHISPERS)
    if segments := document.get("segments") or document.get("transcription") or document.get("chunks"):
        rows = _whole_words([_row(place, each) for place, each in _parts(segments, Segment, "segment")])
    elif words := document.get("words"):
        rows = _rows_of_words(list(_parts(words, Span, "word")), document.get("text"))
    elif isinstance(document.get("text"), str):
        rows = [Row("the text", document["text"])]
    else:
        raise UnreadableFileError(NOT_WHISPERS)
    return Rows(rows, are_captions=True)


def _parts(listed: Any, shape: type[Part], noun: str) -> Iterator[tuple[str, Part]]:
    if not isinstance(listed, list):
        raise UnreadableFileError(NOT_WHISPERS)
    for number, each in enumerate(limits.limited(listed), 1):
        try:
            yield f"{noun} {number}", shape.model_validate(each)
        except ValidationError as error:
            first = error.errors()[0]
            field = " ".join(map(str, first["loc"])) or noun
            raise UnreadableFileError(f"{noun} {number}: {field}: {first['msg'].lower()}") from None


def _row(place: str, segment: Segment) -> Row:
    start = segment.start if segment.start_ms is None else segment.start_ms / 1000
    end = segment.end if segment.end_ms is None else segment.end_ms / 1000
    if start is None:
        raise UnreadableFileError(f"{place}: it has no start")
    with at(place):
        check_times(start, start if end is None else end)
        text = UNSPOKEN.sub("", segment.text)
        words = _aligned(text, segment.words, start) if segment.words else []
    return Row(place, text, start, end, speaker="" if segment.speaker is None else f"{segment.speaker}", words=words)


def _whole_words(rows: Sequence[Row]) -> list[Row]:
    """Whisper puts a space before each word, so a short segment without one is the rest of a word."""
    spoken = [row for row in rows if row.text.strip()]
    if 2 * sum(row.text[0] == " " for row in spoken) < len(spoken):
        return spoken
    whole: list[Row] = []
    for row in spoken:
        if whole and row.text[0] != " " and row.start == whole[-1].end and len(whole[-1].text) < 200:
            whole[-1] = replace(whole[-1], text=whole[-1].text + row.text, end=row.end, words=())
        else:
            whole.append(row)
    return whole


def _rows_of_words(listed: Sequence[tuple[str, Span]], text: object) -> list[Row]:
    """The API's words have no punctuation, which its text has."""
    if all(word.start is None for _, word in listed):
        raise UnreadableFileError("word 1: it has no start")
    words = [word for _, word in listed]
    with at("the words"):
        limits.check_words(word.text for word in words)
        timed = _aligned(text if isinstance(text, str) else "", words, 0)
        timed = timed or _aligned(" ".join(word.text for word in words), words, 0)
    if not timed:
        return []
    said = " ".join(word.text for word in timed)
    return [Row("the words", said, timed[0].start, timed[-1].end, words=timed)]


def _aligned(text: str, words: Sequence[Span], start: float) -> list[TimedWord]:
    """The text's own words with their times, or none if the two differ. "9-1-1" may be three of `words`."""
    spans, letters = list(_spans(words, start)), [_letters(word.text) for word in words]
    if not any(letters) or "".join(letters) != _letters(text):
        return []
    limits.check_words([text])
    ends, timed, reached = list(accumulate(map(len, letters))), [], 0
    for each in text.split():
        own = _letters(each)
        first = bisect_right(ends, reached if own else max(reached - 1, 0))
        reached += len(own)
        timed.append(TimedWord(each, spans[first][0], spans[max(first, bisect_right(ends, reached - 1))][1]))
    return timed


def _spans(words: Sequence[Span], reached: float) -> Iterator[tuple[float, float]]:
    """A word with no times fills the gap that it is in."""
    following, starts = None, []
    for word in reversed(words):
        starts.append(following := following if word.start is None else word.start)
    for word, next_start in zip(words, reversed(starts), strict=True):
        start = reached if word.start is None else word.start
        reached = max(start, (next_start or start) if word.end is None else word.end)
        check_times(start, reached)
        yield start, reached


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
