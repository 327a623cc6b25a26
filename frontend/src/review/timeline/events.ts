// The lanes of the clock, the phases, the sound, the alerts and the entries.
import { PHASES } from "../../words";
import type { Alert, Comment, Entry, Standing, Timeline } from "../contract";
import { place } from "../place";
import { timed, timeline } from "../store";
import { origin, SEVERITIES } from "../wording";
import type { Box, Brush, Colour, Lane, Shape } from "./brush";
import { GUTTER } from "./window";

const STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const ALERT_ROWS = 6;
const FILLS: Record<Alert["severity"], [Colour, Colour]> = {
  critical: ["critical-fill", "on-fill"],
  warning: ["warning-fill", "on-warning"],
  quiet: ["line", "text"],
};

export function gridTimes({ from, until, x }: Pick<Box, "from" | "until" | "x">): number[] {
  if (!timed.value) return lineStarts(until, x);
  const step = STEPS_S.find((each) => x(each) - x(0) >= 64) ?? 28800;
  const first = Math.floor(Math.max(from, 0) / step);
  return Array.from({ length: Math.floor(until / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Those that leave room for their labels. */
function lineStarts(until: number, x: Box["x"]): number[] {
  const starts: number[] = [];
  for (const { start } of timeline.value.lines) {
    if (start <= until && x(start) - x(starts.at(-1) ?? -Infinity) >= 48) starts.push(start);
  }
  return starts;
}

export const clockLane: Lane = {
  label: "",
  height: 20,
  draw(brush, box) {
    for (const time of gridTimes(box)) {
      brush.text("muted", place(time), box.x(time) + 3, box.top + box.height / 2, box.x(box.until) - box.x(time) - 3);
    }
  },
};

export function phaseLane({ phases }: Timeline, length: number): Lane {
  const all: Timeline["phases"] = [["pre_arrival", 0], ...phases];
  return {
    label: "Phase",
    height: 22,
    draw(brush, box) {
      all.forEach(([phase, start], index) => {
        const [left, right] = [Math.max(box.x(start), GUTTER), box.x(all[index + 1]?.[1] ?? length)];
        if (right <= left) return;
        brush.rect("muted", left, box.top + 1, Math.max(right - left - 1, 1), box.height - 2);
        brush.caption("on-strong", PHASES[phase], left + 4, box.top + box.height / 2, right - left - 6);
        brush.spot(box, left, right, `${PHASES[phase]}, from ${place(start)}`);
      });
    },
  };
}

/** With no sound to draw, it shows when there was speech. */
export function soundLane(levels: number[], perSecond: number, { lines }: Timeline, standing: Standing): Lane {
  const loudest = levels.reduce((most, level) => Math.max(most, level), 32);
  const drawLevels = (brush: Brush, { top, height, from, until, x }: Box) => {
    const stride = Math.max(Math.floor(perSecond / (x(1) - x(0))), 1);
    const last = Math.min(until * perSecond, levels.length);
    for (let first = Math.floor((Math.max(from, 0) * perSecond) / stride) * stride; first < last; first += stride) {
      const some = levels.slice(first, first + stride);
      // A quiet room leaves a line. Where nothing was recorded there is none.
      if (!some.some(Boolean)) continue;
      const [left, width] = [x(first / perSecond), x(stride / perSecond) - x(0)];
      const bar = (level: number, opacity: number) => {
        const reach = Math.max((level / loudest) * (height - 4), 1);
        brush.rect("muted", left, top + (height - reach) / 2, width, reach, opacity);
      };
      bar(Math.max(...some), 0.45);
      bar(some.reduce((sum, level) => sum + level) / some.length, 1);
    }
  };
  return {
    label: levels.length ? "Sound" : "Speech",
    height: levels.length ? 36 : 18,
    grows: levels.length ? 2 : 0,
    draw(brush, box) {
      if (levels.length) drawLevels(brush, box);
      for (const { start, end } of levels.length ? [] : lines) {
        if (end < box.from || start > box.until) continue;
        brush.rect("edge", box.x(start), box.top + 5, box.x(end) - box.x(start), box.height - 10);
      }
      for (const [start, end] of standing.redacted) {
        const [left, width] = [box.x(start), Math.max(box.x(end) - box.x(start), 2)];
        brush.rect("text", left, box.top + 2, width, box.height - 4);
        brush.text("surface", "Redacted", left + 3, box.top + box.height / 2, width - 4);
        brush.spot(box, left, left + width, `Redacted, ${place(start)} to ${place(end)}`);
      }
    },
  };
}

export function alertLane(alerts: Alert[], length: number, selected: unknown): Lane {
  // Each goes in the first row that is free, or else in the one that is free soonest.
  const ends: number[] = [];
  const rows = alerts.map(({ start, end }) => {
    const free = ends.findIndex((busyUntil) => busyUntil < start);
    const row = free >= 0 ? free : ends.length < ALERT_ROWS ? ends.length : ends.indexOf(Math.min(...ends));
    ends[row] = end ?? length;
    return row;
  });
  const count = Math.max(ends.length, 1);
  // Where they must share a row, the graver one lies on top.
  const depth = (alert: Alert) => Object.keys(FILLS).indexOf(alert.severity);
  const layered = [...alerts.entries()].sort(([, a], [, b]) => depth(b) - depth(a));
  return {
    label: "Alerts",
    height: 16 * count + 2,
    ruled: true,
    draw(brush, box) {
      layered.forEach(([index, alert]) => {
        const row = { top: box.top + 2 + 16 * (rows[index] ?? 0), height: 14 };
        const left = Math.max(box.x(alert.start), GUTTER - 8);
        const right = Math.max(box.x(Math.min(alert.end ?? length, length)), box.x(alert.start) + 5);
        if (right < GUTTER || alert.start > box.until) return;
        const [fill, ink] = FILLS[alert.severity];
        if (alert === selected) brush.rect("text", left - 2, row.top - 2, right - left + 4, row.height + 4);
        brush.rect(fill, left, row.top, right - left, row.height);
        // One that a correction took away is hollow.
        if (!alert.stands) brush.rect("surface", left + 1.5, row.top + 1.5, right - left - 3, row.height - 3);
        const inset = Math.max(left, GUTTER) + 3;
        brush.caption(alert.stands ? ink : "text", alert.title, inset, row.top + 7.5, right - inset);
        brush.spot(row, left, right, `${SEVERITIES[alert.severity]}: ${alert.title}`, alert);
      });
    },
  };
}

export function lookOf({ source, doubtful }: Pick<Entry, "source" | "doubtful">): [Colour, Shape] {
  return doubtful ? ["warning", "diamond"] : source === "person" ? ["done", "square"] : ["heard", "circle"];
}

/** Two rows in turn, so that neighbours keep their names for longer. */
export function entryLane(label: string, entries: Entry[], selected: unknown): Lane {
  const rows = entries.length > 1 ? 2 : 1;
  return {
    label,
    height: 13 * rows + 4,
    ruled: true,
    draw(brush, box) {
      entries.forEach((entry, index) => {
        const [x, row] = [box.x(entry.time), { top: box.top + 2 + 13 * (index % rows), height: 13 }];
        if (x < 0 || entry.time > box.until) return;
        const [colour, shape] = lookOf(entry);
        const y = row.top + 7;
        if (entry === selected) brush.mark("text", shape, x, y, 6);
        brush.mark(colour, shape, x, y, 3.5);
        brush.caption("text", entry.label, x + 7, y, box.x(entries[index + rows]?.time ?? box.until) - x - 13);
        brush.spot(row, x, x, `${entry.label} · ${origin(entry)}`, entry);
      });
    },
  };
}

export function commentLane(comments: Comment[]): Lane {
  return {
    label: "Comments",
    height: 17,
    ruled: true,
    draw(brush, box) {
      comments.forEach(({ time, text, author }, index) => {
        const [x, y] = [box.x(time), box.top + box.height / 2];
        brush.rect("text", x - 1, box.top + 3, 3, box.height - 6);
        brush.caption("text", text, x + 6, y, box.x(comments[index + 1]?.time ?? box.until) - x - 10);
        brush.spot(box, x, x, `${author}: ${text}`);
      });
    },
  };
}
