"""Captions break a sentence over several cues, and put several turns in one. This gives the turns back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from recognition.transcripts.rows import Row, TimedWord
from recognition.transcripts.utterances import estimated_end

# Cues that were cut from one stretch of speech touch, or lie a frame or two apart.
TOUCHING_S = 0.09
PAUSE_S = 0.7
# Within what is plainly one sentence.
HESITATION_S = 1.3
FULL_WORDS = 12
MOST_WORDS = 45
# With a full stop and a capital this often, a cue that lacks its stop is unfinished.
WORDS_A_STOP = 35
# With this share of broken or crowded cues, the ends of a file's cues mean nothing.
FLOWING_SHARE = 0.15
ENDING = re.compile(r"(?<!\.\.)(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)(?<!\bst)(?<=[.?!])[\"'\u201d\u2019)]?$", re.I)
BROKEN_OFF = ("-", "\u2013", "\u2014", "...", "\u2026")


class Style(NamedTuple):
    """How a file is written, which says what the end of a cue means."""

    punctuated: bool
    # Each cue begins with a capital, as one that goes on from the last would not.
    capitalised: bool
    # A cue that is shorter than this had room for more.
    full_length: float


def as_turns(cues: Sequence[Row]) -> list[Row]:
    """`cues` have both their times, and are in order. A file that has one turn a cue stays as it is."""
    style = _style(cues)
    runs = _runs(cues, style)
    crowded = sum("? " in cue.text or len(cue.text.split()) > 2 * MOST_WORDS for cue in cues)
    flowing = len(cues) - len(runs) + crowded >= FLOWING_SHARE * len(cues)
    turns = (turn for run in runs for turn in _turns(run, style.punctuated, flowing))
    return sorted(turns, key=lambda turn: turn.start or 0)


def _style(cues: Sequence[Row]) -> Style:
    words = [word for cue in cues for word in cue.text.split()]
    lengths = sorted(len(cue.text) for cue in cues)
    stops = sum(a.endswith((".", "!")) and not b[0].islower() for a, b in pairwise([*words, "End"]))
    return Style(
        punctuated=WORDS_A_STOP * stops >= len(words),
        capitalised=all(_opens_sentence(cue.text) for cue in cues),
        full_length=0 if len(words) == len(cues) else lengths[len(cues) * 9 // 10] * 0.6,
    )


def _opens_sentence(text: str) -> bool:
    """Not "BP", "I" or a text that is all in capitals."""
    return text[0].isupper() and text[1:2].islower()


def _ends_sentence(text: str) -> bool:
    return bool(ENDING.search(text[-6:]))


def _runs(cues: Sequence[Row], style: Style) -> list[list[Row]]:
    """Someone else may cut in between two parts of a sentence, so each speaker has a run of their own."""
    runs: list[list[Row]] = []
    latest: dict[str, list[Row]] = {}
    for cue in cues:
        run = latest.get(cue.speaker)
        if run is None or not _goes_on(run[-1], cue, style):
            runs.append(run := [])
        run.append(cue)
        latest[cue.speaker] = latest[""] = run
    return runs


def _goes_on(last: Row, cue: Row, style: Style) -> bool:
    gap = (cue.start or 0) - (last.end or 0)
    if cue.opens_turn or style.capitalised or _ends_sentence(last.text) or not -TOUCHING_S <= gap < HESITATION_S:
        return False
    if last.text.endswith(BROKEN_OFF):
        return cue.text.startswith(BROKEN_OFF)
    if style.punctuated:
        return gap <= TOUCHING_S or not _opens_sentence(cue.text)
    if last.words:
        return cue.words[0].start - last.words[-1].end < PAUSE_S if cue.words else gap <= TOUCHING_S
    # A cue may stay on the screen through the silence after it.
    lingers = (last.end or 0) > estimated_end(last.start or 0, last.text) + HESITATION_S
    return gap <= TOUCHING_S and len(last.text) >= style.full_length and not lingers


def _turns(run: Sequence[Row], punctuated: bool, flowing: bool) -> Iterator[Row]:
    held: list[TimedWord] = []
    first = run[0]
    for cue in run:
        for number, word in enumerate(_words(cue)):
            if held and _is_cut(held, word, punctuated, flowing, between_cues=not number):
                yield _turn(first, held)
                held, first = [], cue
            held.append(word)
    turn = _turn(first, held)
    # A whole cue keeps its own times, which are often wider than those of its words.
    yield run[0] if turn.text == run[0].text and not flowing else turn


def _is_cut(held: Sequence[TimedWord], word: TimedWord, punctuated: bool, flowing: bool, between_cues: bool) -> bool:
    last = held[-1]
    pause = word.start - last.end
    if _ends_sentence(last.text):
        # As the recogniser does with sound: a question and its answer must be labelled apart.
        return pause >= PAUSE_S or (flowing and (last.text.endswith("?") or len(held) >= FULL_WORDS))
    if pause >= (2 * HESITATION_S if punctuated else PAUSE_S):
        return True
    is_long = len(held) >= MOST_WORDS and (between_cues or last.text.endswith(","))
    return flowing and (is_long or len(held) >= 2 * MOST_WORDS)


def _turn(first: Row, words: Sequence[TimedWord]) -> Row:
    text, start = " ".join(word.text for word in words), words[0].start
    return replace(first, text=text, start=round(start, 3), end=round(max(start, words[-1].end), 3), words=())


def _words(cue: Row) -> Sequence[TimedWord]:
    return cue.words or spread(cue.text.split(), cue.start or 0, cue.end or 0)


def spread(texts: Sequence[str], start: float, end: float) -> list[TimedWord]:
    """Shares the time out by length."""
    marks = list(accumulate((len(text) + 1 for text in texts), initial=0))
    times = [start + (end - start) * mark / (marks[-1] or 1) for mark in marks]
    return [TimedWord(text, *span) for text, span in zip(texts, pairwise(times), strict=True)]
