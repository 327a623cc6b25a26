import { Undo2 } from "lucide-preact";
import { patientValue } from "../words";
import { undo, undos } from "./actions";
import { can } from "./api";
import { open } from "./dialogs/Dialog";
import { SignOffDialog } from "./dialogs/SignOffDialog";
import { asSeen, attempt, failure, refresh, standing, timeline } from "./store";
import { STATES, when } from "./wording";

export function Heading({ title }: { title: string }) {
  const { bay, state, signed_by, signed_at, sample } = standing.value;
  const patient = (["age", "weight"] as const).map((name) => {
    const value = timeline.value[name];
    return value !== null && patientValue(name, { value }, 0);
  });
  const signed = signed_at && `signed by ${signed_by}, ${when(signed_at)}`;
  return (
    <div class="heading">
      <div>
        <h1>Case of {title}</h1>
        <p>
          <b class={`state ${state}`}>{STATES[state]}</b>{" "}
          {[signed, sample && "Demonstration", bay, ...patient].filter(Boolean).join(" · ")}
        </p>
      </div>
      <fieldset class="switch" aria-label="Version of the case">
        <Version seen={false} label="Corrected" />
        <Version seen label="As the team saw it" />
      </fieldset>
      {can("enter") && (
        <button type="button" disabled={!undos.value.length} onClick={undo}>
          <Undo2 aria-hidden /> Undo
        </button>
      )}
      {can("review") && (
        <button type="button" class={state === "signed_off" ? "" : "primary"} onClick={() => open(<SignOffDialog />)}>
          {state === "signed_off" ? "Change sign-off" : state === "changed" ? "Sign off again" : "Sign off"}
        </button>
      )}
    </div>
  );
}

function Version({ seen, label }: { seen: boolean; label: string }) {
  return (
    <button type="button" aria-pressed={asSeen.value === seen} onClick={() => attempt(() => refresh(seen))}>
      {label}
    </button>
  );
}

export function Notices() {
  const { pending, running, silent, timed, problems, recordings } = standing.value;
  const troubles = [...problems, ...recordings.filter((r) => r.problem).map((r) => `${r.name}: ${r.problem}`)];
  const notices = [
    !timed && "The text has no times, so events are placed by the number of their line, such as #3.",
    !timed && "Alerts that depend on a delay were not checked.",
    running && "This case is still running.",
    running && silent && "It is in silent mode, so its alerts show only once it has ended.",
    pending && !running && "The case is being recognised, so what you see is not yet complete.",
    asSeen.value && "This is the case as the team saw it, with no correction.",
    asSeen.value && silent && "It ran in silent mode, so they were shown no alert.",
  ].filter(Boolean);
  return (
    <>
      <div role="status">{notices.length > 0 && <p class="banner">{notices.join(" ")}</p>}</div>
      <div role="alert">
        {troubles.length > 0 && <p class="banner warning">Something is missing. {troubles.join("; ")}.</p>}
        {failure.value && (
          <p class="banner failure">
            {failure.value}
            <button
              type="button"
              onClick={() => {
                failure.value = "";
              }}
            >
              Dismiss
            </button>
          </p>
        )}
      </div>
    </>
  );
}
