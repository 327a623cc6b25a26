import { Options } from "../dialogs/fields";
import { entryKind, listedEntries } from "../worklist";
import { Rows } from "./rows";

const KINDS = {
  "": "All entries",
  tick: "Ticks",
  reading: "Numbers",
  medication: "Drugs, blood and fluids",
  finding: "Findings",
  detail: "About the patient",
  note: "Notes and arrivals",
};

export function Entries() {
  const choose = (kind: string) => {
    entryKind.value = kind;
  };
  return (
    <>
      <div class="tools">
        <select aria-label="Show" onChange={(event) => choose(event.currentTarget.value)}>
          <Options of={KINDS} chosen={entryKind.value} />
        </select>
      </div>
      {!listedEntries.value.length && <p class="empty">There are none.</p>}
      <Rows points={listedEntries.value} />
    </>
  );
}
