// A plot for each vital sign, on a band that shows its normal range.
import { SIGNS } from "../../measures";
import { rounded } from "../../words";
import type { Series, Timeline } from "../contract";
import { place } from "../place";
import { countUntil } from "../store";
import { MEASURES } from "../wording";
import type { Box, Brush, Lane } from "./brush";
import { lookOf } from "./events";

const PADDING = 7;
const DIGIT_WIDTH = 6;
// With more readings than this in sight, only some are given as numbers.
const CROWDED = 30;

export function vitalLanes({ vitals }: Timeline): Lane[] {
  return SIGNS.flatMap(({ name, label, unit }) => {
    const main = vitals[name];
    if (!main) return [];
    const drawn = (name === "sbp" ? ["sbp", "dbp"] : [name]).flatMap((each) => {
      const series = vitals[each];
      return series ? { series, title: MEASURES[each] ?? each } : [];
    });
    const values = [
      ...drawn.flatMap(({ series }) => series.points.map(([, value]) => value)),
      ...(name === "gcs" ? [3, 15] : (main.normal ?? [])),
    ];
    const low = values.reduce((least, value) => Math.min(least, value));
    const high = values.reduce((most, value) => Math.max(most, value), low + 1);
    const draw = (brush: Brush, box: Box) => {
      const y = (value: number) => box.top + PADDING + ((high - value) / (high - low)) * (box.height - 2 * PADDING);
      if (main.normal) {
        const [from, top] = [box.x(box.from), y(main.normal[1])];
        brush.rect("line", from, top, box.x(box.until) - from, Math.max(y(main.normal[0]) - top, 1), 0.45);
      }
      for (const { series, title } of drawn) plot(brush, box, series, title, y);
    };
    return {
      label: `${label} ${unit}`,
      height: 26 + 10 * (drawn.length - 1),
      grows: 1.5 * drawn.length,
      ruled: true,
      draw,
    };
  });
}

function plot(brush: Brush, box: Box, { points, normal }: Series, title: string, y: (value: number) => number): void {
  const count = (until: number) => countUntil(points, until, ([time]) => time);
  const seen = points.slice(Math.max(count(box.from) - 1, 0), count(box.until) + 1);
  brush.line(
    "edge",
    seen.map(([time, value]) => [box.x(time), y(value)]),
  );
  // A monitor's samples are the line itself.
  for (const [time, value, source] of seen) {
    if (source !== "monitor") brush.mark(...lookOf({ source, doubtful: false }), box.x(time), y(value), 2.5);
  }
  const inSight = seen.filter(([time]) => time >= box.from && time <= box.until);
  const byValue = inSight.toSorted((a, b) => a[1] - b[1]);
  const gap = seen.length > CROWDED ? 40 : 4;
  const taken: [left: number, right: number][] = [];
  // The lowest and the highest are written first, so that a short dip keeps its number.
  for (const [time, value] of new Set([...byValue.slice(0, 1), ...byValue.slice(-1), ...inSight])) {
    const x = box.x(time);
    const flag = normal && value < normal[0] ? "↓" : normal && value > normal[1] ? "↑" : "";
    const text = rounded(value) + flag;
    brush.spot({ top: y(value) - 9, height: 18 }, x, x, `${title} ${text} at ${place(time)}`);
    const width = text.length * DIGIT_WIDTH;
    const left = x + width + 6 > box.x(box.until) ? x - width - 5 : x + 5;
    if (taken.some(([from, until]) => left < until + gap && left + width > from - gap)) continue;
    taken.push([left, left + width]);
    brush.rect("surface", left - 1, y(value) - 5.5, width + 2, 11, 0.85);
    brush.text(flag ? "critical" : "text", text, left, y(value));
  }
}
