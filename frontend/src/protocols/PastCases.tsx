import { plural, spaced, stopwatch } from "../words";
import type { Replay } from "./server";
import { Table } from "./Table";

const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const raisedAt = (seconds: number | null) => (seconds === null ? "Not raised" : `At ${stopwatch(seconds)}`);

export function PastCases({ checked, concerned, changed, totals, differences, unlisted }: Replay) {
  if (!checked) return <p>There are no past cases to try the draft on. Samples do not count.</p>;
  return (
    <>
      <p>
        Checked the latest {plural(checked, "case")}, of which this protocol applies to {concerned}.{" "}
        <b>
          {changed ? `Alerts would change in ${plural(changed, "case")}.` : "No alert would appear, vanish or move."}
        </b>{" "}
        The cases themselves stay as they are.
      </p>
      {changed > 0 && (
        <>
          <Table
            columns={["Alert", "Would appear", "Would vanish", "Would move"]}
            rows={Object.entries(totals).map(([alert, total]) => [alert, total.appears, total.vanishes, total.moves])}
          />
          <Table
            columns={["Case", "Alert", "Effect", "Current version", "Draft"]}
            rows={differences.map(({ case_url, case_started_at, alert, effect, before, after }) => [
              <a key={case_url} href={case_url} target="_blank" rel="noopener">
                {DATE.format(case_started_at * 1000)}
              </a>,
              alert,
              spaced(effect),
              raisedAt(before),
              raisedAt(after),
            ])}
          />
        </>
      )}
      {unlisted > 0 && <p>{unlisted} more, in older cases, are counted but not listed.</p>}
    </>
  );
}
