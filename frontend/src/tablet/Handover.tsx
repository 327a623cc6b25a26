import { Printer } from "lucide-preact";
import type { Case } from "../contract/messages";
import { timeOfDay } from "../words";
import { handoverSections, neverHeard } from "./handover-sections";

function Section({ title, lines, isGap = false }: { title: string; lines: string[]; isGap?: boolean }) {
  return (
    <div class={isGap ? "gaps" : ""}>
      <h3>{title}</h3>
      <ul>
        {lines.map((line, place) => (
          <li key={place}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function Handover({ current }: { current: Case }) {
  const { view, started_at, sample, bay } = current;
  const gaps = neverHeard(view.groups);
  const { arrival } = view.timers;
  const about = [
    sample ? "Sample case, no patient" : bay,
    new Date(started_at * 1000).toLocaleDateString("en-GB", { dateStyle: "medium" }),
    arrival !== null && `arrived at ${timeOfDay(started_at + arrival)}`,
    view.protocol,
  ];
  return (
    <section class="handover" aria-label="Handover summary">
      <header>
        <div>
          <h2>Handover summary</h2>
          <p class="muted">{about.filter(Boolean).join(" · ")}</p>
        </div>
        <button type="button" onClick={() => print()}>
          <Printer /> Print
        </button>
      </header>
      <Section
        title="Never heard"
        lines={gaps.length ? gaps : ["Nothing: every required item is closed."]}
        isGap={gaps.length > 0}
      />
      <div class="columns">
        {handoverSections(current).map(([title, lines]) => (
          <Section key={title} title={title} lines={lines} />
        ))}
      </div>
    </section>
  );
}
