// The shape of a case: cdss/protocol/view.py, where each field is explained.
import type { DoseUnit, Entry, Medication } from "./entries";

export type Phase = "pre_arrival" | "arrival" | "primary" | "secondary" | "post_secondary" | "departure";
export type ItemState = "open" | "requested" | "in_progress" | "heard" | "done" | "not_applicable";

export interface Evidence {
  id: string;
  time: number;
  source: "heard" | "person" | "monitor";
  author: string | null;
  text: string | null;
  audio: number | null;
}

export interface Item {
  code: string;
  label: string;
  state: ItemState;
  evidence: Evidence | null;
  reason: string;
  by_hand_only: boolean;
}

export interface Group {
  code: string;
  title: string;
  phases: Phase[];
  required: boolean;
  items: Item[];
}

export interface ReadingView {
  name: string;
  value: number;
  evidence: Evidence;
}

export interface Vital {
  readings: ReadingView[];
  offered: ReadingView | null;
  normal: [number, number] | null;
}

export interface PatientField {
  value: number | string;
  evidence: Evidence;
}

export interface Patient {
  known: Record<string, PatientField>;
  offered: Record<string, PatientField>;
  asks: string[];
}

export interface FindingView {
  name: string;
  label: string;
  present: boolean;
  evidence: Evidence;
}

export interface Dose {
  amount: number | null;
  unit: DoseUnit | null;
  per_kg: boolean;
  evidence: Evidence;
}

export interface MedicationView {
  name: string;
  label: string;
  category: Medication["category"];
  total: string;
  doses: Dose[];
}

export interface Answer {
  label: string;
  entry: Entry;
}

export interface Order {
  label: string;
  acknowledged: boolean;
  evidence: Evidence;
  done: Answer;
}

export interface Alert {
  rule: string;
  severity: "critical" | "warning" | "quiet";
  title: string;
  summary: string;
  action: string;
  time: number;
  evidence: Evidence[];
  answers: Answer[];
  microphone_was_down: boolean;
}

export interface Timers {
  arrival: number | null;
  last_vitals: number | null;
  tourniquet: number | null;
  arrest: number | null;
  cpr_cycle: number | null;
  cpr_cycle_s: number;
}

export interface TableRow {
  label: string;
  value: string;
  note: string;
}

export interface Dosing {
  /** Only the overlay says "outdated". */
  state: "not_approved" | "needs_weight" | "ready" | "outdated";
  weight: number | null;
  doses: TableRow[];
  equipment: TableRow[];
}

export interface Line {
  text: string;
  evidence: Evidence;
}

export interface Choice {
  name: string;
  label: string;
}

export interface MedicationChoice extends Choice {
  category: Medication["category"];
  unit: DoseUnit;
}

export interface View {
  protocol: string;
  clock: number;
  ended: boolean;
  paused: "by_person" | "after_silence" | null;
  mode: "survey" | "arrest" | "death";
  progress: { time: number; phase: Phase; completeness: number; remaining_s: number; range_s?: [number, number] };
  groups: Group[];
  vitals: Record<string, Vital>;
  patient: Patient;
  findings: FindingView[];
  medications: MedicationView[];
  crew: { readings: ReadingView[]; findings: FindingView[]; medications: MedicationView[] };
  orders: Order[];
  alerts: Alert[];
  timers: Timers;
  dosing: Dosing | null;
  notes: Line[];
  team: Line[];
  transcript: Line[];
  choices: { roles: string[]; reasons: string[]; findings: Choice[]; medications: MedicationChoice[] };
}
