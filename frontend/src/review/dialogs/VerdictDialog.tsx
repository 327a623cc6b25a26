import { saveVerdict } from "../actions";
import type { Alert, Judgement } from "../contract";
import { JUDGEMENTS } from "../wording";
import { Dialog } from "./Dialog";
import { Choose } from "./fields";

export function VerdictDialog({ alert }: { alert: Alert }) {
  const takeBack = { label: "Take the verdict back", act: () => saveVerdict(alert, null, "") };
  return (
    <Dialog
      title={alert.title}
      save={({ judgement, note = "" }) => saveVerdict(alert, judgement as Judgement, note)}
      remove={alert.verdict ? takeBack : undefined}
    >
      <p>{alert.summary}</p>
      <Choose label="Verdict" name="judgement" of={JUDGEMENTS} chosen={alert.verdict?.judgement} />
      <label>
        Note <textarea name="note" rows={3} maxLength={2000} defaultValue={alert.verdict?.note} />
      </label>
    </Dialog>
  );
}
