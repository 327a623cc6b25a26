import { useSignal } from "@preact/signals";
import { plural } from "../../words";
import { change } from "../actions";
import { api } from "../api";
import type { Line } from "../contract";
import { lineIndex, time } from "../player";
import { length, timeline } from "../store";
import { Dialog, type Fields } from "./Dialog";
import { TimeField, timeIn } from "./fields";

const QUOTED_LINES = 5;

export function RedactDialog({ line = timeline.value.lines[lineIndex.value] }: { line?: Line }) {
  const { lines } = timeline.value;
  const from = line?.start ?? time.value;
  const until = line?.end ?? Math.min(from + 5, length.value);
  const stretch = useSignal({ start: from, end: until });
  const touched = lines.filter(({ start, end }) => start < stretch.value.end && end > stretch.value.start);
  const read = (fields: Fields) => ({ start: timeIn(fields, "start", from), end: timeIn(fields, "end", until) });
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
