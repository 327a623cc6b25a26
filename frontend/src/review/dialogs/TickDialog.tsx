import { useSignal } from "@preact/signals";
import type { Mark } from "../../contract/entries";
import { correct } from "../actions";
import { place } from "../place";
import { time } from "../player";
import { timeline } from "../store";
import { origin } from "../wording";
import { Dialog, type Fields } from "./Dialog";
import { TimeField, timeIn } from "./fields";

const STATES: Record<Mark["state"], string> = { done: "Done", open: "Not done", not_applicable: "Not applicable" };

export function TickDialog({ item }: { item: string }) {
  const { groups, entries, choices } = timeline.value;
  const label = groups.flatMap(({ items }) => items).find(([code]) => code === item)?.[1] ?? item;
  const tick = entries.find((entry) => entry.item === item);
  const state = useSignal<Mark["state"]>("done");
  const at = tick?.time ?? time.value;
  const save = (fields: Fields) => {
    const correction: Mark = { kind: "mark", item, state: state.value, reason: fields.reason };
    const when = state.value === "open" ? at : timeIn(fields, "time", at);
    return correct([{ time: when, correction }], `${label}: ${STATES[state.value].toLowerCase()}`);
  };
  return (
    <Dialog title={label} save={save}>
      <p>{tick ? `${tick.label} at ${place(tick.time)}. ${origin(tick)}.` : "It was never ticked."}</p>
      <fieldset class="choices" aria-label="State">
        {(Object.keys(STATES) as Mark["state"][]).map((each) => (
          <label key={each}>
            <input
              type="radio"
              name="state"
              checked={each === state.value}
              onChange={() => {
                state.value = each;
              }}
            />
            {STATES[each]}
          </label>
        ))}
      </fieldset>
      {state.value !== "open" && (
        <TimeField label={state.value === "done" ? "First done at" : "From"} name="time" value={at} />
      )}
      {state.value === "not_applicable" && (
        <label>
          Reason <input name="reason" list="reasons" maxLength={200} required />
          <datalist id="reasons">
            {choices.reasons.map((reason) => (
              <option key={reason} value={reason} />
            ))}
          </datalist>
        </label>
      )}
    </Dialog>
  );
}
