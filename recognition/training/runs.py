"""Draws runs of turns to train on: begun in mid-case, thinned, interrupted, spliced, and cut as a recogniser cuts."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from random import Random

import torch

from recognition.training.corpus import IDLE_LABELS, Case, Label, Row
from recognition.training.phrasebook import Phrasebook
from recognition.training.wording import Rewriter, Style
from recognition.understanding.claims import IDLE

RUN_TURNS = 32
SPLICED_RUNS = 0.3
# In a spliced run, the chance that the next exchange comes from the phrasebook.
FROM_PHRASEBOOK = 0.65
MERGED_WORDS = 50

# A row and the seconds of silence before it.
Said = tuple[Row, float]


def pauses(rows: Sequence[Row]) -> list[float]:
    return [0.0, *(row.start - before.end for before, row in pairwise(rows))]


class Runs:
    """Of the cases, and of the phrasebook's exchanges about their items and `items`. With no cases, of those alone."""

    def __init__(self, cases: Sequence[Case], items: Collection[str] = (), favoured: Collection[Label] = ()) -> None:
        self._cases = [list(zip(case.rows, pauses(case.rows), strict=True)) for case in cases]
        # A run starts where an exchange does: an answer without its question would teach guessing.
        self._starts = [
            (number, index)
            for number, case in enumerate(cases)
            for index, row in enumerate(case.rows)
            if index == 0 or (_opens(row) and (row.of("activity") or None) != case.rows[index - 1].of("activity"))
        ]
        weights = (
            8
            if index == 0 or any(not row.labels.isdisjoint(favoured) for row in cases[number].rows[index : index + 8])
            else 1
            for number, index in self._starts
        )
        self._weights = list(accumulate(weights))
        rows = [row for case in cases for row in case.rows]
        self._small_talk = [without_phase(row) for row in rows if row.labels >= IDLE_LABELS and _opens(row)]
        self._rewriter = Rewriter(row.text for row in rows)
        self._phrasebook = Phrasebook({*items, *(item for row in rows for item in row.of("done"))})

    def draw(self, random: Random) -> list[Said]:
        style = Style.draw(random)
        # Live speech leaves far shorter pauses than the corpus does, and some transcripts show none.
        pace, heard = random.choice((1, 1, 1, 0.5, 0.2, 1.5, 0)), random.choice((0, 0, 0.9))
        said = self._exchanges(random)
        said = (self._worded(turn, style, heard, random) for turn in said)
        said = _recut(said, random.choice((0, 0, 0.1, 0.4)), random.choice((0, 0, 0.15)), random)
        return [(row, pause * pace * random.uniform(0.6, 1.4)) for row, pause in islice(said, RUN_TURNS)]

    def draw_as_said(self, random: Random) -> list[Said]:
        """A run in the cases' own words, order and pace."""
        run: list[Said] = []
        while len(run) < RUN_TURNS:
            number, start = random.choices(self._starts, cum_weights=self._weights)[0]
            said = self._cases[number][start : start + RUN_TURNS - len(run)]
            run += [(without_phase(row) if run else row, pause) for row, pause in said]
        return run

    def _exchanges(self, random: Random) -> Iterator[Said]:
        spliced, is_first = random.random() < SPLICED_RUNS, True
        dropping, chatter = random.choice((0, 0, 0.15)), random.choice((0, 0, 0.1)) if self._small_talk else 0
        while True:
            while self._phrasebook and (not self._cases or (spliced and random.random() < FROM_PHRASEBOOK)):
                yield from ((row, random.expovariate(0.5)) for row in self._phrasebook.draw(random))
            number, start = random.choices(self._starts, cum_weights=self._weights)[0]
            case, length = self._cases[number], random.randint(1, 8) if spliced else RUN_TURNS * 4
            for index, (row, pause) in enumerate(case[start:], start):
                if index - start >= length and _opens(row):
                    break
                is_answered = index + 1 < len(case) and not _opens(case[index + 1][0])
                if not is_answered and random.random() < dropping:
                    continue
                if random.random() < chatter and (_opens(row) or row.of("activity") != [IDLE]):
                    yield random.choice(self._small_talk), random.uniform(0, 2)
                yield (row if is_first and not spliced else without_phase(row)), pause
            is_first = False

    def _worded(self, said: Said, style: Style, heard: float, random: Random) -> Said:
        row, pause = said
        if row.heard and random.random() < heard:
            return replace(row, text=row.heard), pause
        is_question = row.of("intention") in (["Q"], ["CL"])
        return replace(row, text=self._rewriter.rewrite(row.text, style, is_question, random)), pause


def _opens(row: Row) -> bool:
    return row.labels.isdisjoint({("intention", "RS"), ("intention", "ACK"), ("intention", "CL")})


def without_phase(row: Row) -> Row:
    return replace(row, labels=frozenset(label for label in row.labels if label[0] != "phase"))


def _recut(said: Iterator[Said], merging: float, splitting: float, random: Random) -> Iterator[Said]:
    row, pause = next(said)
    for following, gap in said:
        if gap < 5 and random.random() < merging and (row.text + following.text).count(" ") < MERGED_WORDS:
            row = merged(row, following)
            continue
        if random.random() < splitting and row.text.count(" ") >= 6:
            first, second = _split(row, random)
            yield first, pause
            yield second, random.uniform(0.2, 1)
        else:
            yield row, pause
        row, pause = following, gap


def merged(first: Row, second: Row) -> Row:
    labels = first.labels | second.labels
    if first.of("activity") != second.of("activity") and ("activity", IDLE) in labels:
        labels -= IDLE_LABELS
    unknown, denied = (first.unknown | second.unknown) - labels, first.denied & second.denied
    sounds = [row.sound for row in (first, second) if row.sound is not None]
    sound = torch.cat(sounds) if sounds else None
    return Row(first.start, second.end, f"{first.text} {second.text}", labels, unknown, denied=denied, sound=sound)


def _split(row: Row, random: Random) -> tuple[Row, Row]:
    """Nothing says which half holds a finding, so neither half is taught that it does, or that it does not."""
    words = row.text.split()
    breaks = [index for index in range(2, len(words) - 1) if words[index - 1][-1] in ",.?"]
    cut = random.choice(breaks or range(2, max(3, len(words) - 1)))
    unsure = {label for label in row.labels if label[0] in ("done", "states", "about") or len(row.of("activity")) > 1}
    half = replace(row, labels=row.labels - unsure, unknown=row.unknown | unsure)
    first, second = (replace(half, text=" ".join(its)) for its in (words[:cut], words[cut:]))
    if row.sound is None or not (frame := len(row.sound) * cut // len(words)):
        return first, second
    return replace(first, sound=row.sound[:frame]), replace(second, sound=row.sound[frame:])
