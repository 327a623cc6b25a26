// The checklist as it stood at the playhead.
import { computed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Item } from "../../contract/view";
import { SIGNS } from "../../measures";
import { ItemFace, itemClass } from "../../parts/ItemFace";
import { PHASES, rounded } from "../../words";
import { api } from "../api";
import type { Moment } from "../contract";
import { open } from "../dialogs/Dialog";
import { TickDialog } from "../dialogs/TickDialog";
import { ValueDialog } from "../dialogs/ValueDialog";
import { place } from "../place";
import { playing, second, time } from "../player";
import { attempt, mayCorrect, timeline } from "../store";

const at = computed(() => (playing.value ? second.value : time.value));
const SHOWN = SIGNS.flatMap(({ name, label }) =>
  name === "sbp" ? [["sbp", "Systolic"] as const, ["dbp", "Diastolic"] as const] : [[name, label] as const],
);

/** One request at a time, and always one more for the latest moment. */
function useMoment(): Moment | undefined {
  const moment = useSignal<Moment>();
  const asking = useRef({ busy: false, next: "" });
  useSignalEffect(() => {
    const state = asking.current;
    state.next = `checklist/?at=${at.value}&as_seen=${timeline.value.as_seen}`;
    if (state.busy) return;
    state.busy = true;
    attempt(async () => {
      while (state.next) {
        const path = state.next;
        state.next = "";
        moment.value = await api<Moment>(path);
      }
    }).then(() => {
      state.busy = false;
    });
  });
  return moment.value;
}

export function Checklist() {
  const moment = useMoment();
  if (!moment) return null;
  return (
    <>
      <h2>
        At {place(moment.at)} <small>{PHASES[moment.phase]}</small>
      </h2>
      {moment.alerts.length > 0 && <p class="banner warning">Alerts: {moment.alerts.join(", ")}</p>}
      <div class="readings">
        {SHOWN.map(([name, label]) => {
          const reading = moment.vitals[name];
          if (!reading) return null;
          const value = { kind: "reading", name, value: reading.value } as const;
          const correct = () => open(<ValueDialog time={reading.time} replaces={reading.id} value={value} />);
          return (
            <button key={name} type="button" disabled={!mayCorrect.value} onClick={correct}>
              <small>{label}</small> <b>{rounded(reading.value)}</b> <small>at {place(reading.time)}</small>
            </button>
          );
        })}
      </div>
      {timeline.value.groups.map(({ title, items }) => (
        <section key={title} class="checklist" aria-label={title}>
          <h3>{title}</h3>
          {items.map(([code, label]) => (
            <ItemButton key={code} item={itemAt(moment, code, label)} />
          ))}
        </section>
      ))}
    </>
  );
}

function itemAt({ items }: Moment, code: string, label: string): Item {
  const { state = "open", time = null, source = null, author = null } = items[code] ?? {};
  const signed = [time === null ? "" : place(time), author].filter(Boolean).join(", ");
  const evidence = source && { id: code, time: time ?? 0, source, author: signed, text: null, audio: null };
  return { code, label, state, evidence: evidence as Item["evidence"], reason: "", by_hand_only: false };
}

function ItemButton({ item }: { item: Item }) {
  return (
    <div class={itemClass(item)}>
      <button
        type="button"
        class="item-main"
        disabled={!mayCorrect.value}
        onClick={() => open(<TickDialog item={item.code} />)}
      >
        <ItemFace item={item} />
      </button>
    </div>
  );
}
