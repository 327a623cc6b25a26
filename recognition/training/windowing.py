"""A case as sliding windows, with its labels aligned as in the activity-and-stage paper."""

import math
from collections import defaultdict
from dataclasses import replace
from functools import reduce

from recognition.training.corpus import Case, Row
from recognition.training.runs import merged, without_phase
from recognition.understanding.windows import HOP_S, WINDOW_S, Speech, window


def windowed(case: Case) -> Case:
    """A window that no utterance belongs to is left out."""
    touching: dict[int, list[Row]] = defaultdict(list)
    for row in case.rows:
        for number in range(math.floor(row.start / HOP_S) + 1, math.ceil((row.end + WINDOW_S) / HOP_S)):
            touching[number].append(row)
    rows = []
    for number, near in sorted(touching.items()):
        seen = window([Speech(row.start, row.end, row.text, row.sound) for row in near], number * HOP_S)
        if own := [row for row in near if _belongs(row, seen)]:
            labelled = reduce(merged, [*map(without_phase, own[:-1]), own[-1]])
            rows.append(replace(labelled, start=seen.start, end=seen.end, text=seen.spoken, sound=seen.sound, heard=""))
    return replace(case, rows=rows)


def _belongs(row: Row, seen: Speech) -> bool:
    overlap = min(row.end, seen.end) - max(row.start, seen.start)
    return overlap >= min((row.end - row.start) / 3, WINDOW_S / 2)
