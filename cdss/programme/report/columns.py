"""Flows the report's lists through two columns, and shortens the longest until all fit two pages."""

from dataclasses import dataclass
from itertools import groupby

from cdss.programme.report.paper import BOTTOM, INK, LEFT, LINE, MUTED, SOURCES, TOP, WIDTH, Paper
from cdss.programme.report.sections import Row, Section

GUTTER, TIME, NOTE = 8.0, 13.0, 22.0
COLUMN = (WIDTH - GUTTER) / 2
HEADING, GAP = 6.5, 3.0
MOST_ROWS = 60
# A list this short moves to the next column whole.
KEPT_TOGETHER = 5


@dataclass
class Entry:
    row: Row
    lines: list[str]
    indent: float

    @property
    def height(self) -> float:
        return LINE * len(self.lines)


@dataclass
class Placed:
    column: int
    y: float
    what: Entry | str


def lay_out(paper: Paper, sections: list[Section], top: float) -> list[list[Placed]]:
    """What goes on each page. `top` is where the columns start on the first."""
    lists = [_entries(paper, section) for section in sections]
    limit = MOST_ROWS
    while (placed := _place(sections, lists, limit, top, BOTTOM))[-1].column > 3:
        limit -= 1
    level = _levelled(placed, sections, lists, limit, top)
    return [list(page) for _, page in groupby(level, key=lambda each: each.column // 2)]


def _levelled(
    placed: list[Placed], sections: list[Section], lists: list[list[Entry]], limit: int, top: float
) -> list[Placed]:
    """Shares the second page's rows between its columns."""
    for floor in range(int(TOP) + 30, int(BOTTOM), 5):
        if (level := _place(sections, lists, limit, top, floor))[-1].column <= 3:
            return level
    return placed


def _entries(paper: Paper, section: Section) -> list[Entry]:
    rows = section.rows[:MOST_ROWS] or [Row("", section.if_none)]
    indent = TIME if any(row.time for row in rows) else 0
    widths = [COLUMN - indent - (NOTE if row.note else 0) for row in rows]
    return [Entry(row, paper.lines(row.text, w, row.most_lines), indent) for row, w in zip(rows, widths, strict=True)]


def _place(sections: list[Section], lists: list[list[Entry]], limit: int, top: float, floor: float) -> list[Placed]:
    """`floor` is where the second page's columns end."""
    placed, column, y = [], 0, top
    for section, entries in zip(sections, lists, strict=True):
        shown = entries[:limit]
        if (more := len(section.rows) - len(shown)) > 0:
            shown.append(Entry(Row("", ""), [f"and {more} more: see the case's review page"], 0))
        for index, entry in enumerate(shown):
            needed = entry.height if index else HEADING + sum(each.height for each in shown[:KEPT_TOGETHER])
            if moves := y + needed > (BOTTOM if column < 2 else floor):
                column += 1
                y = top if column == 1 else TOP
            if moves or not index:
                placed.append(Placed(column, y, section.title + ", continued" * bool(index)))
                y += HEADING
            placed.append(Placed(column, y, entry))
            y += entry.height
        y += GAP
    return placed


def draw(paper: Paper, placed: Placed) -> None:
    x, y, what = LEFT + placed.column % 2 * (COLUMN + GUTTER), placed.y, placed.what
    if isinstance(what, str):
        paper.put(x, y, COLUMN, what, size=10, bold=True)
        paper.stroke([(x, y + 5.4), (x + COLUMN, y + 5.4)])
        return
    row, note_x = what.row, x + COLUMN - NOTE + 3.5
    paper.put(x, y, TIME - 2, row.time, colour=MUTED, align="R", size=8)
    for number, line in enumerate(what.lines):
        paper.put(x + what.indent, y + number * LINE, COLUMN - what.indent, line)
    paper.put(note_x, y + 0.2, NOTE - 3, row.note, size=7.5, colour=SOURCES[row.source] if row.source else INK)
    if row.source:
        paper.mark(note_x - 2, y + LINE / 2, row.source, 0.8)
