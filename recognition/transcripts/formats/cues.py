"""What WebVTT and SRT share: blocks of timed lines, their markup, and lines that roll up the screen."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.rows import Row, Rows, TimedWord, at
from recognition.transcripts.sentences import spread
from recognition.transcripts.speakers import PREFIX
from recognition.transcripts.times import read_stamp
from recognition.transcripts.utterances import check_times

if TYPE_CHECKING:
    from webvtt import Caption

# Only tags that are known, because SRT does not escape the signs in "pressure <90 and rate >120".
TAG = re.compile(r"</?(?:[cibuv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}", re.I)
VOICE = re.compile(r"<v(?:\.[^<>\s]*)?\s([^<>]*)>")
WORD_TIME = re.compile(r"<((?:\d+:)?\d\d:\d\d\.\d{3})>")
NEW_SPEAKER = re.compile(r"(?:>>+|[-\u2013](?![-\d]))\s*")
ROLLING_LINES = 4
# A cue as brief as this only moves the lines up.
FLASH_S = 0.02
# YouTube gives only the start of a word.
S_A_LETTER, SHORTEST_WORD_S = 0.09, 0.45


class Cue(NamedTuple):
    place: str
    start: float
    end: float
    lines: Sequence[str]


def blocks_of(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line. A line of spaces is part of a cue, unless the next cue follows it."""
    lines = text.split("\n")

    def is_gap(index: int) -> bool:
        return not lines[index] or (lines[index].isspace() and any("-->" in x for x in lines[index + 1 : index + 3]))

    for gap, indexes in groupby(range(len(lines)), is_gap):
        block = list(indexes)
        if not gap and any(lines[index].strip() for index in block):
            yield block[0] + 1, [lines[index] for index in block]


def cues_in(number: int, block: list[str], parse: Callable[[list[str]], Sequence["Caption"]]) -> Iterator[Cue]:
    """The library passes over what it cannot read, so it is given one block at a time, and must read all of it."""
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    timings = [number + index for index, line in enumerate(block) if "-->" in line]
    limits.check(len(timings), limits.MOST_ROWS, "rows")
    try:
        captions = parse(block)
    except (MalformedCaptionError, MalformedFileError):
        captions = []
    if timings[1:] and timings[0] > number:
        raise UnreadableFileError(f"line {timings[1]}: an empty line is missing before this cue")
    if not captions or len(captions) != len(timings):
        raise UnreadableFileError(f"line {number}: this is not a cue with a start and an end, or the file is cut short")
    for line, caption in zip(timings, captions, strict=True):
        start, end = (time.in_milliseconds() / 1000 for time in (caption.start_time, caption.end_time))
        with at(place := f"line {line}"):
            check_times(start, end)
            if re.search(r"&#\d{20}", caption.raw_text):
                raise ValueError("a character reference is too long")
        yield Cue(place, start, end, caption.lines)


def read_cues(found: Iterator[Cue]) -> Rows:
    cues = sorted(limits.limited(found), key=lambda cue: cue.start)
    lines = [line for cue in cues for line in cue.lines]
    # YouTube shows each line in three cues.
    limits.check_words(lines, times_shown=3)
    limits.check(sum(line.count("<") + line.count("&") for line in lines), limits.MOST_ELEMENTS, "tags")
    spoken = _one_at_a_time(_said_once(_without_highlights(cues)))
    return Rows(limits.limited(row for cue in spoken for row in _turns(cue)), are_captions=True)


def _plain(line: str) -> str:
    return " ".join(html.unescape(TAG.sub("", WORD_TIME.sub("", line))).split())


def _without_highlights(cues: Sequence[Cue]) -> list[Cue]:
    """Whisper can show a whole cue again for each of its words, with that word underlined."""
    whole = list(cues[:1])
    for last, cue in pairwise(cues):
        before, now = " ".join(last.lines), " ".join(cue.lines)
        if "<u>" in before + now and before != now and _plain(before) == _plain(now) and last.end == cue.start:
            whole[-1] = whole[-1]._replace(end=cue.end)
        else:
            whole.append(cue)
    return whole


