// An alert or an entry in a list. The selected one opens, to show its words and what can be done with it.
import { AudioLines, Check, CircleQuestionMark } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { confirm, isConfirmable, judge, strike } from "../actions";
import { can } from "../api";
import { Blocks, reveal } from "../Blocks";
import type { Alert, Entry, Judgement } from "../contract";
import { edit } from "../dialogs/edit";
import { place } from "../place";
import { lineOf, mayCorrect } from "../store";
import { JUDGEMENTS, origin, SEVERITIES } from "../wording";
import { isAlert, keyOf, type Point, select, selectedKey, timeOf } from "../worklist";

export const originClass = ({ doubtful, source }: Entry): string => (doubtful ? "doubt" : `from-${source}`);

export function Glyph({ entry }: { entry: Entry }) {
  const Icon = entry.doubtful ? CircleQuestionMark : entry.source === "heard" ? AudioLines : Check;
  return <Icon role="img" aria-hidden={false} aria-label={origin(entry)} />;
}

export function Rows({ points }: { points: Point[] }) {
  return <Blocks items={points} needed={points.findIndex((point) => keyOf(point) === selectedKey.value)} row={row} />;
}

const row = (point: Point, isOpen: boolean) => <Row key={keyOf(point)} point={point} isOpen={isOpen} />;

function Row({ point, isOpen }: { point: Point; isOpen: boolean }) {
  const element = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (!isOpen) return;
    reveal(element.current);
    element.current?.querySelector("button")?.focus({ preventScroll: true });
  }, [isOpen]);
  return (
    <li ref={element} class={`row ${isAlert(point) ? point.severity : originClass(point)}`}>
      <button type="button" class="plays" aria-expanded={isOpen} onClick={() => select(point)}>
        <time>{place(timeOf(point))}</time>
        <span>
          <b>{isAlert(point) ? point.title : point.label}</b>{" "}
          <small>{isAlert(point) ? alertStatus(point) : origin(point)}</small>
        </span>
        {isAlert(point) && point.verdict && <em class="verdict">{JUDGEMENTS[point.verdict.judgement]}</em>}
      </button>
      {isOpen && <div>{isAlert(point) ? <AlertDetails alert={point} /> : <EntryDetails entry={point} />}</div>}
    </li>
  );
}

function alertStatus({ severity, seen, stands }: Alert): string {
  return SEVERITIES[severity] + (!stands ? ", gone after a correction" : !seen ? ", raised only by a correction" : "");
}

function AlertDetails({ alert }: { alert: Alert }) {
  const { summary, dismissed_at, end, verdict } = alert;
  const dismissed = dismissed_at === null ? "" : `Silenced at ${place(dismissed_at)}.`;
  return (
    <>
      <p>
        {summary} {dismissed} {end === null ? "It never cleared." : `Cleared at ${place(end)}.`}
      </p>
      {verdict && (
        <p class="muted">
          {JUDGEMENTS[verdict.judgement]}, by {verdict.author}. {verdict.note}
        </p>
      )}
      {can("review") && (
        <div class="tools">
          {(Object.keys(JUDGEMENTS) as Judgement[]).map((judgement, index) => (
            <Action key={judgement} shortcut={String(index + 1)} act={() => judge(alert, judgement)}>
              {JUDGEMENTS[judgement]}
            </Action>
          ))}
          <Action shortcut="E" act={() => edit(alert)}>
            Note
          </Action>
        </div>
      )}
    </>
  );
}

function EntryDetails({ entry }: { entry: Entry }) {
  const line = lineOf(entry);
  return (
    <>
      {line && <p>{line.erased ? "Its words were erased." : `“${line.text}”`}</p>}
      {mayCorrect.value && (
        <div class="tools">
          {isConfirmable(entry) && (
            <Action shortcut="C" act={() => confirm(entry)}>
              Confirm
            </Action>
          )}
          <Action shortcut="X" act={() => strike(entry)}>
            Strike
          </Action>
          {entry.kind !== "note" && (
            <Action shortcut="E" act={() => edit(entry)}>
              Correct
            </Action>
          )}
        </div>
      )}
    </>
  );
}

function Action({ shortcut, act, children }: { shortcut: string; act: () => unknown; children: ComponentChildren }) {
  return (
    <button type="button" aria-keyshortcuts={shortcut} onClick={act}>
      {children} <Key name={shortcut} />
    </button>
  );
}

export function Key({ name }: { name: string }) {
  return (
    <span aria-hidden="true">
      <kbd>{name}</kbd>
    </span>
  );
}
