// The case as the server last gave it.
import { batch, computed, signal } from "@preact/signals";
import { api, can } from "./api";
import type { Change, Comment, Entry, FollowUp, Line, Standing, Timeline } from "./contract";

const ASK_AGAIN_MS = 2000;

// Nothing is drawn until both have come.
export const standing = signal(undefined as unknown as Standing);
export const timeline = signal(undefined as unknown as Timeline);
export const changes = signal<Change[]>([]);
export const comments = signal<Comment[]>([]);
export const followUps = signal<FollowUp[]>([]);
export const waveform = signal({ per_second: 1, levels: [] as number[] });
export const frameTimes = signal<number[]>([]);
export const failure = signal("");

export const length = computed(() => Math.max(standing.value.length, 1));
export const timed = computed(() => standing.value.timed);
export const asSeen = computed(() => timeline.value.as_seen);
export const mayCorrect = computed(() => can("enter") && !asSeen.value);
export const hasSound = computed(() => standing.value.recordings.some((recording) => recording.has_sound));

/** Changes whenever the sound or the pictures do. */
export const mediaVersion = computed(() => {
  const { recordings, redacted, frames } = standing.value;
  const seconds = recordings.reduce((sum, { start, end, has_sound }) => sum + (has_sound ? end - start : 0), 0);
  return `${redacted.length}-${Math.round(seconds)}-${frames}`;
});

const linesBy = (key: "number" | "end") => computed(() => new Map(timeline.value.lines.map((l) => [l[key], l])));
const [linesByNumber, linesByEnd] = [linesBy("number"), linesBy("end")];

/** A correction of what was heard keeps the time of its line. */
export function lineOf({ line, time, afterwards }: Entry): Line | undefined {
  return line === null ? (afterwards ? linesByEnd.value.get(time) : undefined) : linesByNumber.value.get(line);
}

export const entriesByLine = computed(() => {
  const byLine = new Map<number, Entry[]>();
  for (const entry of timeline.value.entries) {
    const line = lineOf(entry);
    if (line && !entry.derived) byLine.set(line.number, [...(byLine.get(line.number) ?? []), entry]);
  }
  return byLine;
});

/** How many of the sorted items begin at or before `time`. */
export function countUntil<T>(items: T[], time: number, timeOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle] as T) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Shows what went wrong, so that nothing fails in silence. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    failure.value = (error as Error).message;
  }
}

let [latest, wantsAsSeen, loadedMedia, timer] = [0, false, "", 0];

export async function refresh(seen = wantsAsSeen): Promise<void> {
  const turn = ++latest;
  wantsAsSeen = seen;
  // First, so that the timeline is never older than what this says of it.
  const state = await api<Standing>("review/");
  const whole = await api<Timeline>(`timeline/?as_seen=${seen}`);
  if (turn !== latest) return;
  batch(() => {
    standing.value = state;
    timeline.value = whole;
  });
  attempt(loadTheRest);
  watchWhileBusy();
}

async function loadTheRest(): Promise<void> {
  const [version, turn] = [mediaVersion.value, latest];
  const notes = await Promise.all([
    api<Change[]>("corrections/"),
    api<Comment[]>("comments/"),
    api<FollowUp[]>("follow-ups/"),
  ]);
  if (turn !== latest) return;
  [changes.value, comments.value, followUps.value] = notes;
  if (version === loadedMedia) return;
  waveform.value = await api("waveform/");
  frameTimes.value = standing.value.frames ? await api("frames/") : [];
  loadedMedia = version;
}

/** An idle page asks nothing, so that its session can run out. */
function watchWhileBusy(): void {
  const { running, pending, recordings } = standing.value;
  const converting = recordings.some(({ picture }) => picture === "preparing" || picture === "redacting");
  clearTimeout(timer);
  if (running || pending || converting) timer = setTimeout(catchUp, ASK_AGAIN_MS);
}

export async function catchUp(): Promise<void> {
  if (document.hidden) return;
  await attempt(async () => {
    const turn = latest;
    const state = await api<Standing>("review/");
    if (turn !== latest) return;
    if (state.seq !== standing.value.seq || state.revision !== standing.value.revision) return refresh();
    standing.value = state;
    if (mediaVersion.value !== loadedMedia) await loadTheRest();
  });
  watchWhileBusy();
}
