"""What a signed-off case says is true, as labelled rows: some to score a model by, and some to teach it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import Any

from cdss.protocol.chart import Chart
from cdss.protocol.corrections import Relabel
from cdss.protocol.entries import Enter, Mark
from cdss.protocol.events import Heard, Noted
from cdss.protocol.facts import PHASES, Phase, Reading, Utterance
from cdss.protocol.result import result_of
from recognition.training.labelled import UNSURE, LabelledRow
from recognition.training.scoring import EARLY_S, LATE_S

# Someone who enters a thing by hand may have heard it said this long before.
HAND_LAG_S = 60


class Truth:
    """Of each item, a sign-off vouches only for when it was first done, or that it never was."""

    def __init__(self, chart: Chart) -> None:
        self.chart, record = chart, chart.record
        self.lines = [heard for _, heard in record.heard]
        ends = Counter(_moment(line.utterance.end) for line in self.lines)
        self._ending = {end: line for line in self.lines if ends[end := _moment(line.utterance.end)] == 1}
        self._ruled = {mark.fact.item for mark in record.of(Mark) if mark.event.afterwards}
        self._first = {
            code: next((tick for tick in history.ticks if tick.source != "monitor"), None)
            for code, history in chart.items.items()
        }
        self._claims: dict[str, dict[int, str]] = defaultdict(dict)
        for line in self.lines:
            for claim in line.understanding.items:
                self._claims[claim.item][line.number] = claim.state

    def rows_to_score(self) -> list[LabelledRow]:
        """Each tick and value is a row of its own, since one that was entered by hand belongs to no line."""
        rows = [*map(self._labels, self.lines), *self._ticks(), *self._values()]
        return sorted(rows, key=lambda row: row.utterance.start)

    def rows_to_teach(self) -> list[LabelledRow]:
        """Whatever the review leaves in doubt is unsure, and teaches nothing."""
        shown: dict[tuple[int, bool], list[str]] = defaultdict(list)
        for code in self.chart.items:
            for line, shows in self._what_is_known_of(code):
                shown[line.number, shows].append(code)
        numbers = self._corrected_numbers()
        return [
            replace(
                self._labels(line),
                done=shown[line.number, True],
                denied=shown[line.number, False],
                numbers=[(reading.name, reading.value) for reading in numbers.get(line.number, ())],
                unsure=[UNSURE] if line.number in numbers else [UNSURE, "values"],
            )
            for line in self.lines
        ]

    def _labels(self, line: Heard) -> LabelledRow:
        """Where a reviewer changed no label of the case, they are only the machine's own, and are left out."""
        row = self._row(line.utterance)
        if self.chart.record.of(Relabel):
            return replace(row, activities=line.understanding.activities, intention=line.understanding.intention)
        return row

    def _row(self, utterance: Utterance) -> LabelledRow:
        return LabelledRow(utterance, phase=self._phase_at(utterance.start))

    def _phase_at(self, time: float) -> Phase | None:
        if (boundaries := self.chart.record.boundaries) is None:
            return None
        begun = (phase for phase, start in boundaries.fact.starts.items() if _moment(start) <= _moment(time))
        return max(begun, key=PHASES.index, default=PHASES[0])

    def _line_of(self, noted: Noted[Any]) -> Heard | None:
        """A person's entry has a line only if it corrects what that line said, or a reviewer put it on that line."""
        body = noted.event.body
        if isinstance(body, Heard):
            return body
        is_placed = noted.event.afterwards or (isinstance(body, Enter) and bool(body.replaces))
        return self._ending.get(_moment(noted.time)) if is_placed else None

    def _ticks(self) -> Iterator[LabelledRow]:
        for code, first in self._first.items():
            if first is None:
                continue
            if line := self._line_of(first):
                said = line.utterance
            else:
                # The allowance for a slow hand must not excuse a tick that was taken back.
                undone = (each.utterance.end for each in self._claiming(code) if each.utterance.end < first.time)
                start = max([first.time - HAND_LAG_S * (code not in self._ruled), *(t + EARLY_S + 1 for t in undone)])
                said = _unspoken(min(start, first.time), first.time)
            yield replace(self._row(said), done=[code])

    def _values(self) -> Iterator[LabelledRow]:
        for value in result_of(self.chart, 0)["values"]:
            if value["source"] != "monitor":
                line = self._ending.get(_moment(value["time"]))
                row = self._row(line.utterance if line else _unspoken(value["time"] - HAND_LAG_S, value["time"]))
                pair = [(value["name"], value["value"])]
                yield replace(row, statements=pair) if isinstance(value["value"], str) else replace(row, numbers=pair)

    def _claiming(self, code: str) -> list[Heard]:
        return [line for line in self.lines if self._claims[code].get(line.number) == "done"]

    def _what_is_known_of(self, code: str) -> Iterator[tuple[Heard, bool]]:
        """The lines that surely show the item done, or surely do not."""
        # A number ticks the one kind, and "no oxygen needed" may be both done and not applicable.
        if self.chart.protocol.items[code].measure or self.chart.items[code].set_aside:
            return
        first, is_ruled = self._first[code], code in self._ruled
        line = self._line_of(first) if first else None
        if line:
            yield line, True
            not_before = line.utterance.end
        elif first:
            # Any line may have said what was tapped at the bedside. A reviewer's moment is roughly the first.
            not_before = first.time - LATE_S if is_ruled else -inf
        else:
            not_before = inf
        for earlier in (each for each in self.lines if each.utterance.end < not_before):
            claim = self._claims[code].get(earlier.number)
            is_struck = f"u{earlier.number}/item:{code}" in self.chart.record.removed
            # An offer that nobody answered is not denied, nor is a tick that was undone and then made again.
            if is_ruled or is_struck or claim not in ("heard", "done") or (claim == "done" and first is None):
                yield earlier, False

    def _corrected_numbers(self) -> dict[int, list[Reading]]:
        """All that each line states, for the lines whose numbers a person corrected or added."""
        stated: dict[int, list[Noted[Reading]]] = defaultdict(list)
        for noted in self.chart.record.of(Reading):
            if noted.fact.sure and noted.fact.origin == "team" and (line := self._line_of(noted)):
                stated[line.number].append(noted)
        return {number: [n.fact for n in own] for number, own in stated.items() if any(n.by_person for n in own)}


def _moment(time: float) -> float:
    return round(time, 3)


def _unspoken(start: float, end: float) -> Utterance:
    return Utterance(start=max(start, 0), end=end, text="")
