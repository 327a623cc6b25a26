"""The vital signs, a strip for each, under the phases and the alerts."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, floor, inf

from cdss.programme.digest import Digest, how
from cdss.programme.report.paper import CRITICAL, INK, LEFT, MUTED, RULE, WARNING, WASH, WHITE, WIDTH, Paper
from cdss.programme.words import minutes
from cdss.protocol.events import Noted
from cdss.protocol.facts import Measure, Reading

STRIPS: list[tuple[str, str, tuple[Measure, ...]]] = [
    ("Heart rate", "a minute", ("hr",)),
    ("Pressure", "mmHg", ("sbp", "dbp")),
    ("Saturation", "%", ("spo2",)),
    ("Breathing rate", "a minute", ("rr",)),
    ("End-tidal CO₂", "mmHg", ("etco2",)),
    ("GCS", "total", ("gcs",)),
    ("Temperature", "°C", ("temp",)),
]
PHASES = {
    "primary": "Primary",
    "secondary": "Secondary",
    "post_secondary": "After the survey",
    "departure": "Departure",
}
X, SPAN, STRIP, SMALL = LEFT + 29, WIDTH - 32, 11.0, 6.5
TICKS_S = (10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400)
# A monitor's line is broken where it sent nothing for this long.
MONITOR_GAP_S = 60
# Where a point's number stands, and how many points can have one.
OVER, UNDER, MOST_LABELS = -3.7, 0.8, 30


def plot(paper: Paper, digest: Digest, top: float) -> float:
    """Returns where it ends."""
    strips = [(title, unit, names) for title, unit, names in STRIPS if any(map(digest.readings, names))]
    if not strips or not digest.chart.timed:
        return top
    drawing = _Plot(paper, digest)
    paper.put(LEFT, top, WIDTH, "Vital signs", size=10, bold=True)
    paper.put(
        LEFT,
        top + 1.2,
        WIDTH,
        "A filled triangle is a critical alert. A grey band is the normal range.",
        size=7,
        colour=MUTED,
        align="R",
    )
    drawing.phases(top + 6)
    drawing.alerts(top + 10.5)
    y = top + 15
    for title, unit, names in strips:
        height = STRIP + 8 * (len(names) - 1)
        paper.put(LEFT, y + height / 2 - 3.5, 22, title, size=8)
        paper.put(LEFT, y + height / 2, 22, unit, size=SMALL, colour=MUTED)
        drawing.strip(y, height, names)
        y += height
    drawing.axis(y)
    return y + 8


class _Plot:
    def __init__(self, paper: Paper, digest: Digest) -> None:
        self._paper, self._digest, self._zero = paper, digest, digest.arrival or 0
        times = [noted.time for _, _, names in STRIPS for name in names for noted in digest.readings(name)]
        times += [each.corrected.start for each in digest.alerts if each.corrected]
        departure = digest.phases.get("departure")
        self._start = min(self._zero, *times)
        self._end = max(departure.time if departure else digest.length, *times, self._start + 60)

    def phases(self, y: float) -> None:
        starts = [(phase, start.time) for phase, start in self._digest.phases.items()]
        self._paper.put(LEFT, y, 22, "Phase", size=8)
        for (phase, start), (_, end) in pairwise([*starts, (None, self._end)]):
            left, width = self._x(start), self._x(end) - self._x(start)
            if phase in PHASES and width > 0.5:
                self._paper.box(left, y, width - 0.4, 4, MUTED)
                if width > 8:
                    self._paper.put(left + 1, y + 0.4, width - 1.5, PHASES[phase], size=SMALL, colour=WHITE)

    def alerts(self, y: float) -> None:
        self._paper.put(LEFT, y, 22, "Alerts", size=8)
        for alert in (each.corrected for each in self._digest.alerts if each.corrected):
            x, critical = self._x(alert.start), alert.rule.severity == "critical"
            self._paper.set_fill_color(CRITICAL)
            self._paper.set_draw_color(CRITICAL if critical else WARNING)
            self._paper.set_line_width(0.25)
            self._paper.polygon([(x, y + 1), (x - 1.2, y + 3.3), (x + 1.2, y + 3.3)], style="DF" if critical else "D")

    def strip(self, top: float, height: float, names: tuple[Measure, ...]) -> None:
        paper, chart = self._paper, self._digest.chart
        age, series = chart.patient.number("age"), [self._digest.readings(name) for name in names]
        normal = next((r for r in chart.protocol.normal_ranges.get(names[0], ()) if r.holds(age)), None)
        values = [noted.fact.value for readings in series for noted in readings]
        low, high = min(*values, normal.low if normal else inf), max(*values, normal.high if normal else -inf)
        floor_y = top + height - (4 if names[1:] else 1.6)

        def y_of(value: float) -> float:
            return floor_y - (floor_y - top - 3.6) * ((value - low) / (high - low) if high > low else 0.5)

        if normal:
            paper.box(X, y_of(normal.high) - 0.3, SPAN, y_of(normal.low) - y_of(normal.high) + 0.6, WASH)
        paper.stroke([(LEFT, top), (LEFT + WIDTH, top)])
        for value in {low, high}:
            paper.put(X - 10, y_of(value) - 1.5, 7, f"{value:g}", size=6, colour=MUTED, align="R")
        for index, readings in enumerate(series):
            for run in _runs([noted for noted in readings if noted.source == "monitor"]):
                points = [(self._x(noted.time), y_of(noted.fact.value)) for noted in run]
                paper.stroke(points, MUTED, 0.3) if run[1:] else paper.mark(*points[0], "monitor", 0.5)
            stated = [(self._x(n.time), y_of(n.fact.value), n) for n in readings if n.source != "monitor"]
            self._stated(stated, UNDER if index else OVER)

    def axis(self, y: float) -> None:
        self._paper.stroke([(LEFT, y), (LEFT + WIDTH, y)])
        step = next((step for step in TICKS_S if (self._end - self._start) / step <= 10), TICKS_S[-1])
        for count in range(ceil((self._start - self._zero) / step), floor((self._end - self._zero) / step) + 1):
            x = self._x(self._zero + count * step)
            self._paper.stroke([(x, y), (x, y + 1)], MUTED)
            self._paper.put(x - 8, y + 1, 16, minutes(count * step), size=SMALL, colour=MUTED, align="C")

    def _stated(self, points: list[tuple[float, float, Noted[Reading]]], label_dy: float) -> None:
        if points[1:]:
            self._paper.stroke([(x, y) for x, y, _ in points], RULE)
        crowded, labelled = len(points) > MOST_LABELS, -inf
        for x, y, noted in points:
            self._paper.mark(x, y, how(noted), 0.45 if crowded else 0.7)
            if not crowded and x - labelled > 4:
                self._paper.put(x - 5, y + label_dy, 10, f"{noted.fact.value:g}", size=6, colour=INK, align="C")
                labelled = x

    def _x(self, time: float) -> float:
        return X + SPAN * (min(max(time, self._start), self._end) - self._start) / (self._end - self._start)


def _runs(samples: list[Noted[Reading]]) -> Iterator[list[Noted[Reading]]]:
    breaks = [index for index, (a, b) in enumerate(pairwise(samples), 1) if b.time - a.time > MONITOR_GAP_S]
    return (samples[start:end] for start, end in pairwise([0, *breaks, len(samples)]) if end)