def _said_once(cues: Sequence[Cue]) -> Sequence[Cue]:
    """Rolling captions show each line again above the next. In other files, what stands twice was said twice."""
    repeats = [0, *(_repeated(last, cue) for last, cue in pairwise(cues))][: len(cues)]
    pairs = list(zip(cues, repeats, strict=True))
    rolled = sum(0 < lines < len(cue.lines) or (lines and cue.end - cue.start < FLASH_S) for cue, lines in pairs)
    if 4 * rolled < len(cues):
        return cues
    return [cue._replace(lines=cue.lines[max(lines, _carried(cue)) :]) for cue, lines in pairs]


def _carried(cue: Cue) -> int:
    """YouTube's old lines are known by their form too, should someone have corrected only one copy."""
    timed = [bool(WORD_TIME.search(line)) for line in cue.lines]
    return timed.index(True) if any(timed) else int(cue.end - cue.start < FLASH_S)


def _repeated(last: Cue, cue: Cue) -> int:
    shown = [*filter(None, map(_plain, last.lines[-ROLLING_LINES:]))]
    top = [_plain(line) for line in cue.lines[:ROLLING_LINES] if not WORD_TIME.search(line)]
    return max((count for count in range(1, len(top) + 1) if shown[-count:] == top[:count]), default=0)


def _one_at_a_time(cues: Sequence[Cue]) -> Sequence[Cue]:
    """YouTube's other way to roll is to leave each line up while the next is spoken."""
    if 2 * sum(cue.end > following.start for cue, following in pairwise(cues)) <= len(cues):
        return cues
    return [*(cue._replace(end=min(cue.end, following.start)) for cue, following in pairwise(cues)), cues[-1]]


def _turns(cue: Cue) -> Iterator[Row]:
    """A voice, a dash, >> or a name begins another person's words."""
    pieces = [piece for line in cue.lines for piece in re.split(r"(?=<v[.\s])|(?<= )(?=>> |&gt;&gt; )", line)]
    if not (pieces := [piece for piece in pieces if _plain(piece)]):
        return
    words, first = _words(" ".join(pieces), cue), 0
    turns: list[tuple[int, Row]] = []
    for piece in pieces:
        voice, text = VOICE.match(piece), _plain(piece)
        mark = NEW_SPEAKER.match(text)
        if voice or mark or PREFIX.match(text) or not turns:
            turns.append((first, Row(cue.place, "", speaker=_plain(voice[1]) if voice else "", opens_turn=bool(mark))))
        if mark:
            words[first] = words[first]._replace(text=words[first].text[mark.end() :])
        first += len(text.split())
    for (begin, row), end in zip(turns, [*(begin for begin, _ in turns[1:]), len(words)], strict=True):
        said = [word for word in words[begin:end] if word.text]
        exact = said if WORD_TIME.search(" ".join(pieces[:9])) else ()
        start, stop = round(words[begin].start, 3), round(words[end - 1].end, 3)
        yield replace(row, text=" ".join(word.text for word in said), start=start, end=stop, words=exact)


def _words(marked: str, cue: Cue) -> list[TimedWord]:
    texts, parts = _plain(marked).split(), WORD_TIME.split(marked)
    groups = [_plain(part).split() for part in parts[::2]]
    if not parts[1:] or sum(map(len, groups)) != len(texts):
        return spread(texts, cue.start, cue.end)
    with at(cue.place):
        times = [cue.start, *(read_stamp(stamp, "time of a word").seconds for stamp in parts[1::2]), cue.end]
    words: list[TimedWord] = []
    for group, (start, end) in zip(groups, pairwise(sorted(times)), strict=True):
        longest = sum(max(SHORTEST_WORD_S, S_A_LETTER * len(text)) for text in group)
        words += spread(group, start, min(end, start + longest))
    return words
