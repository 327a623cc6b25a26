import { PHASES } from "../../words";
import { correct } from "../actions";
import { standing, timeline } from "../store";
import { Dialog, type Fields } from "./Dialog";
import { TimeField, timeIn } from "./fields";

export function PhasesDialog() {
  const before = new Map<string, number>(timeline.value.phases);
  const phases = Object.entries(PHASES).slice(1);
  const save = (fields: Fields) => {
    const given = phases.map(([phase]) => phase).filter((phase) => fields[phase]?.trim());
    const start = (phase: string) => Math.min(timeIn(fields, phase, before.get(phase)), standing.value.length);
    const starts = Object.fromEntries(given.map((phase) => [phase, start(phase)]));
    return correct([{ correction: { kind: "boundaries", starts } }], "Corrected the phases");
  };
  return (
    <Dialog title="When each phase began" save={save}>
      <p>Leave a phase empty if it never began.</p>
      {phases.map(([phase, label]) => (
        <TimeField key={phase} label={label} name={phase} value={before.get(phase)} optional />
      ))}
    </Dialog>
  );
}
