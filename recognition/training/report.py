"""The table of scores that ends a training run."""

from collections import defaultdict

from recognition.tables import markdown
from recognition.training.measures import Predicted, tick_scores, utterance_scores
from recognition.understanding.claims import Thresholds
from recognition.understanding.heads import Heads

COLUMNS = (
    "group", "activity F1", "stage F1", "intention", "tick precision", "tick recall", "rough precision",
    "rough recall",
)  # fmt: skip


def table(written: Predicted, rough: Predicted, heads: Heads, thresholds: Thresholds) -> str:
    """A Markdown row for each group of cases, and for each folder."""
    groups: dict[str, set[str]] = defaultdict(set)
    for case, _ in written:
        groups[case.group].add(case.name)
    for case, _ in written:
        groups[f"{case.folder}/"].add(case.name)
    rows: list[list[str | float]] = []
    for group, names in groups.items():
        own, own_rough = ([pair for pair in view if pair[0].name in names] for view in (written, rough))
        figures = [
            *utterance_scores(own, heads),
            *tick_scores(own, heads, thresholds.tick),
            *tick_scores(own_rough, heads, thresholds.tick),
        ]
        rows.append([group, *figures])
    return markdown(COLUMNS, rows)
