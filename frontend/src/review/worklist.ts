// What is left to look at, and the one alert or entry that the keyboard acts on.
import { computed, signal } from "@preact/signals";
import type { Alert, Entry } from "./contract";
import { playFrom, seek, time } from "./player";
import { lineOf, timed, timeline } from "./store";

export type Point = Alert | Entry;
export type Tab = "To do" | "Checklist" | "Entries" | "Notes" | "Case";

// What raised an alert, or led to a tap, was said a little before it.
const LEAD_S = 5;

export const tab = signal<Tab>("To do");
export const entryKind = signal("");
export const selectedKey = signal("");
/** Read out by screen readers, and shown for a moment. */
export const announcement = signal({ text: "" });

export const isAlert = (point: Point): point is Alert => "rule" in point;
export const timeOf = (point: Point): number => (isAlert(point) ? point.start : point.time);
export const keyOf = (point: Point): string => (isAlert(point) ? `${point.rule}@${point.start}` : point.id);
// A value comes before the tick of the same words, which confirming it often settles.
const rank = (point: Point) => (isAlert(point) ? 0 : point.kind === "tick" ? 2 : Number(point.value?.name === "dbp"));
const order = (a: Point, b: Point) => timeOf(a) - timeOf(b) || rank(a) - rank(b) || keyOf(a).localeCompare(keyOf(b));

export const alerts = computed(() => timeline.value.alerts);
export const unjudged = computed(() => alerts.value.filter(({ verdict }) => !verdict));

/** A dose that was heard also offers its item's tick. Confirming or striking the dose settles both. */
const ownEntries = computed(() => {
  const doses = new Set(timeline.value.entries.filter(isDose).map(({ id }) => id));
  return timeline.value.entries
    .filter(({ id, derived, doubtful }) => !derived || (doubtful && !doses.has(id.split(">")[0] ?? "")))
    .sort(order);
});
export const doubts = computed(() => ownEntries.value.filter(({ doubtful }) => doubtful));

export const isDose = ({ value }: Entry): boolean =>
  value?.kind === "medication" && value.status === "given" && value.origin === "team";

/** The chart takes a drug or a procedure only once a person has confirmed it. */
export const uncharted = computed(() => {
  const optional = timeline.value.groups.filter((group) => !group.required);
  const procedures = new Set(optional.flatMap(({ items }) => items.map(([code]) => code)));
  const heard = timeline.value.entries.filter(({ source, doubtful }) => source === "heard" && !doubtful);
  return heard.filter((entry) => isDose(entry) || procedures.has(entry.item ?? "")).sort(order);
});

export const onlyHeard = computed(() =>
  ownEntries.value.filter(({ source, doubtful, kind }) => source === "heard" && !doubtful && kind !== "detail"),
);

export const omissions = computed(() => {
  const settled = new Set(timeline.value.entries.filter(({ doubtful }) => !doubtful).map(({ item }) => item));
  const required = timeline.value.groups.filter((group) => group.required);
  return required.flatMap(({ items }) => items.filter(([code]) => !settled.has(code)));
});

export const toDo = computed<Point[]>(() => [...unjudged.value, ...doubts.value, ...uncharted.value]);

export const listedEntries = computed(() =>
  ownEntries.value.filter(({ kind }) => !entryKind.value || kind === entryKind.value),
);

export const selected = computed(() =>
  [...alerts.value, ...timeline.value.entries].find((point) => keyOf(point) === selectedKey.value),
);

/** What N goes through: on the list of entries all that are only heard, and otherwise what is left to do. */
export const queue = (): Point[] =>
  tab.value === "Entries" ? listedEntries.value.filter(({ source }) => source === "heard") : toDo.value;

export function announce(text: string): void {
  announcement.value = { text };
}

export function select(point: Point): void {
  const line = isAlert(point) ? undefined : lineOf(point);
  const listed = !isAlert(point) && listedEntries.value.includes(point);
  if (!listed || tab.value !== "Entries") {
    tab.value = isAlert(point) || toDo.value.includes(point) ? "To do" : "Entries";
    if (tab.value === "Entries" && !listed) entryKind.value = "";
  }
  if (!timed.value) seek(timeOf(point));
  else playFrom(line?.start ?? timeOf(point) - LEAD_S);
  selectedKey.value = keyOf(point);
}

/** Moving on to other words lets go of the selection, so that no key acts on what is out of sight. */
export function goTo(moment: number): void {
  selectedKey.value = "";
  playFrom(moment);
}

/** Selects the next or the previous one, going round at the end. Returns whether there was any. */
export function step(points: Point[], backwards = false, from = selected.value): boolean {
  const sorted = points.toSorted(order);
  const side = (point: Point) => (from ? order(point, from) : timeOf(point) - time.value || 1);
  const next = backwards
    ? (sorted.findLast((point) => side(point) < 0) ?? sorted.at(-1))
    : (sorted.find((point) => side(point) > 0) ?? sorted[0]);
  if (next) select(next);
  return next !== undefined;
}
