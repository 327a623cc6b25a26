// Sends files one at a time, and follows each through recognition (see cdss/programme/api/uploads.py).
import { signal } from "@preact/signals";
import { uuid } from "../link/uuid";
import { config } from "./config";
import { refresh } from "./results";

const ROUTE = "/api/v1/recordings/";
const LOOK_EVERY_MS = 1000;
const NO_ANSWER = "The server did not answer. Check the network.";

type Worked = "waiting" | "transcribing" | "recognising" | "ready" | "failed" | "cancelled";
export type State = "queued" | "sending" | "storing" | Worked;

interface Stored {
  id: string;
  case: string;
  name: string;
  state: Worked;
  share_done: number;
  problem: string;
  duplicate: boolean;
}

export interface Upload extends Partial<Omit<Stored, "state">> {
  // Also its Idempotency-Key, so that a retry after a lost answer makes no second case.
  key: string;
  name: string;
  state: State;
  file?: File;
  started_at?: string;
}

export const uploads = signal<Upload[]>([]);
export const outOfTouch = signal(false);
let sending: { key: string; request: XMLHttpRequest } | undefined;
// Counts cancels and retries, so that a look which began before one does not undo it.
let commands = 0;

export const inBrowser = ({ state }: Upload) => ["queued", "sending", "storing"].includes(state);
export const onServer = ({ state }: Upload) => ["waiting", "transcribing", "recognising"].includes(state);
const routeOf = (upload: Upload) => `/api/v1/cases/${upload.case}/recordings/${upload.id}/`;

function change(key: string, changes: Partial<Upload>): void {
  uploads.value = uploads.value.map((upload) => (upload.key === key ? { ...upload, ...changes } : upload));
}

export function add(files: File[], datedByFile: boolean): void {
  const added = files.map((file): Upload => {
    const started_at = datedByFile ? new Date(file.lastModified).toISOString() : undefined;
    const problem = `The file is larger than the limit of ${config.largest_mb.toLocaleString("en")} MB.`;
    const named = { key: uuid(), name: file.name };
    if (file.size > config.largest_mb * 2 ** 20) return { ...named, state: "failed", problem };
    return { ...named, state: "queued", file, started_at };
  });
  uploads.value = [...uploads.value, ...added];
  sendNext();
}

function sendNext(): void {
  const upload = uploads.value.find(({ state }) => state === "queued");
  if (sending || !upload?.file) return;
  const { key } = upload;
  const [request, body] = [new XMLHttpRequest(), new FormData()];
  if (upload.started_at) body.set("started_at", upload.started_at);
  body.set("file", upload.file);
  request.upload.onprogress = ({ loaded, total }) => change(key, { share_done: loaded / total });
  request.upload.onload = () => change(key, { state: "storing" });
  request.onabort = () => change(key, { state: "cancelled" });
  request.onerror = () => change(key, { state: "failed", problem: `${NO_ANSWER} A folder cannot be sent.` });
  request.onload = () => {
    const problem = request.response?.detail ?? `The server answered with the error ${request.status}.`;
    change(key, request.status === 202 ? { ...request.response, file: undefined } : { state: "failed", problem });
    refresh();
  };
  request.onloadend = () => {
    sending = undefined;
    sendNext();
  };
  request.open("POST", ROUTE);
  request.responseType = "json";
  request.setRequestHeader("X-CSRFToken", config.csrf);
  request.setRequestHeader("Idempotency-Key", key);
  sending = { key, request };
  change(key, { state: "sending", share_done: 0, problem: "" });
  request.send(body);
}

async function command(upload: Upload, action: "cancel" | "retry"): Promise<void> {
  try {
    const options = { method: "POST", headers: { "X-CSRFToken": config.csrf } };
    const response = await fetch(`${routeOf(upload)}${action}/`, options);
    const answer = await (response.status === 409 ? await fetch(routeOf(upload)) : response).json();
    commands++;
    change(upload.key, answer.state ? answer : { problem: answer.detail });
    refresh();
  } catch {
    change(upload.key, { problem: NO_ANSWER });
  }
}

export function cancel(upload: Upload): void {
  if (upload.id) command(upload, "cancel");
  else if (sending?.key === upload.key) sending.request.abort();
  else change(upload.key, { state: "cancelled" });
}

export function retry(upload: Upload): void {
  if (upload.id) command(upload, "retry");
  else change(upload.key, { state: "queued", problem: "" });
  sendNext();
}

export function dismissFinished(): void {
  uploads.value = uploads.value.filter((upload) => inBrowser(upload) || onServer(upload));
}

async function recent(): Promise<Stored[]> {
  const response = await fetch(`${ROUTE}?limit=500`);
  return (await response.json()).results.reverse();
}

async function look(): Promise<void> {
  const [awaited, before] = [uploads.value.filter(onServer), commands];
  if (!awaited.length) return;
  const stored = await recent();
  for (const upload of awaited) {
    const now = stored.find(({ id }) => id === upload.id) ?? (await (await fetch(routeOf(upload))).json());
    if (before !== commands) return;
    change(upload.key, now.state ? now : { state: "failed", problem: now.detail });
    if (!onServer(now)) refresh();
  }
}

export async function followUploads(): Promise<void> {
  addEventListener("beforeunload", (event) => uploads.value.some(inBrowser) && event.preventDefault());
  const earlier = (await recent().catch(() => [])).filter(({ state }) => state !== "ready");
  const unknown = earlier.filter(({ id }) => !uploads.value.some((upload) => upload.id === id));
  uploads.value = [...unknown.map((each) => ({ ...each, key: each.id })), ...uploads.value];
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    outOfTouch.value = await look().then(
      () => false,
      () => true,
    );
  }
}
