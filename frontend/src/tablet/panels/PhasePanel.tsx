import type { Phase, View } from "../../contract/view";
import { PHASES } from "../../words";
import { record } from "../commands";
import { closePanel, openPanel } from "../panel";
import { Column, Panel } from "./Panel";

export const openPhases = () => openPanel("phase", ({ view }) => <PhasePanel view={view} />);

function choose(phase: Phase): void {
  record({ kind: "phase", phase });
  closePanel();
}

function PhasePanel({ view }: { view: View }) {
  return (
    <Panel title="Phase">
      <Column title="The case is now in">
        <div class="choices single">
          {(Object.keys(PHASES) as Phase[]).map((phase) => (
            <button
              key={phase}
              type="button"
              aria-pressed={phase === view.progress.phase}
              onClick={() => choose(phase)}
            >
              {PHASES[phase]}
            </button>
          ))}
        </div>
        {view.progress.range_s && (
          <p class="muted">The time left is a model’s estimate. It aims to hold the truth four times in five.</p>
        )}
      </Column>
    </Panel>
  );
}
