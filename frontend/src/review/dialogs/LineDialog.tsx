import { correct, type Timed } from "../actions";
import { can } from "../api";
import type { Line } from "../contract";
import { place } from "../place";
import { playFrom } from "../player";
import { hasSound, timeline } from "../store";
import { INTENTIONS, STAGES } from "../wording";
import { Dialog, type Fields, open } from "./Dialog";
import { Choose } from "./fields";
import { RedactDialog } from "./RedactDialog";
import { ValueDialog } from "./ValueDialog";

export function LineDialog({ line }: { line: Line }) {
  const { number, start, end, text, first_text, erased, intention } = line;
  const { activities, groups } = timeline.value;
  const slots = [...line.activities, ["", "during"]];
  const save = (fields: Fields) => {
    const corrections: Timed[] = [];
    const chosen = slots.map((_, slot) => [fields[`activity${slot}`] ?? "", fields[`stage${slot}`] ?? ""] as const);
    const kept = chosen.filter(([activity]) => activity);
    if (String(kept) !== String(line.activities) || fields.intention !== intention) {
      const labels = kept.map(([activity, stage]) => ({ activity, stage: activity === "NONE" ? "other" : stage }));
      corrections.push({
        correction: { kind: "relabel", number, activities: labels, intention: fields.intention ?? "" },
      });
    }
    // At exactly the line's end, which is how a model learns that these words showed it.
    if (fields.item) corrections.push({ time: end, correction: { kind: "mark", item: fields.item, state: "done" } });
    const words = fields.text?.trim();
    if (words && words !== text) corrections.push({ correction: { kind: "reword", number, text: words } });
    return correct(corrections, corrections.length ? "Corrected the line" : "", {
      correction: { kind: "reword", number, text },
    });
  };
  return (
    <Dialog title={`The line at ${place(start)}`} save={save}>
      {!erased && (
        <label>
          Words <textarea name="text" rows={3} defaultValue={text} required autofocus />
        </label>
      )}
      {first_text && <p class="muted">The team saw: “{first_text}”</p>}
      {slots.map(([activity, stage], slot) => (
        <div key={slot} class="pair">
          <Choose
            label={slot ? `Activity ${slot + 1}` : "Activity"}
            name={`activity${slot}`}
            of={slot ? { "": "No other", ...activities } : activities}
            chosen={activity}
          />
          <Choose label={slot ? `Stage ${slot + 1}` : "Stage"} name={`stage${slot}`} of={STAGES} chosen={stage} />
        </div>
      ))}
      <div class="pair">
        <Choose
          label="This line shows an item done"
          name="item"
          of={{ "": "No change", ...Object.fromEntries(groups.flatMap(({ items }) => items)) }}
        />
        <Choose label="Intention" name="intention" of={INTENTIONS} chosen={intention} />
      </div>
      <div class="tools wraps">
        {hasSound.value && (
          <button type="button" onClick={() => playFrom(start, end)}>
            Listen again
          </button>
        )}
        <button type="button" onClick={() => open(<ValueDialog time={end} />)}>
          Add a value said here
        </button>
        {can("redact") && !erased && (
          <button type="button" onClick={() => open(<RedactDialog line={line} />)}>
            Redact this line
          </button>
        )}
      </div>
    </Dialog>
  );
}
