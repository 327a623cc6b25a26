import { change } from "../actions";
import { api, config } from "../api";
import type { FollowUp } from "../contract";
import { Dialog, type Fields } from "./Dialog";

export function FollowUpDialog({ followUp }: { followUp?: FollowUp }) {
  const path = followUp ? `follow-ups/${followUp.id}/` : "follow-ups/";
  const save = ({ text, owner, due_on }: Fields) => {
    const body = { text, owner, due_on: due_on || null, done: Boolean(followUp?.done_at) };
    return change(() => api(path, followUp ? "PUT" : "POST", body), "Saved the action");
  };
  const remove = followUp && { label: "Delete", act: () => change(() => api(path, "DELETE"), "Deleted the action") };
  return (
    <Dialog title="Follow-up action" save={save} remove={remove}>
      <label>
        What is to be done
        <textarea name="text" rows={3} maxLength={2000} defaultValue={followUp?.text} required autofocus />
      </label>
      <div class="pair">
        <label>
          Owner <input name="owner" list="people" maxLength={150} defaultValue={followUp?.owner} required />
        </label>
        <label>
          Due, if there is a date <input name="due_on" type="date" defaultValue={followUp?.due_on ?? ""} />
        </label>
      </div>
      <datalist id="people">
        {config.people.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </Dialog>
  );
}
