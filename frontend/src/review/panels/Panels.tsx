import { selectedKey, type Tab, tab, toDo } from "../worklist";
import { CasePanel } from "./CasePanel";
import { Checklist } from "./Checklist";
import { Entries } from "./Entries";
import { Notes } from "./Notes";
import { ToDo } from "./ToDo";

const PANELS = { "To do": ToDo, Checklist, Entries, Notes, Case: CasePanel };
const TABS = Object.keys(PANELS) as Tab[];

function choose(name: Tab): void {
  // No key may act on an entry that is out of sight.
  if (name !== tab.value) selectedKey.value = "";
  tab.value = name;
}

function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
  const by = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? -1 : 0;
  const index = (TABS.indexOf(tab.value) + by + TABS.length) % TABS.length;
  if (by) ((currentTarget as Element).children[index] as HTMLElement).focus();
}

export function Panels() {
  const Panel = PANELS[tab.value];
  return (
    <section class="panels" aria-label="Review">
      <div role="tablist" onKeyDown={onKeyDown}>
        {TABS.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === tab.value}
            tabIndex={name === tab.value ? 0 : -1}
            onFocus={() => choose(name)}
            onClick={() => choose(name)}
          >
            {name} {name === "To do" && toDo.value.length > 0 && <b class="count">{toDo.value.length}</b>}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div key={tab.value} class="scrolls" role="tabpanel" aria-label={tab.value} tabIndex={0}>
        <Panel />
      </div>
    </section>
  );
}
