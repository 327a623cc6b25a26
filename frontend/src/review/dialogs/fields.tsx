import { useRef } from "preact/hooks";
import { place } from "../place";
import { time } from "../player";
import { length, timed, timeline } from "../store";
import type { Fields } from "./Dialog";

export function Options({ of, chosen }: { of: Record<string, string>; chosen?: string }) {
  return (
    <>
      {Object.entries(of).map(([value, label]) => (
        <option key={value} value={value} selected={value === chosen}>
          {label}
        </option>
      ))}
    </>
  );
}

interface ChooseProps {
  label: string;
  name: string;
  of: Record<string, string>;
  chosen?: string;
  onChoose?: (value: string) => void;
}

export function Choose({ label, name, of, chosen, onChoose }: ChooseProps) {
  const id = `field-${name}`;
  return (
    <div class="choose">
      <label for={id}>{label}</label>
      <select id={id} name={name} onChange={(event) => onChoose?.(event.currentTarget.value)}>
        <Options of={of} chosen={chosen} />
      </select>
    </div>
  );
}

/** 4:07, or 4:07.5 where tenths matter. */
const written = (seconds: number, tenths: boolean) =>
  place(seconds) + (tenths && timed.value ? `.${Math.floor((seconds % 1) * 10 + 1e-6)}` : "");

interface TimeProps {
  label: string;
  name: string;
  value?: number;
  optional?: boolean;
  tenths?: boolean;
}

export function TimeField({ label, name, value, optional, tenths = false }: TimeProps) {
  const input = useRef<HTMLInputElement>(null);
  const takePlayhead = () => {
    if (input.current) input.current.value = written(time.value, tenths);
    input.current?.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return (
    <div class="time-field">
      <label>
        {timed.value || label !== "Time" ? label : "Line"}
        <input
          ref={input}
          name={name}
          defaultValue={value === undefined ? "" : written(value, tenths)}
          placeholder={timed.value ? "m:ss" : "#line"}
          required={!optional}
        />
      </label>
      <button type="button" aria-label={`Use the playhead, ${place(time.value)}`} onClick={takePlayhead}>
        Use the playhead
      </button>
    </div>
  );
}

/** A time that was left alone keeps the fraction that its field does not show. */
export function timeIn(fields: Fields, name: string, before?: number): number {
  const text = fields[name]?.trim() ?? "";
  if (before !== undefined && text === written(before, text.includes("."))) return before;
  if (!timed.value) {
    const line = timeline.value.lines[Number(text.replace("#", "")) - 1];
    if (!line) throw new Error(`Write the number of a line, from #1 to ${place(length.value)}.`);
    return name === "start" ? line.start : line.end;
  }
  if (!/^\d+(:[0-5]\d){1,2}(\.\d+)?$/.test(text)) throw new Error("Write a time as minutes and seconds, such as 4:07.");
  const seconds = text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  if (seconds > length.value + 1) throw new Error(`The case ends at ${place(length.value)}.`);
  return seconds;
}
