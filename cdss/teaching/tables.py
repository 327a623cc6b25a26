"""Scores, laid out as the rows that the pages show."""

from collections.abc import Iterable
from typing import Any

from cdss.cases.actions.protocols import current_version
from cdss.cases.models import ProtocolVersion, Site
from cdss.cases.text_models import recognised_by
from cdss.evaluation.figures import FEW_CASES
from cdss.protocol.definition import Item
from cdss.protocol.wording import READINGS
from cdss.teaching.cautions import FIGURES, figures_that_are
from cdss.teaching.comparison import Comparison, directions, false_ticks
from cdss.teaching.learnt import Learnt
from cdss.teaching.scoring import TIME_LEFT, Estimate, Scores, Tally

Row = dict[str, Any]


def of_accuracy(scores: Scores) -> dict[str, list[Row]]:
    items, recognised = _items(), recognised_by(Site.get().text_model)
    by_hand = {code for code, item in items.items() if not (code in recognised or item.measure or item.medication)}
    ticks, values = scores["ticks"], scores["values"]
    shares = {
        "tick_precision": (ticks["right"], ticks["given"]),
        "tick_recall": (ticks["found"], ticks["labelled"]),
        "value_precision": (values["right"], values["given"]),
        "value_recall": (values["found"], values["labelled"]),
    }
    figures = {name: {"title": FIGURES[name]} | _shown(each, name) for name, each in scores["headline"].items()}
    return {
        "headline": [figures[name] | {"part": part, "whole": whole} for name, (part, whole) in shares.items()],
        "labels": [figures[name] for name in FIGURES if name not in shares and figures[name]["value"]],
        "items": [
            _row(label, scores["by_item"][code]) | {"by_hand": code in by_hand}
            for code, label in _labelled(scores["by_item"], items)
        ],
        "measures": [
            _row(wording.partition(" {")[0], scores["by_measure"][name])
            for name, wording in READINGS.items()
            if name in scores["by_measure"]
        ],
    }


def of_comparison(comparison: Comparison, learnt: Learnt) -> dict[str, Any]:
    sides, items = (comparison["current"], comparison["candidate"]), _items()
    by_item = [
        {"label": label, "sides": [_counted(scores["by_item"].get(code)) for scores in sides]}
        for code, label in _labelled(sides[0]["by_item"].keys() | sides[1]["by_item"].keys(), items)
    ]
    return {
        "false_ticks": [false_ticks(scores["ticks"]) for scores in sides],
        "ahead": figures_that_are("better", comparison),
        "figures": [
            {
                "title": title,
                "sides": [_shown(scores["headline"][name], name) for scores in sides],
                "change": _shown(comparison["change"][name], name, sign="+"),
                "direction": directions(comparison["change"])[name],
            }
            for name, title in FIGURES.items()
            if any(scores["headline"][name]["value"] is not None for scores in sides)
        ],
        "items": [row for row in by_item if row["sides"][0] != row["sides"][1]],
        "items_learnt": [label for _, label in _labelled(learnt["items"], items)],
        "items_unproven": [label for _, label in _labelled(learnt["unproven_items"], items)],
    }


def _items() -> dict[str, Item]:
    adult, paediatric = (current_version(kind).protocol.items for kind in ProtocolVersion.Kind)
    return adult | {code: item for code, item in paediatric.items() if code not in adult}


def _labelled(codes: Iterable[str], items: dict[str, Item]) -> list[tuple[str, str]]:
    """In the checklist's order. An item that has left the checklist comes last, under its code."""
    wanted = set(codes)
    listed = [(code, item.label) for code, item in items.items() if code in wanted]
    return listed + [(code, code) for code in sorted(wanted - items.keys())]


def _row(label: str, tally: Tally) -> Row:
    shown = {"precision": _shown(tally["precision"]), "recall": _shown(tally["recall"])}
    return {**tally, **shown, "label": label, "false": false_ticks(tally), "few": tally["labelled"] < FEW_CASES}


def _counted(tally: Tally | None) -> Row:
    return {"false": false_ticks(tally), "found": tally["found"], "labelled": tally["labelled"]} if tally else {}


def _shown(estimate: Estimate, figure: str = "", sign: str = "") -> Row:
    """With a sign it is a change, which for a share is in points."""
    scale, unit = (1, "min") if figure == TIME_LEFT else (100, "points" if sign else "%")
    numbers = {"value": estimate["value"], "low": estimate["low"], "high": estimate["high"]}
    return {name: "" if n is None else f"{scale * n:{sign}z.1f}" for name, n in numbers.items()} | {"unit": unit}
