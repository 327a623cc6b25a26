import type { Alert, Entry, Judgement, Stage, Standing } from "./contract";

export const JUDGEMENTS: Record<Judgement, string> = { right: "Right", wrong: "Wrong", unsure: "Cannot tell" };
export const STAGES: Record<Stage, string> = { before: "Before", during: "During", after: "After", other: "Other" };
export const SEVERITIES: Record<Alert["severity"], string> = {
  critical: "Critical",
  warning: "Warning",
  quiet: "Quiet",
};

export const STATES: Record<Standing["state"], string> = {
  unreviewed: "Not reviewed",
  in_review: "In review",
  signed_off: "Signed off",
  changed: "Changed since sign-off",
};

export const INTENTIONS: Record<string, string> = {
  DIR: "Order",
  Q: "Question",
  RS: "Answer",
  RP: "Report",
  CL: "Request to repeat",
  ACK: "Acknowledgement",
};

export const MEASURES: Record<string, string> = {
  hr: "Heart rate",
  sbp: "Systolic pressure",
  dbp: "Diastolic pressure",
  spo2: "Saturation",
  rr: "Breathing rate",
  temp: "Temperature (°C)",
  etco2: "End-tidal CO₂",
  gcs: "GCS",
  gcs_e: "GCS eyes",
  gcs_v: "GCS verbal",
  gcs_m: "GCS motor",
  age: "Age (years)",
  weight: "Weight (kg)",
  minutes_since_injury: "Minutes since the injury",
};

export function origin({ kind, source, doubtful, author, afterwards }: Entry): string {
  if (doubtful) return kind === "tick" ? "Doubtful: was it done?" : "Doubtful";
  if (source === "person") return `${afterwards ? "Confirmed by" : "By hand,"} ${author ?? "a person"}`;
  return source === "heard" ? "Heard" : "Monitor";
}

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const DATE_AND_TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const day = (iso: string): string => DATE.format(new Date(iso));
export const when = (iso: string): string => DATE_AND_TIME.format(new Date(iso));
