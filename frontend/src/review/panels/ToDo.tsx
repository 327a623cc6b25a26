import { open } from "../dialogs/Dialog";
import { TickDialog } from "../dialogs/TickDialog";
import { next } from "../keys";
import { mayCorrect, standing, timeline } from "../store";
import { alerts, doubts, omissions, selected, toDo, uncharted, unjudged } from "../worklist";
import { Key, Rows } from "./rows";

export function ToDo() {
  const judged = alerts.value.length - unjudged.value.length;
  const nothingLeft = timeline.value.entries.length
    ? "Nothing is left to judge or confirm."
    : "Nothing was heard or entered in this case.";
  return (
    <>
      {toDo.value.length === 0 && !standing.value.pending && <p class="empty">{nothingLeft}</p>}
      {toDo.value.length > 0 && !selected.value && (
        <div class="tools">
          <button type="button" class="plays" aria-keyshortcuts="N" onClick={() => next(toDo.value, "more to do")}>
            Go through them in turn <Key name="N" />
          </button>
        </div>
      )}
      <h2>
        Alerts <small>{alerts.value.length ? `${judged} of ${alerts.value.length} judged` : "none"}</small>
      </h2>
      <Rows points={alerts.value} />
      {doubts.value.length > 0 && (
        <h2>
          Doubtful <small>they count once confirmed</small>
        </h2>
      )}
      <Rows points={doubts.value} />
      {uncharted.value.length > 0 && (
        <h2>
          Drugs and procedures heard <small>they go to the chart once confirmed</small>
        </h2>
      )}
      <Rows points={uncharted.value} />
      <h2>
        Not ticked <small>{omissions.value.length || "none"}</small>
      </h2>
      <div class="tools wraps">
        {omissions.value.map(([code, label]) => (
          <button
            key={code}
            type="button"
            disabled={!mayCorrect.value}
            onClick={() => open(<TickDialog item={code} />)}
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
