// Adds a value, or with `replaces` corrects one.
import { useSignal } from "@preact/signals";
import { DOSE_UNITS } from "../../contract/entries";
import { PATIENT_FIELDS, spaced } from "../../words";
import { correct, type Timed } from "../actions";
import type { Value } from "../contract";
import { timeline } from "../store";
import { MEASURES } from "../wording";
import { Dialog, type Fields } from "./Dialog";
import { Choose, TimeField, timeIn } from "./fields";

type Of<Kind> = Extract<Value, { kind: Kind }>;

const KINDS = {
  reading: "A number",
  medication: "A drug, blood or fluid",
  finding: "A finding",
  detail: "About the patient",
};
const DETAILS = ["allergies", "anticoagulants", "pregnancy", "mechanism", "activation"];
const UNITS = Object.fromEntries(DOSE_UNITS.flatMap((unit) => [unit, `${unit}/kg`]).map((unit) => [unit, unit]));

const byName = (choices: { name: string; label: string }[]) =>
  Object.fromEntries(choices.map((c) => [c.name, c.label]));

export function ValueDialog({ time, replaces, value }: { time: number; replaces?: string; value?: Value }) {
  const kind = useSignal<string>(value?.kind ?? "reading");
  const save = (fields: Fields) => {
    const [values, at] = [[valueIn(kind.value, fields, value)], timeIn(fields, "time", time)];
    const added: Timed = { time: at, correction: { kind: "enter", values } };
    if (!replaces) return correct([added], "Added the value");
    // A value that replaces another takes its time, so one that moves is entered anew.
    if (at !== time) return correct([added, struck], "Corrected the value");
    return correct([{ time, correction: { kind: "enter", values, replaces: [replaces] } }], "Corrected the value");
  };
  const struck: Timed = { time, correction: { kind: "strike", targets: [replaces ?? ""] } };
  const remove = replaces ? { label: "Strike", act: () => correct([struck], "Struck the value") } : undefined;
  const chooseKind = (chosen: string) => {
    kind.value = chosen;
  };
  return (
    <Dialog title={replaces ? "Correct the value" : "Add a value"} save={save} remove={remove}>
      {!replaces && <Choose label="Kind" name="kind" of={KINDS} chosen={kind.value} onChoose={chooseKind} />}
      {kind.value === "reading" && <ReadingFields value={value as Of<"reading"> | undefined} />}
      {kind.value === "medication" && <DoseFields value={value as Of<"medication"> | undefined} />}
      {kind.value === "finding" && <FindingFields value={value as Of<"finding"> | undefined} />}
      {kind.value === "detail" && <DetailFields value={value as Of<"detail"> | undefined} />}
      <TimeField label="Time" name="time" value={time} />
      <label>
        <input type="checkbox" name="crew" defaultChecked={value?.origin === "crew"} />
        The ambulance crew's account
      </label>
    </Dialog>
  );
}

function valueIn(kind: string, fields: Fields, before?: Value): Value {
  const common = { name: fields.name ?? "", origin: fields.crew ? "crew" : "team" } as const;
  if (kind === "reading") return { kind, ...common, value: Number(fields.value) };
  if (kind === "finding") return { kind, ...common, present: fields.present === "yes" };
  if (kind === "detail") return { kind, ...common, text: fields.text ?? "" };
  const listed = timeline.value.choices.medications.find(({ name }) => name === common.name);
  const [unit = null, perKg] = fields.amount ? (fields.unit ?? "").split("/") : [];
  return {
    kind: "medication",
    ...common,
    category: listed?.category ?? (before?.kind === "medication" ? before.category : "drug"),
    status: fields.status === "ordered" ? "ordered" : "given",
    amount: fields.amount ? Number(fields.amount) : null,
    unit,
    per_kg: perKg !== undefined,
  };
}

function ReadingFields({ value }: { value?: Of<"reading"> }) {
  return (
    <div class="pair">
      <Choose label="Measure" name="name" of={MEASURES} chosen={value?.name} />
      <label>
        Number <input name="value" type="number" step="any" min={0} defaultValue={value?.value} required autofocus />
      </label>
    </div>
  );
}

function DoseFields({ value }: { value?: Of<"medication"> }) {
  const { medications } = timeline.value.choices;
  const name = useSignal(value?.name ?? medications[0]?.name);
  const usual = medications.find((each) => each.name === name.value)?.unit;
  const unit = value?.unit && value.name === name.value ? value.unit + (value.per_kg ? "/kg" : "") : usual;
  const names = { ...(value && { [value.name]: spaced(value.name) }), ...byName(medications) };
  const chooseName = (chosen: string) => {
    name.value = chosen;
  };
  return (
    <>
      <div class="pair">
        <Choose label="Name" name="name" of={names} chosen={name.value} onChoose={chooseName} />
        <Choose label="It was" name="status" of={{ given: "Given", ordered: "Ordered" }} chosen={value?.status} />
      </div>
      <div class="pair">
        <label>
          Amount, if known
          <input name="amount" type="number" step="any" min={0} defaultValue={value?.amount ?? ""} autofocus />
        </label>
        <Choose key={name.value} label="Unit" name="unit" of={UNITS} chosen={unit} />
      </div>
    </>
  );
}

function FindingFields({ value }: { value?: Of<"finding"> }) {
  const states = { yes: "Present", no: "Absent or resolved" };
  return (
    <div class="pair">
      <Choose label="Finding" name="name" of={byName(timeline.value.choices.findings)} chosen={value?.name} />
      <Choose label="It was" name="present" of={states} chosen={value?.present === false ? "no" : "yes"} />
    </div>
  );
}

function DetailFields({ value }: { value?: Of<"detail"> }) {
  const names = Object.fromEntries(DETAILS.map((name) => [name, PATIENT_FIELDS[name] ?? name]));
  return (
    <div class="pair">
      <Choose label="Detail" name="name" of={names} chosen={value?.name} />
      <label>
        Text <input name="text" maxLength={200} defaultValue={value?.text} required autofocus />
      </label>
    </div>
  );
}
