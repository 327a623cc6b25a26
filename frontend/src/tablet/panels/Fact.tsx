import { ArrowRightLeft, Play, Trash2, Volume2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Evidence, Line } from "../../contract/view";
import { playing, unplayable } from "../../sound/playback";
import { SOURCES, timeOfDay } from "../../words";
import { move, strike } from "../commands";
import { anotherIsListening, playEvidence } from "../evidence-sound";
import { useSettling } from "../settle";
import { link, shown } from "../state";

export function PlayButton({ evidence }: { evidence: Evidence }) {
  if (evidence.audio === null) return null;
  const label = unplayable.value === evidence.audio ? "No sound" : anotherIsListening() ? "Play softly" : "Play";
  return (
    <button type="button" class="stacked" onClick={() => playEvidence(evidence)}>
      {playing.value === evidence.audio ? <Volume2 /> : <Play />} {label}
    </button>
  );
}

export const evidenceTime = ({ time }: Evidence): string => timeOfDay((shown.value?.started_at ?? 0) + time);

function MoveButtons({ targets }: { targets: string[] }) {
  const [isChoosing, setChoosing] = useState(false);
  const neighbours = link.beat.value?.neighbours ?? [];
  if (!neighbours.length || shown.value?.sample) return null;
  return (
    <>
      <button type="button" class="stacked" aria-expanded={isChoosing} onClick={() => setChoosing(!isChoosing)}>
        <ArrowRightLeft /> Move
      </button>
      {isChoosing && (
        <div class="choices destinations">
          {neighbours.map((neighbour) => (
            <button key={neighbour.case} type="button" onClick={() => move(targets, neighbour.case)}>
              Move to {neighbour.bay}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

interface Props {
  title?: string;
  evidence: Evidence;
  /** What is removed or moved with it. Empty for a fact that is only shown. */
  targets?: string[];
  isUnsure?: boolean;
  isMovable?: boolean;
  children?: ComponentChildren;
}

/** Something on the record, with where it came from and the ways to put it right. */
export function Fact({
  title,
  evidence,
  targets = [evidence.id],
  isUnsure = false,
  isMovable = true,
  children,
}: Props) {
  const { source, text, author } = evidence;
  const row = useSettling<HTMLLIElement>();
  return (
    <li ref={row} class={`fact by-${source} ${isUnsure ? "unsure" : ""}`}>
      <p>
        {title && <b>{title} </b>}
        <small>
          {SOURCES[source]} at {evidenceTime(evidence)}
          {author && ` · ${author}`}
        </small>
        {text && <q>{text}</q>}
      </p>
      <div class="fact-buttons">
        {children}
        <PlayButton evidence={evidence} />
        {targets.length > 0 && (
          <>
            <button type="button" class="stacked" onClick={() => strike(targets)}>
              <Trash2 /> Remove
            </button>
            {isMovable && <MoveButtons targets={targets} />}
          </>
        )}
      </div>
    </li>
  );
}

export function Facts({ children, none }: { children: ComponentChildren[]; none: string }) {
  return children.flat().some(Boolean) ? <ul class="facts">{children}</ul> : <p class="muted">{none}</p>;
}

export function Lines({ lines, none, isMovable }: { lines: Line[]; none: string; isMovable?: boolean }) {
  return (
    <Facts none={none}>
      {lines.toReversed().map(({ text, evidence }) => (
        <Fact key={evidence.id} title={text} evidence={evidence} isMovable={isMovable} />
      ))}
    </Facts>
  );
}
