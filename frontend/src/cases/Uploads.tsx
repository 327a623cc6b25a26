import { signal } from "@preact/signals";
import {
  add,
  cancel,
  dismissFinished,
  inBrowser,
  onServer,
  outOfTouch,
  retry,
  type State,
  type Upload,
  uploads,
} from "./queue";

const STATES: Record<State, string> = {
  queued: "Waiting to be sent",
  sending: "Sending",
  storing: "Storing and checking the file",
  waiting: "Waiting for its turn",
  transcribing: "Transcribing",
  recognising: "Recognising",
  ready: "Ready",
  failed: "Failed",
  cancelled: "Cancelled",
};
const MEASURED: State[] = ["sending", "transcribing", "recognising"];

const over = signal(false);
const datedByFile = signal(false);

/** Anywhere on the page, since a file that misses the target would be opened in its place. */
export function takeDrops(): void {
  addEventListener("dragover", (event) => {
    over.value = event.dataTransfer?.types.includes("Files") ?? false;
    if (over.value) event.preventDefault();
  });
  addEventListener("dragleave", () => {
    over.value = false;
  });
  addEventListener("drop", (event) => {
    over.value = false;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    add([...event.dataTransfer.files], datedByFile.value);
  });
}

function Row({ upload }: { upload: Upload }) {
  const { name, state, problem, share_done = 0 } = upload;
  const busy = inBrowser(upload) || onServer(upload);
  const measured = MEASURED.includes(state);
  return (
    <li class={state}>
      <strong dir="auto">{name}</strong>
      <div>
        <span class="state" role="status">
          {STATES[state]}
        </span>
        {measured && ` ${Math.floor(100 * share_done)}%`}
        {measured && <progress value={share_done} aria-label={`Progress of ${name}`} />}
        {problem && <small>{problem}</small>}
        {upload.duplicate && <small>Another case holds the same file, so it would be counted twice.</small>}
      </div>
      <div class="buttons">
        {busy && state !== "storing" && (
          <button type="button" onClick={() => cancel(upload)}>
            Cancel
          </button>
        )}
        {!busy && state !== "ready" && (upload.file || upload.id) && (
          <button type="button" onClick={() => retry(upload)}>
            Retry
          </button>
        )}
        {!busy && upload.case && (
          <a class={state === "ready" ? "button primary" : "button"} href={`/cases/${upload.case}/review/`}>
            Review
          </a>
        )}
      </div>
    </li>
  );
}

export function Uploads() {
  const choose = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    add([...(currentTarget.files ?? [])], datedByFile.value);
    currentTarget.value = "";
  };
  const finished = uploads.value.some((upload) => !inBrowser(upload) && !onServer(upload));
  return (
    <>
      <div class={over.value ? "drop over" : "drop"}>
        <label class="choose">
          Choose files
          <input type="file" multiple onChange={choose} />
        </label>
        <p>
          Or drop recordings, videos or transcripts (CSV, Excel, WebVTT, SRT, Whisper, ELAN, Audacity or plain text)
          here. Each becomes a case.
        </p>
        <label>
          <input
            type="checkbox"
            checked={datedByFile}
            onChange={({ currentTarget }) => {
              datedByFile.value = currentTarget.checked;
            }}
          />
          Use each file's date, not today's
        </label>
      </div>
      {outOfTouch.value && (
        <p class="errors" role="alert">
          The server is not answering, so the states below may be out of date.
        </p>
      )}
      {uploads.value.length > 0 && (
        <ul class="card uploads" aria-label="Uploads">
          {uploads.value.map((upload) => (
            <Row key={upload.key} upload={upload} />
          ))}
        </ul>
      )}
      {finished && (
        <button type="button" onClick={dismissFinished}>
          Hide finished uploads
        </button>
      )}
    </>
  );
}
