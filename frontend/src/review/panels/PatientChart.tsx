// The link to the patient, and sending the case to their chart.
import { signal, useSignalEffect } from "@preact/signals";
import { api, can } from "../api";
import { Dialog, open } from "../dialogs/Dialog";
import { attempt, timeline } from "../store";
import { when } from "../wording";
import { uncharted } from "../worklist";

const ASK_AGAIN_MS = 2000;

interface Identity {
  record_number: string;
  encounter: string;
  linked_by: string;
}

interface Chart {
  state: keyof typeof CHART_STATES;
  sent_at: string | null;
  error: string;
}

const CHART_STATES = {
  no_server: "This site has no chart to send to.",
  no_identity: "Nothing goes to a chart until the case is linked.",
  not_sent: "Not sent to the chart.",
  sending: "Sending to the chart…",
  sent: "Sent to the chart. Later corrections follow by themselves.",
  failed: "Sending to the chart failed.",
};

const link = signal<{ identity: Identity | null; chart: Chart }>();

async function load(): Promise<void> {
  const [{ identity }, chart] = await Promise.all([
    api<{ identity: Identity | null }>("identity/"),
    api<Chart>("chart/"),
  ]);
  link.value = { identity, chart };
}

export function PatientChart() {
  useSignalEffect(() => {
    timeline.value;
    attempt(load);
  });
  useSignalEffect(() => {
    const timer = link.value?.chart.state === "sending" ? setTimeout(() => attempt(load), ASK_AGAIN_MS) : undefined;
    return () => clearTimeout(timer);
  });
  if (!link.value) return null;
  const { identity, chart } = link.value;
  const sendable = chart.state === "not_sent" || chart.state === "failed";
  return (
    <>
      <h2>Patient and chart</h2>
      <p>
        {identity
          ? `Record ${identity.record_number}, encounter ${identity.encounter || "not given"}. Linked by ${identity.linked_by}.`
          : "Not linked to a patient."}
      </p>
      <p role="status">
        {CHART_STATES[chart.state]} {chart.error} {chart.sent_at && `Last sent ${when(chart.sent_at)}.`}
      </p>
      {chart.state !== "no_server" && uncharted.value.length > 0 && (
        <p>Drugs and procedures left out until they are confirmed: {uncharted.value.length}.</p>
      )}
      <div class="tools wraps">
        {can("link_identity") && (
          <button type="button" onClick={() => open(<IdentityDialog identity={identity} />)}>
            {identity ? "Correct the link" : "Link to a patient"}
          </button>
        )}
        {can("export") && sendable && (
          <button type="button" onClick={() => attempt(() => api("chart/", "POST").then(load))}>
            Send to chart
          </button>
        )}
      </div>
    </>
  );
}

function IdentityDialog({ identity }: { identity: Identity | null }) {
  const unlink = { label: "Unlink", act: () => api("identity/", "DELETE").then(load) };
  return (
    <Dialog
      title="Link to a patient"
      save={(fields) => api("identity/", "PUT", fields).then(load)}
      remove={identity ? unlink : undefined}
    >
      <label>
        Record number <input name="record_number" defaultValue={identity?.record_number} required />
      </label>
      <label>
        Encounter <input name="encounter" defaultValue={identity?.encounter} required />
      </label>
    </Dialog>
  );
}
