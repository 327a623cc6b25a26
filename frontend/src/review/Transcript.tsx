import { useLayoutEffect, useRef } from "preact/hooks";
import { can } from "./api";
import { Blocks, reveal } from "./Blocks";
import type { Line } from "./contract";
import { CommentDialog } from "./dialogs/CommentDialog";
import { open } from "./dialogs/Dialog";
import { editLine } from "./dialogs/edit";
import { ValueDialog } from "./dialogs/ValueDialog";
import { Glyph, originClass } from "./panels/rows";
import { place } from "./place";
import { jumps, lineIndex, time } from "./player";
import { entriesByLine, mayCorrect, standing, timeline } from "./store";
import { goTo } from "./worklist";

// After scrolling by hand, the reader is left alone for this long.
const READING_MS = 5000;

export function Transcript() {
  const pane = useRef<HTMLDivElement>(null);
  const scrolledAt = useRef(-READING_MS);
  const { lines } = timeline.value;
  const follow = () => {
    const current = pane.current?.querySelector<HTMLElement>("[aria-current]");
    reveal(current);
    if (document.activeElement?.matches(".line")) current?.focus({ preventScroll: true });
  };
  useLayoutEffect(follow, [jumps.value]);
  useLayoutEffect(() => {
    if (performance.now() - scrolledAt.current > READING_MS) follow();
  }, [lineIndex.value]);
  const scrolled = () => {
    scrolledAt.current = performance.now();
  };
  return (
    <section class="transcript" aria-label="Transcript">
      <div ref={pane} class="scrolls" onWheel={scrolled} onTouchMove={scrolled} onPointerDown={scrolled}>
        {!lines.length && <p class="empty">{standing.value.pending ? "No words yet." : "This case has no speech."}</p>}
        <Blocks items={lines} needed={Math.max(lineIndex.value, 0)} row={row} />
      </div>
      <div class="tools">
        {mayCorrect.value && (
          <>
            <button type="button" disabled={!lines.length} onClick={editLine}>
              Correct line
            </button>
            <button type="button" onClick={() => open(<ValueDialog time={time.value} />)}>
              Add value
            </button>
          </>
        )}
        {can("review") && (
          <button type="button" onClick={() => open(<CommentDialog />)}>
            Comment
          </button>
        )}
      </div>
    </section>
  );
}

const row = (line: Line, current: boolean) => <LineRow key={line.number} line={line} current={current} />;

function LineRow({ line, current }: { line: Line; current: boolean }) {
  const { activities } = timeline.value;
  const labels = line.activities.filter(([code]) => code !== "NONE").map(([code]) => activities[code] ?? code);
  const entries = entriesByLine.value.get(line.number) ?? [];
  return (
    <li>
      <button
        type="button"
        class="line plays"
        aria-current={current || undefined}
        tabIndex={current ? 0 : -1}
        onClick={() => goTo(line.start)}
      >
        <time>{place(line.start)}</time>
        <span>
          {line.erased ? <i>The words were erased</i> : line.text} {line.first_text && <del>{line.first_text}</del>}{" "}
          <span class="chips">
            {labels.length > 0 && <small>{labels.join(", ")}</small>}
            {entries.map((entry) => (
              <small key={entry.id} class={`chip ${originClass(entry)}`}>
                <Glyph entry={entry} /> {entry.label}
              </small>
            ))}
          </span>
        </span>
      </button>
    </li>
  );
}
