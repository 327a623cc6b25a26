"""The corrections of a perfect reviewer, who knows the labels."""

from collections.abc import Iterator

from cdss.evaluation.truth import LabelledCase
from cdss.evaluation.values import SCORED_MEASURES, TOLERANCES
from cdss.protocol.result import Json
from cdss.protocol.shipped import shipped_protocols


def tick_corrections(case: LabelledCase, heard: Json) -> Iterator[tuple[float, Json]]:
    """Puts each item's first tick on the right line, or takes it back."""
    ticked = {tick["item"]: tick["time"] for tick in heard["done"]}
    first = {item: row.utterance.end for row in reversed(case.rows) for item in row.done}
    for item, definition in shipped_protocols().adult.items.items():
        if not definition.measure and ticked.get(item) != first.get(item):
            yield first.get(item, 0), {"kind": "mark", "item": item, "state": "done" if item in first else "open"}


def value_corrections(case: LabelledCase, heard: Json) -> Iterator[tuple[float, Json]]:
    for number, row in enumerate(case.rows, 1):
        end = row.utterance.end
        charted = {v["name"]: v["value"] for v in heard["values"] if v["time"] == end and v["name"] in SCORED_MEASURES}
        true = {name: value for name, value in row.numbers if name in SCORED_MEASURES}
        right = {name for name, value in true.items() if abs(charted.get(name, -1) - value) <= TOLERANCES.get(name, 0)}
        if wrong := sorted(charted.keys() - right):
            yield end, {"kind": "strike", "targets": [f"u{number}/{name}" for name in wrong]}
        if missed := [{"kind": "reading", "name": name, "value": true[name]} for name in true if name not in right]:
            yield end, {"kind": "enter", "values": missed}


def label_corrections(case: LabelledCase, heard: Json) -> Iterator[tuple[float, Json]]:
    for number, (row, line) in enumerate(zip(case.rows, heard["utterances"], strict=True), 1):
        labels = {"activities": [each.model_dump() for each in row.activities], "intention": row.intention}
        if not labels.items() <= line.items():
            yield 0, {"kind": "relabel", "number": number, **labels}
    yield 0, {"kind": "boundaries", "starts": {row.phase: row.utterance.start for row in reversed(case.rows)}}
