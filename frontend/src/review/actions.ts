// What a reviewer does to a case.
import { signal } from "@preact/signals";
import { api } from "./api";
import type { Alert, Correction, Entry, Judgement } from "./contract";
import { pause } from "./player";
import { attempt, failure, refresh, standing } from "./store";
import { JUDGEMENTS } from "./wording";
import { announce, type Point, queue, selectedKey, step } from "./worklist";

export type Timed = { time?: number; correction: Correction };

/** For each of this visit's changes, latest last, how to take it back. */
export const undos = signal<(() => Promise<unknown>)[]>([]);
let busy = false;

const send = ({ time = 0, correction }: Timed) =>
  api<{ seq: number }>("corrections/", "POST", { time: Math.min(time, standing.value.length), correction });

export const sendUndo = (seq: number) => send({ correction: { kind: "undo", seq } });

/** Makes a change and shows the case as it then is, even if only part of the change went through. */
export async function change(work: () => Promise<unknown>, done = ""): Promise<void> {
  failure.value = "";
  try {
    await work();
  } finally {
    await attempt(refresh);
  }
  if (done) announce(done);
}

/** `earlierWords` is the rewording that takes back a rewording among them. */
export function correct(corrections: Timed[], done: string, earlierWords?: Timed): Promise<void> {
  const back: (() => Promise<unknown>)[] = [];
  const undoAll = async () => {
    for (const undoOne of back) await undoOne();
  };
  return change(async () => {
    for (const timed of corrections) {
      const { seq } = await send(timed);
      if (!back.length) undos.value = [...undos.value, undoAll];
      back.unshift(() => (earlierWords && timed.correction.kind === "reword" ? send(earlierWords) : sendUndo(seq)));
    }
  }, done);
}

const sendVerdict = ({ rule, start }: Alert, judgement: Judgement | null, note: string) =>
  api("verdicts/", "PUT", { rule, time: start, judgement, note });

export function saveVerdict(alert: Alert, judgement: Judgement | null, note: string): Promise<void> {
  const before = alert.verdict;
  const work = async () => {
    await sendVerdict(alert, judgement, note);
    undos.value = [...undos.value, () => sendVerdict(alert, before?.judgement ?? null, before?.note ?? "")];
  };
  return change(work, `${alert.title}: ${judgement ? JUDGEMENTS[judgement].toLowerCase() : "no verdict"}`);
}

/** One at a time: a second press must not land on the next entry before it has been seen. */
async function alone(work: () => Promise<void>): Promise<void> {
  if (busy) return;
  busy = true;
  await attempt(work);
  busy = false;
}

export function moveOn(from: Point): void {
  if (step(queue(), false, from)) return;
  selectedKey.value = "";
  pause();
}

const settle = (point: Point, work: () => Promise<void>) => alone(() => work().then(() => moveOn(point)));

export const judge = (alert: Alert, judgement: Judgement) =>
  settle(alert, () => saveVerdict(alert, judgement, alert.verdict?.note ?? ""));

export const isConfirmable = ({ source, kind }: Entry): boolean => source === "heard" && kind !== "note";

export function confirm(entry: Entry): Promise<void> {
  const { id, time, item, value, label } = entry;
  const correction: Correction = value
    ? { kind: "enter", values: [value], replaces: [id] }
    : { kind: "mark", item: item ?? "", state: "done" };
  return settle(entry, () => correct([{ time, correction }], `Confirmed ${label}`));
}

/** Striking one tick lets a later one stand. Striking an offer says that the item was never done. */
export function strike(entry: Entry): Promise<void> {
  const { id, time, item, doubtful, derived, label } = entry;
  const correction: Correction =
    item && (doubtful || derived) ? { kind: "mark", item, state: "open" } : { kind: "strike", targets: [id] };
  return settle(entry, () => correct([{ time, correction }], `Struck ${label}`));
}

export const undo = () =>
  alone(async () => {
    const last = undos.value.at(-1);
    if (!last) return announce("There is nothing to undo");
    await change(last, "Undone");
    undos.value = undos.value.slice(0, -1);
  });
