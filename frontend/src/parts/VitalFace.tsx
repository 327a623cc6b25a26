import { ArrowDown, ArrowRight, ArrowUp, AudioLines, Monitor } from "lucide-preact";
import type { Case } from "../contract/messages";
import type { ReadingView } from "../contract/view";
import { caseClock } from "../link/clock";
import { outOfRange, readingText, type Sign } from "../measures";
import { ago, rounded } from "../words";

const range = ([low, high]: [number, number], unit: string) =>
  low < high ? `${low}–${high} ${unit}` : `normal ${low}`;

function Trend({ readings }: { readings: ReadingView[] }) {
  const [before, last] = readings.slice(-2);
  if (!before || !last) return null;
  const Arrow = last.value > before.value ? ArrowUp : last.value < before.value ? ArrowDown : ArrowRight;
  return <Arrow class="trend" role="img" aria-hidden={false} aria-label={`was ${rounded(before.value)}`} />;
}

function Age({ current, reading }: { current: Case; reading: ReadingView }) {
  const { time, source } = reading.evidence;
  return (
    <span class="vital-age">
      {source === "heard" && <AudioLines role="img" aria-hidden={false} aria-label="heard" />}
      {source === "monitor" && <Monitor role="img" aria-hidden={false} aria-label="monitor" />}
      {ago(caseClock(current) - time)}
    </span>
  );
}

/** One vital sign: its last value, with its trend, its age and the normal range for the patient. */
export function VitalFace({ current, sign }: { current: Case; sign: Sign }) {
  const { view } = current;
  const { readings = [], offered = null, normal = null } = view.vitals[sign.name] ?? {};
  const last = readings.at(-1);
  const flag = last && outOfRange(last.value, normal);
  return (
    <span class={`vital ${sign.name} ${flag ? "abnormal" : ""}`}>
      <span class="vital-name">
        {sign.label} {flag && <b>{flag}</b>}
      </span>
      <span class={last ? "vital-value" : "vital-value none"}>
        {last ? readingText(view, sign, last) : "–"}
        <Trend readings={readings} />
      </span>
      {last ? <Age current={current} reading={last} /> : <span class="vital-age">none yet</span>}
      {offered ? (
        <span class="vital-offer">Heard {readingText(view, sign, offered)}?</span>
      ) : (
        <span class="vital-range">{normal && range(normal, sign.unit)}</span>
      )}
    </span>
  );
}
