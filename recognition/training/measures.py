"""Scores of the network's chances against labels, by which models and thresholds are chosen."""

from collections.abc import Sequence

from torch import Tensor

from recognition.training.corpus import Case
from recognition.training.scoring import Counts, score_tick
from recognition.understanding import claims
from recognition.understanding.heads import Heads

# Cases, each with the chances for its rows.
Predicted = Sequence[tuple[Case, Tensor]]


def tick_scores(predicted: Predicted, heads: Heads, threshold: float) -> tuple[float, float]:
    """Precision and recall of each case's first tick of each item that the model itself may tick."""
    counts = Counts()
    for case, chances in predicted:
        done = chances[:, heads.columns["done"]]
        any_tick, first = (done > claims.tick_bar(threshold, done.cummax(0).values)[:, None]).max(0)
        for item, is_ticked, index in zip(heads.labels["done"], any_tick.tolist(), first.tolist(), strict=True):
            if item not in claims.MEASURED and not (is_ticked and case.rows[index].is_open(("done", item))):
                evidence = [row for row in case.rows if ("done", item) in row.labels]
                score_tick(counts, item, case.rows[index].end if is_ticked else None, evidence)
    return counts.precision("tick"), counts.recall("tick")


def utterance_scores(predicted: Predicted, heads: Heads) -> tuple[float, float, float]:
    """Activity F1, stage F1 and intention accuracy."""
    counts = Counts()
    for case, all_chances in predicted:
        for row, chances in zip(case.rows, map(heads.named, all_chances), strict=True):
            activities = claims.activities(chances)
            guesses = {
                "activity": [each.activity for each in activities],
                "stage": [str(each.stage) for each in activities],
                "intention": [str(claims.intention(chances))],
            }
            for head, guess in guesses.items():
                if truth := row.of(head):
                    counts.compare(head, truth, guess)
    return counts.weighted_f1("activity"), counts.weighted_f1("stage"), counts.recall("intention")
