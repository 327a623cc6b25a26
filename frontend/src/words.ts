// How the screens write times, values and states.
import type { Case } from "./contract/messages";
import type {
  Dose,
  Evidence,
  FindingView,
  Group,
  Item,
  MedicationView,
  PatientField,
  Phase,
  View,
} from "./contract/view";

export const PHASES: Record<Phase, string> = {
  pre_arrival: "Before arrival",
  arrival: "Arrival",
  primary: "Primary survey",
  secondary: "Secondary survey",
  post_secondary: "After the survey",
  departure: "Departure",
};

export const PATIENT_FIELDS: Record<string, string> = {
  age: "Age",
  weight: "Weight",
  injury_time: "Injury time",
  allergies: "Allergies",
  anticoagulants: "Anticoagulants",
  pregnancy: "Pregnancy",
  mechanism: "Mechanism",
  activation: "Activation",
};

export const SOURCES: Record<Evidence["source"], string> = { heard: "Heard", person: "By hand", monitor: "Monitor" };

export const allItems = (view: View): Item[] => view.groups.flatMap((group) => group.items);
export const isSettled = ({ state }: Item): boolean => state === "done" || state === "not_applicable";
export const tally = ({ items, required }: Group): string =>
  required ? `${items.filter(isSettled).length}/${items.length}` : `${items.filter(isSettled).length} done`;

/** The phase's first group. In a phase that has none, the next phase's. */
export function currentGroup({ groups, progress }: View): Group | undefined {
  const phases = Object.keys(PHASES) as Phase[];
  const ahead = phases.slice(phases.indexOf(progress.phase));
  return ahead.flatMap((phase) => groups.filter((group) => group.phases.includes(phase)))[0] ?? groups.at(-1);
}

export const spaced = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
export const rounded = (value: number): string => String(Number(value.toFixed(1)));
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** 4:07, or 1:04:07. */
export function stopwatch(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const pad = (part: number) => String(part).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`}:${pad(whole % 60)}`;
}

export function ago(seconds: number): string {
  if (seconds < 10) return "just now";
  return seconds < 60 ? `${Math.floor(seconds / 10) * 10} s ago` : `${Math.floor(seconds / 60)} min ago`;
}

const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
export const timeOfDay = (epochSeconds: number): string => TIME_OF_DAY.format(epochSeconds * 1000);

function age(years: number): string {
  if (years >= 2) return plural(Math.floor(years), "year");
  return years >= 1 / 12.5 ? plural(Math.round(years * 12), "month") : plural(Math.round(years * 365), "day");
}

export function patientValue(name: string, { value }: Pick<PatientField, "value">, startedAt: number): string {
  if (typeof value === "string") return value;
  if (name === "injury_time") return timeOfDay(startedAt + value);
  return name === "age" ? age(value) : `${rounded(value)} kg`;
}

/** The known fields among `names`, on one line. */
export function patientLine(
  { view, started_at }: Case,
  names = ["age", "weight", "allergies", "anticoagulants"],
): string {
  const parts = names.flatMap((name) => {
    const field = view.patient.known[name];
    const label = name === "age" || name === "weight" ? "" : `${PATIENT_FIELDS[name]}: `;
    return field ? label + patientValue(name, field, started_at) : [];
  });
  return parts.join(" · ");
}

export const found = ({ label, present }: FindingView): string => (present ? label : `${label}: resolved`);

export function doseAmount({ amount, unit, per_kg }: Dose): string {
  return amount === null ? "amount not known" : `${amount} ${unit ?? ""}`.trim() + (per_kg ? "/kg" : "");
}

export function given({ label, total, doses }: MedicationView): string {
  return `${label} ${total || (doses.length > 1 ? `× ${doses.length}` : "")}`.trim();
}

export function itemStatus({ state, evidence, reason, by_hand_only }: Item): string {
  if (state === "done") return SOURCES[evidence?.source ?? "person"];
  if (state === "not_applicable") return reason ? `Not applicable: ${reason}` : "Not applicable";
  if (state === "heard") return "Confirm?";
  if (state === "open") return by_hand_only ? "Tick by hand only" : "";
  return spaced(state);
}
