import { computed } from "@preact/signals";
import type { Entry } from "../contract";
import { comments, length, standing, timeline, waveform } from "../store";
import { isDose, selected } from "../worklist";
import { activityLanes } from "./activities";
import { Brush, type Lane, type Spot } from "./brush";
import { alertLane, clockLane, commentLane, entryLane, gridTimes, phaseLane, soundLane } from "./events";
import { vitalLanes } from "./vitals";
import { GUTTER, pixelsASecond, scrolled, size, timeAt } from "./window";

// A lane grows by at most this much for each share.
const MOST_GROWTH = 24;

const ENTRY_LANES: [string, (entry: Entry) => boolean][] = [
  ["Ticks", ({ kind }) => kind === "tick"],
  ["Drugs given", isDose],
  ["Findings", ({ value }) => value?.kind === "finding" && value.origin === "team"],
  ["Doubtful values", ({ kind, doubtful }) => doubtful && kind !== "tick"],
];

const plots = computed(() => [...vitalLanes(timeline.value), ...activityLanes(timeline.value)]);

const lanes = computed<Lane[]>(() => {
  const whole = timeline.value;
  const entryLanes = ENTRY_LANES.map(([label, belongs]) => [label, whole.entries.filter(belongs)] as const);
  return [
    clockLane,
    phaseLane(whole, length.value),
    soundLane(waveform.value.levels, waveform.value.per_second, whole, standing.value),
    alertLane(whole.alerts, length.value, selected.value),
    ...entryLanes.flatMap(([label, entries]) => (entries.length ? entryLane(label, entries, selected.value) : [])),
    ...(comments.value.length ? [commentLane(comments.value)] : []),
    ...plots.value,
  ];
});

const placed = computed(() => {
  const total = (part: (lane: Lane) => number) => lanes.value.reduce((sum, lane) => sum + part(lane), 0);
  const spare = Math.max(size.value.height - total((lane) => lane.height), 0);
  const growth = Math.min(spare / (total((lane) => lane.grows ?? 0) || 1), MOST_GROWTH);
  let bottom = 0;
  return lanes.value.map((lane) => {
    const height = lane.height + Math.floor(growth * (lane.grows ?? 0));
    bottom += height;
    return { lane, top: bottom - height, height };
  });
});

/** Draws what is in sight, and returns what can be pointed at. */
export function draw(canvas: HTMLCanvasElement): Spot[] {
  const { width } = size.value;
  const height = Math.max(size.value.height, ...placed.value.map(({ top, height }) => top + height));
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  const brush = new Brush(context);
  const [scale, zero] = [pixelsASecond.value, GUTTER - scrolled.value];
  const sight = { from: timeAt(GUTTER), until: timeAt(width), x: (time: number) => zero + time * scale };
  brush.rect("surface", 0, 0, width, height);
  for (const time of gridTimes(sight)) brush.rect("line", Math.round(sight.x(time)), 0, 1, height, 0.7);
  for (const { lane, top, height } of placed.value) lane.draw(brush, { top, height, ...sight });
  brush.rect("sunken", 0, 0, GUTTER - 4, height);
  for (const { lane, top, height } of placed.value) {
    if (lane.ruled) brush.rect("line", 0, top, width, 1);
    brush.text("text", lane.label, 8, top + height / 2 + 0.5);
  }
  return brush.spots;
}
