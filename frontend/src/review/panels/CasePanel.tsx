import { PHASES } from "../../words";
import { change } from "../actions";
import { api, can, config } from "../api";
import type { Recording } from "../contract";
import { Dialog, open } from "../dialogs/Dialog";
import { PhasesDialog } from "../dialogs/PhasesDialog";
import { RedactDialog } from "../dialogs/RedactDialog";
import { place } from "../place";
import { attempt, mayCorrect, standing, timeline } from "../store";
import { PatientChart } from "./PatientChart";

const EXPORTS = { "transcript.csv": "Labelled transcript", "transcript.vtt": "Captions", "fhir/": "FHIR bundle" };
const keeping = document.getElementById("keeping") as HTMLTemplateElement;

export function CasePanel() {
  const { recordings, models, newer_model, pending, timed } = standing.value;
  const { phases, protocol, lines } = timeline.value;
  const hasWords = lines.some(({ erased }) => !erased);
  return (
    <div class="about">
      <h2>Report and exports</h2>
      <div class="tools wraps">
        <a class="button" href={`${config.api}report/`} download>
          Report (PDF)
        </a>
        {Object.entries(EXPORTS)
          .filter(([path]) => can("export") && (hasWords || path === "fhir/"))
          .filter(([path]) => timed || path !== "transcript.vtt")
          .map(([path, label]) => (
            <a key={path} class="button" href={config.api + path} download>
              {label}
            </a>
          ))}
      </div>
      <PatientChart />
      <h2>Phases</h2>
      <p>{phases.map(([phase, start]) => `${PHASES[phase]} ${place(start)}`).join(", ") || "No arrival was heard."}</p>
      {mayCorrect.value && <Button label="Correct the phases" act={() => open(<PhasesDialog />)} />}
      <h2>Recordings</h2>
      {!recordings.length && <p>This case has none.</p>}
      {recordings.map((recording) => (
        <RecordingLine key={recording.id} recording={recording} />
      ))}
      {can("redact") && <Button label="Redact a stretch" act={() => open(<RedactDialog />)} />}
      <h2>Recognition</h2>
      <p>
        {protocol}. {models.length ? `Read by ${models.join(", ")}.` : "No model has read this case."}{" "}
        {newer_model && <b>The site now uses another model.</b>}
      </p>
      {can("review") && hasWords && !pending && <Button label="Analyse again" act={() => open(<AnalyseAgain />)} />}
      <h2>Keeping</h2>
      <div ref={(element) => element?.replaceChildren(keeping.content.cloneNode(true))} />
    </div>
  );
}

function Button({ label, act }: { label: string; act: () => unknown }) {
  return (
    <div class="tools">
      <button type="button" onClick={act}>
        {label}
      </button>
    </div>
  );
}

function RecordingLine({ recording }: { recording: Recording }) {
  const { id, name, kind, start, end, has_sound, picture, problem } = recording;
  const span = `${place(start)} to ${place(end)}`;
  const sound = has_sound ? span : end > start && picture === "none" ? `${span}, deleted` : "no sound";
  const work = {
    none: "",
    ready: "with picture",
    preparing: "being prepared",
    redacting: "being redacted",
    failed: "",
  };
  const retry = () => attempt(() => change(() => api(`recordings/${id}/video/`, "POST")));
  return (
    <>
      <p>
        <b>{name}</b>:{" "}
        {[kind === "transcript" ? "a transcript" : sound, work[picture], problem].filter(Boolean).join(", ")}
      </p>
      {picture === "failed" && can("review") && <Button label="Try again" act={retry} />}
    </>
  );
}

function AnalyseAgain() {
  return (
    <Dialog title="Analyse again" submit="Analyse again" save={() => change(() => api("reanalysis/", "POST"))}>
      <p>
        The site's present model reads the words again. Every correction stays, and so does what the team saw. If the
        result changes, a signed-off case must be signed off again.
      </p>
    </Dialog>
  );
}
