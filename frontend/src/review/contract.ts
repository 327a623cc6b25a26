// What the API gives the review page: cdss/review/{standing,timeline,entries,moment,history}.py.
import type { Mark } from "../contract/entries";
import type { Choice, ItemState, MedicationChoice, Phase } from "../contract/view";

export type Source = "heard" | "person" | "monitor";
export type Stage = "before" | "during" | "after" | "other";
export type Judgement = "right" | "wrong" | "unsure";

export interface Recording {
  id: string;
  name: string;
  kind: "stream" | "media" | "transcript";
  start: number;
  end: number;
  has_sound: boolean;
  picture: "none" | "preparing" | "redacting" | "ready" | "failed";
  share_done: number;
  problem: string;
}

export interface Standing {
  bay: string | null;
  running: boolean;
  sample: boolean;
  silent: boolean;
  timed: boolean;
  seq: number;
  revision: number;
  length: number;
  pending: boolean;
  problems: string[];
  models: string[];
  newer_model: boolean;
  state: "unreviewed" | "in_review" | "signed_off" | "changed";
  signed_by: string;
  signed_at: string | null;
  summary: string;
  recordings: Recording[];
  frames: number;
  redacted: [start: number, end: number][];
}

export interface Line {
  number: number;
  start: number;
  end: number;
  text: string;
  first_text: string;
  erased: boolean;
  activities: [activity: string, stage: Stage][];
  intention: string;
}

export type Value = { name: string; origin?: "team" | "crew" } & (
  | { kind: "reading"; value: number }
  | { kind: "finding"; present: boolean }
  | { kind: "detail"; text: string }
  | {
      kind: "medication";
      category: string;
      status: "ordered" | "given";
      amount: number | null;
      unit: string | null;
      per_kg: boolean;
    }
);

export interface Entry {
  id: string;
  time: number;
  kind: Value["kind"] | "tick" | "note";
  label: string;
  source: Source;
  author: string | null;
  afterwards: boolean;
  line: number | null;
  doubtful: boolean;
  item: string | null;
  derived: boolean;
  value: Value | null;
}

export interface Alert {
  rule: string;
  title: string;
  severity: "critical" | "warning" | "quiet";
  start: number;
  end: number | null;
  summary: string;
  dismissed_at: number | null;
  seen: boolean;
  stands: boolean;
  verdict: { judgement: Judgement; note: string; author: string } | null;
}

export interface Series {
  points: [time: number, value: number, source: Source][];
  normal: [number, number] | null;
}

export interface Timeline {
  seq: number;
  as_seen: boolean;
  protocol: string;
  age: number | null;
  weight: number | null;
  lines: Line[];
  phases: [phase: Phase, start: number][];
  entries: Entry[];
  vitals: Record<string, Series>;
  alerts: Alert[];
  groups: { title: string; required: boolean; items: [code: string, label: string][] }[];
  activities: Record<string, string>;
  choices: { reasons: string[]; findings: Choice[]; medications: MedicationChoice[] };
}

export interface Moment {
  at: number;
  phase: Phase;
  items: Record<string, { state: ItemState; time: number | null; source: Source | null; author: string | null }>;
  vitals: Record<string, { id: string; time: number; value: number; source: Source }>;
  alerts: string[];
}

export type Correction =
  | Mark
  | { kind: "enter"; values: Value[]; replaces?: string[] }
  | { kind: "strike"; targets: string[] }
  | { kind: "reword"; number: number; text: string }
  | { kind: "relabel"; number: number; activities: { activity: string; stage: string }[]; intention: string }
  | { kind: "boundaries"; starts: Record<string, number> }
  | { kind: "undo"; seq: number };

export interface Change {
  seq: number;
  time: number;
  summary: string;
  author: string;
  made_at: string;
  undone: boolean;
  undoable: boolean;
}

export interface Comment {
  id: string;
  time: number;
  text: string;
  author: string;
  created_at: string;
  mine: boolean;
}

export interface FollowUp {
  id: string;
  text: string;
  owner: string;
  due_on: string | null;
  done_at: string | null;
  done_by: string;
}
