import { ALERTS_IN_VIEW, alertsInView, SILENT_TRIAL } from "../alerts";
import { config } from "../config";
import type { Case } from "../contract/messages";
import { Glance } from "../parts/Glance";
import { AlertCard } from "./AlertCard";
import { Start } from "./Start";

const LINES_IN_VIEW = 14;

function Speech({ current }: { current: Case }) {
  const lines = current.view.transcript.slice(-LINES_IN_VIEW);
  return (
    <div class="speech">
      {lines.length === 0 && <p>Nothing has been heard yet.</p>}
      {lines.map(({ text, evidence }) => (
        <p key={evidence.id}>{text}</p>
      ))}
    </div>
  );
}

/** Alerts take their room from text that nobody taps, so that one arriving moves no button. */
export function Side({ current }: { current: Case }) {
  const { view } = current;
  if (view.ended) {
    return (
      <div key="start" class="side settles">
        <Start />
        {config.links.some(({ href }) => href === "/cases/") && (
          <a class="button" href={`/cases/${current.id}/review/`}>
            Review this case
          </a>
        )}
      </div>
    );
  }
  const alerts = alertsInView(view);
  return (
    <div class="side">
      <section class="alerts" aria-label="Alerts" aria-live="assertive">
        {alerts.map(({ alert, more }, place) => (
          // An alert that changes place is drawn anew, and so ignores taps for a moment.
          <AlertCard key={`${alert.rule} ${place}`} alert={alert} more={more} />
        ))}
      </section>
      {alerts.length < ALERTS_IN_VIEW && (
        <section class="lately" aria-label="Lately">
          {current.silent && <p class="trial">{SILENT_TRIAL}</p>}
          <Glance view={view} />
          <Speech current={current} />
        </section>
      )}
    </div>
  );
}
