"""Sets a candidate beside the model in use, on the same cases, and says which is better."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict

from cdss.evaluation.figures import FEW_CASES, differences
from cdss.protocol.shipped import recognised_items
from cdss.teaching.scoring import HEADLINE, SEED, TIME_LEFT, Estimate, Scores, Tally, scores_of
from recognition.training.scoring import Counts

Direction = Literal["better", "worse", "unclear"]
Verdict = Literal["better", "unclear", "more_false_ticks", "worse"]
# The team sees none of these, so a gain in them alone is no reason to change models.
LABELS = ("activity_f1", "stage_f1", "intention_accuracy")
# An item stays marked "by hand" until the model has ticked it this often, and in half the cases that had it.
FEWEST_FOUND = 3


class Comparison(TypedDict):
    verdict: Verdict
    # Too few cases for the intervals to be relied on.
    thin: bool
    current: Scores
    candidate: Scores
    # The candidate's figure less the current model's, from resampling the cases in pairs.
    change: dict[str, Estimate]


def compare(current: Sequence[Counts], candidate: Sequence[Counts]) -> Comparison:
    before, after, every = scores_of(current), scores_of(candidate), differences(current, candidate, SEED)
    change: dict[str, Estimate] = {name: every[name] for name in HEADLINE}
    verdict = _verdict(change, false_ticks(after["ticks"]) - false_ticks(before["ticks"]))
    return Comparison(verdict=verdict, thin=len(current) < FEW_CASES, current=before, candidate=after, change=change)


def false_ticks(tally: Tally) -> int:
    return tally["given"] - tally["right"]


def directions(change: dict[str, Estimate]) -> dict[str, Direction]:
    def direction(estimate: Estimate, rise: Direction, fall: Direction) -> Direction:
        return rise if (estimate["low"] or 0) > 0 else fall if (estimate["high"] or 0) < 0 else "unclear"

    return {
        name: direction(each, "worse", "better") if name == TIME_LEFT else direction(each, "better", "worse")
        for name, each in change.items()
    }


def _verdict(change: dict[str, Estimate], further_false_ticks: int) -> Verdict:
    """No gain makes up for a clear loss, and even one more false tick is said before any gain."""
    found = directions(change)
    if "worse" in found.values():
        return "worse"
    if further_false_ticks > 0:
        return "more_false_ticks"
    return "better" if any(found[name] == "better" for name in found.keys() - LABELS) else "unclear"


def own_items(scores: Scores) -> tuple[list[str], list[str]]:
    """The site's own items: those that the model has shown that it ticks, and the rest."""
    own = {code: tally for code, tally in scores["by_item"].items() if code not in recognised_items()}
    proven = [code for code, tally in own.items() if tally["found"] >= max(FEWEST_FOUND, tally["labelled"] / 2)]
    return proven, [code for code in own if code not in proven]
