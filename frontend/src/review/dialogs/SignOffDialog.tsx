import { plural } from "../../words";
import { change } from "../actions";
import { api } from "../api";
import { standing, timeline } from "../store";
import { doubts, omissions, onlyHeard, uncharted, unjudged } from "../worklist";
import { Dialog, type Fields } from "./Dialog";

export function SignOffDialog() {
  const { summary, signed_at } = standing.value;
  const left = [
    unjudged.value.length && `${plural(unjudged.value.length, "alert")} with no verdict`,
    doubts.value.length && `${plural(doubts.value.length, "doubt")}, which will not count`,
    uncharted.value.length && `${uncharted.value.length} of the drugs and procedures, which stay out of the chart`,
    omissions.value.length && `${plural(omissions.value.length, "item")} not ticked, listed as omitted in the report`,
    onlyHeard.value.length &&
      `${onlyHeard.value.length} of the ticks and values, unchecked on the Entries tab, which will count as right`,
  ].filter(Boolean);
  const save = (fields: Fields) =>
    change(() => api("sign-off/", "PUT", { seq: timeline.value.seq, summary: fields.summary }), "Signed off");
  const withdraw = { label: "Withdraw the sign-off", act: () => change(() => api("sign-off/", "DELETE"), "Withdrawn") };
  return (
    <Dialog title="Sign off" save={save} submit="Sign off" remove={signed_at ? withdraw : undefined}>
      <p>
        You vouch for the corrected case, and the site's model may learn from it. A later correction or verdict calls
        for a new sign-off.
      </p>
      {left.length > 0 && (
        <div class="quoted">
          <b>Still open:</b>
          {left.map((each) => (
            <p key={each}>{each}</p>
          ))}
        </div>
      )}
      <label>
        Summary for the report, if any <textarea name="summary" rows={3} maxLength={2000} defaultValue={summary} />
      </label>
    </Dialog>
  );
}
