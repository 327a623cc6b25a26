"""Scores as Markdown, ready for a terminal or the manual."""

import math
from collections.abc import Iterable, Sequence


def markdown(columns: Sequence[str], rows: Iterable[Sequence[str | float]] = ()) -> str:
    return "\n".join(map(markdown_row, (columns, ["---"] * len(columns), *rows)))


def markdown_row(cells: Sequence[str | float]) -> str:
    """A figure that had nothing to score is left blank."""
    shown = (cell if isinstance(cell, str) else "" if math.isnan(cell) else f"{cell:.3f}" for cell in cells)
    return f"| {' | '.join(shown)} |"
