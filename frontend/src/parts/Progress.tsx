import type { View } from "../contract/view";
import { PHASES } from "../words";

const minutes = (seconds: number): number => Math.round(seconds / 60);

function timeLeft({ ended, mode, progress }: View): string {
  if (ended) return "Ended";
  if (mode !== "survey" || progress.phase === "departure") return "";
  const [low, high] = (progress.range_s ?? [progress.remaining_s, progress.remaining_s]).map(minutes);
  if (low === high) return `about ${high || 1} min left`;
  return low ? `${low}–${high} min left` : `up to ${high} min left`;
}

export function Progress({ view }: { view: View }) {
  const { phase, completeness } = view.progress;
  return (
    <span class="progress">
      <b>{PHASES[phase]}</b>
      <small>{timeLeft(view)}</small>
      <progress value={completeness} aria-label="Progress of the case" />
    </span>
  );
}
