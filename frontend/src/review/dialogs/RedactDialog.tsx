import { useSignal } from "@preact/signals";
import { plural } from "../../words";
import { change } from "../actions";
import { api } from "../api";
import { lineIndex, time } from "../player";
import { timeline } from "../store";
import { Dialog, type Fields } from "./Dialog";
import { TimeField, timeIn } from "./fields";

const QUOTED_LINES = 5;

export function RedactDialog() {
  const { lines } = timeline.value;
  const line = lines[lineIndex.value];
  const from = Math.floor((line?.start ?? time.value) * 10) / 10;
  const until = Math.ceil((line?.end ?? time.value + 5) * 10) / 10;
  const stretch = useSignal({ start: from, end: until });
  const touched = lines.filter(({ start, end }) => start < stretch.value.end && end > stretch.value.start);
  const read = (fields: Fields) => ({ start: timeIn(fields, "start"), end: timeIn(fields, "end") });
  const preview = ({ currentTarget }: Event) => {
    const form = (currentTarget as Element).closest("form") ?? undefined;
    try {
      stretch.value = read(Object.fromEntries(new FormData(form)) as Fields);
    } catch {
      // A time that is only half typed changes nothing yet.
    }
  };
  const save = (fields: Fields) => {
    const body = read(fields);
    return change(() => api("redactions/", "POST", body), "Redacted");
  };
  return (
    <Dialog title="Redact a stretch" save={save} submit="Erase for good" dangerous>
      <p>Its sound, pictures, words and comments are erased from every file. Ticks and numbers stay.</p>
      <fieldset class="fields" aria-label="Stretch" onInput={preview}>
        <TimeField label="From" name="start" value={from} tenths />
        <TimeField label="Until" name="end" value={until} tenths />
      </fieldset>
      <div class="quoted">
        <b>{touched.length ? `${plural(touched.length, "line")} will go whole:` : "No line lies in it."}</b>
        {touched.slice(0, QUOTED_LINES).map(({ number, text }) => (
          <p key={number}>{text}</p>
        ))}
        {touched.length > QUOTED_LINES && <p>…</p>}
      </div>
      <label>
        <input type="checkbox" required /> I understand that this cannot be undone
      </label>
    </Dialog>
  );
}
