import { signal } from "@preact/signals";
import { confirm, isConfirmable, judge, strike, undo } from "./actions";
import { can } from "./api";
import type { Judgement } from "./contract";
import { CommentDialog } from "./dialogs/CommentDialog";
import { Dialog, dialog, open } from "./dialogs/Dialog";
import { edit, editLine } from "./dialogs/edit";
import { RedactDialog } from "./dialogs/RedactDialog";
import { ValueDialog } from "./dialogs/ValueDialog";
import { lineIndex, SPEEDS, seek, skipping, speed, time, toggle } from "./player";
import { asSeen, attempt, mayCorrect, refresh, timeline } from "./store";
import { zoomBy } from "./timeline/window";
import { alerts, announce, doubts, isAlert, type Point, queue, selected, selectedKey, step } from "./worklist";

type Shortcut = [keys: Record<string, (shift: boolean) => unknown>, shown: string, does: string];

const STORED_AS = "review-shortcuts";
const enabled = signal(localStorage.getItem(STORED_AS) !== "off");

export const next = (points: Point[], name: string, backwards = false) =>
  step(points, backwards) || announce(`There is no ${name}`);

function skip(seconds: number): void {
  selectedKey.value = "";
  seek(time.value + seconds);
}

function toLine(by: number): void {
  const line = timeline.value.lines[lineIndex.value + by];
  if (line) skip(line.start - time.value);
}

function changeSpeed(by: number): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.value) + by] ?? speed.value;
}

function onEntry(key: "c" | "x"): unknown {
  const point = selected.value;
  if (!point || isAlert(point) || !mayCorrect.value) return;
  return key === "x" ? strike(point) : isConfirmable(point) && confirm(point);
}

const onAlert = (judgement: Judgement) => () =>
  selected.value && isAlert(selected.value) && can("review") && judge(selected.value, judgement);

export function toggleSkipping(): void {
  skipping.value = !skipping.value;
}

const MOVING: Shortcut[] = [
  [{ " ": toggle, k: toggle }, "Space or K", "Play or pause"],
  [
    { arrowleft: (far) => skip(far ? -30 : -5), arrowright: (far) => skip(far ? 30 : 5) },
    "Left, Right",
    "Back or on 5 seconds, or with Shift 30",
  ],
  [{ arrowup: () => toLine(-1), arrowdown: () => toLine(1) }, "Up, Down", "Previous or next line"],
  [{ "[": () => changeSpeed(-1), "]": () => changeSpeed(1) }, "[ ]", "Slower or faster"],
  [{ s: toggleSkipping }, "S", "Skip silence"],
  [{ "+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(0.5) }, "+ −", "Zoom the timeline"],
  [{ n: (back) => next(queue(), "more to do", back) }, "N", "Next thing to do, or with Shift the previous"],
  [{ d: (back) => next(alerts.value, "deviation", back) }, "D", "Next deviation"],
  [{ u: (back) => next(doubts.value, "doubtful entry", back) }, "U", "Next doubtful entry"],
  [{ v: () => attempt(() => refresh(!asSeen.value)) }, "V", "As the team saw it, or corrected"],
];

const CHANGING: Shortcut[] = [
  [{ c: () => onEntry("c") }, "C", "Confirm the entry, and go to the next"],
  [{ x: () => onEntry("x") }, "X", "Strike the entry, and go to the next"],
  [
    { 1: onAlert("right"), 2: onAlert("wrong"), 3: onAlert("unsure") },
    "1 2 3",
    "The alert was right, wrong, or unclear",
  ],
  [{ e: () => (selected.value ? edit(selected.value) : editLine()) }, "E", "Correct the entry, or note on the alert"],
  [{ l: editLine }, "L", "Correct the line's words and labels"],
  [{ a: () => mayCorrect.value && open(<ValueDialog time={time.value} />) }, "A", "Add a value at this moment"],
  [{ m: () => can("review") && open(<CommentDialog />) }, "M", "Comment on this moment"],
  [{ r: () => can("redact") && open(<RedactDialog />) }, "R", "Redact a stretch"],
  [{ z: undo }, "Z", "Undo"],
  [{ "?": showShortcuts }, "?", "Show this list"],
];

const actionsOf = (shortcuts: Shortcut[]) => new Map(shortcuts.flatMap(([keys]) => Object.entries(keys)));
const [moves, changes] = [actionsOf(MOVING), actionsOf(CHANGING)];

/** Whether the key already means something where the focus is. */
function isTaken(target: Element, key: string): boolean {
  if (target.matches("textarea, input:not([type=range], [type=checkbox])")) return true;
  if (key === " ") return target.matches("button:not(.plays), summary, select, [type=checkbox]");
  return key.startsWith("arrow") && target.matches("select, [role=tab]");
}

export function onKeyDown(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  // Some keyboards need Alt for a bracket.
  const modified = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key));
  const action = moves.get(key) ?? (event.repeat ? undefined : changes.get(key));
  if (!action || !enabled.value || modified || dialog.value || isTaken(event.target as Element, key)) return;
  event.preventDefault();
  action(event.shiftKey);
}

export function showShortcuts(): void {
  open(<Shortcuts />);
}

function Shortcuts() {
  const choose = (on: boolean) => {
    enabled.value = on;
    localStorage.setItem(STORED_AS, on ? "on" : "off");
  };
  return (
    <Dialog title="Keyboard shortcuts">
      <dl class="shortcuts">
        {[...MOVING, ...CHANGING].map(([, shown, does]) => (
          <div key={shown}>
            <dt>
              <kbd>{shown}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <label>
        <input type="checkbox" checked={enabled.value} onChange={(event) => choose(event.currentTarget.checked)} />
        Use these shortcuts
      </label>
    </Dialog>
  );
}
