// The bay's camera: its state by the server, and this device's pictures. Nothing else waits for it or depends on it.
import { computed, effect, signal } from "@preact/signals";
import { config } from "../config";
import type { CameraState } from "../contract/messages";
import { type Lens, openLens } from "../picture/lens";
import { followsBay, shown } from "./state";

const FRAME_MS = 1000;
const RETRY_MS = 3000;
const WANTED = `camera ${config.bay?.id}`;

const PROBLEMS: Record<string, string> = {
  NotAllowedError: "This browser may not use the camera.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera is in use, or broken.",
};

/** Null until the server has said. */
export const camera = signal<CameraState | null>(null);
export const cameraProblem = signal("");
export const lens = signal<Lens | null>(null);
/** Somebody chose this device's camera for the bay. It holds for later cases too. */
export const isWanted = signal(localStorage.getItem(WANTED) === "on");

let socket: WebSocket | undefined;

const runningCase = computed(() => {
  const current = shown.value;
  return current?.live && current.bay && !current.view.ended && current.seq >= 0 ? current.id : null;
});

/** A pause on this tablet counts at once, before the server has heard of it. */
const shouldFilm = computed(() => {
  const isOpen = !!camera.value && !["not_allowed", "ended", "paused"].includes(camera.value.state);
  return isWanted.value && followsBay.value && isOpen && !camera.value?.elsewhere && !shown.value?.view.paused;
});

export function setWanted(wanted: boolean): void {
  localStorage.setItem(WANTED, wanted ? "on" : "off");
  cameraProblem.value = "";
  isWanted.value = wanted;
}

function connect(caseId: string): () => void {
  let timer = 0;
  const open = () => {
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/cases/${caseId}/camera/`);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "camera") camera.value = message;
      else cameraProblem.value = `The server refused a picture: ${message.error}.`;
    };
    socket.onclose = () => {
      const last = camera.value;
      if (last && ["on", "dark", "frozen"].includes(last.state)) camera.value = { ...last, state: "lost" };
      timer = setTimeout(open, RETRY_MS);
    };
  };
  open();
  return () => {
    clearTimeout(timer);
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    camera.value = null;
  };
}

/** Pictures are never queued: on a slow network the sound must get through first. */
function send(data: Blob | string): void {
  if (socket?.readyState === WebSocket.OPEN && !socket.bufferedAmount) socket.send(data);
}

function film(): () => void {
  let isFilming = true;
  let timer = 0;
  let opened: Lens | undefined;
  const take = async () => {
    const began = Date.now();
    let waitMs = FRAME_MS;
    try {
      if (!opened?.isAlive()) opened = await openLens();
      const picture = isFilming && (await opened.picture());
      if (!isFilming) return opened.close();
      if (picture) send(picture);
      lens.value = opened;
      cameraProblem.value = "";
    } catch (error) {
      const { name, message } = error as Error;
      lens.value = null;
      cameraProblem.value = PROBLEMS[name] ?? message;
      // Asking again would put the browser's question in front of the team every few seconds.
      if (name === "NotAllowedError") return;
      waitMs = RETRY_MS;
    }
    if (isFilming) timer = setTimeout(take, began + waitMs - Date.now());
  };
  timer = setTimeout(take);
  return () => {
    isFilming = false;
    clearTimeout(timer);
    opened?.close();
    lens.value = null;
    if (socket?.readyState === WebSocket.OPEN) socket.send("off");
  };
}

export function runCamera(): void {
  effect(() => (runningCase.value ? connect(runningCase.value) : undefined));
  effect(() => (shouldFilm.value ? film() : undefined));
}
