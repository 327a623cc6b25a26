// Says in words whether the room is being heard. Whatever is not known to be well is trouble.
import type { Case, Listening, Outage } from "./contract/messages";
import { signedOut } from "./link/session";
import type { Link } from "./link/socket";

export interface Status {
  tone: "recording" | "calm" | "deaf";
  title: string;
  detail: string;
}

export const deaf = (title: string, detail: string): Status => ({ tone: "deaf", title, detail });
export const calm = (title: string, detail = ""): Status => ({ tone: "calm", title, detail });

const OUTAGES: Record<Outage, string> = { database: "The database is down", disk: "The server's disk is full" };

/** Why nothing reaches the server or comes from it, if that is so. */
export function linkFault(link: Link): Status | null {
  if (link.outage.value) return deaf(OUTAGES[link.outage.value], "");
  if (link.state.value !== "offline") return null;
  return signedOut.value ? deaf("Signed out", "") : deaf("Offline", "No server answers. ");
}

export function linkStatus(link: Link): Status | null {
  const fault = linkFault(link);
  return fault && deaf(fault.title, `${fault.detail}Nothing on this screen is up to date.`);
}

export function caseStatus({ view, sample }: Case, listening: Listening | null): Status {
  if (view.ended) return calm("Case ended", "Not recording.");
  if (view.paused === "after_silence") return deaf("Not listening", "Recording stopped after a long silence.");
  if (view.paused) return deaf("Paused", "The room is not being recorded.");
  const device = listening?.device ?? "the tablet";
  switch (listening?.state) {
    case "listening":
      if (sample) return { tone: "recording", title: "Playing a sample case", detail: "Synthetic voices. No patient." };
      return { tone: "recording", title: "Recording this room", detail: `Microphone: ${device}` };
    case "external":
      return calm("Not recording here", "This case is fed by an upload or another system.");
    case "behind":
      return deaf(`Behind by ${Math.round(listening.behind_s)} s`, "Ticks and alerts are late.");
    case "no_worker":
      return deaf("No recognition worker", "No automatic ticks. What is said will be ticked late.");
    case "disk_full":
      return deaf(OUTAGES.disk, "No automatic ticks or alerts.");
    case "lost":
      return deaf("Not listening", `The microphone of ${device} was lost.`);
    case "muted":
      return deaf("Not listening", `The microphone of ${device} sends only silence.`);
    case "failed":
      return deaf("Not listening", `Recognition stopped: ${listening.detail}`);
    default:
      return deaf("Not listening", sample ? "The sample is not playing." : "No microphone is on.");
  }
}
