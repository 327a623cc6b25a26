// The server's account of the listening, with what only this device knows.
import { computed } from "@preact/signals";
import { CHUNK_S } from "../contract/sound";
import { waiting, waitingChunks } from "../link/outbox";
import { storageFailed } from "../link/storage";
import { playing } from "../sound/playback";
import { calm, caseStatus, deaf, linkFault, type Status } from "../status";
import { plural, stopwatch } from "../words";
import { feedProblem, feedState, isStarting } from "./feed";
import { link, listening, shown } from "./state";

const BEHIND_S = 2;

function whatWaits(): string {
  const taps = waiting.value.filter(({ type }) => !type.startsWith("microphone")).length;
  const sound = waitingChunks.value * CHUNK_S;
  const parts = [taps && plural(taps, "tap"), sound >= 1 && `${stopwatch(sound)} of sound`].filter(Boolean);
  const kept = storageFailed.value ? "Do not reload: this browser cannot save" : "Saved on this device:";
  return parts.length ? `${kept} ${parts.join(" and ")}.` : "Taps will wait on this device.";
}

function cutOff({ title, detail }: Status): Status {
  const recording = feedState.value === "on" ? ", still recording" : "";
  return deaf(title + recording, `${detail}No automatic ticks or alerts. ${whatWaits()}`);
}

export const tabletStatus = computed((): Status => {
  const fault = linkFault(link);
  if (fault) return cutOff(fault);
  const current = shown.value;
  if (!current) return calm(current === null ? "Ready" : "Connecting", "Not recording.");
  const status = caseStatus(current, listening.value);
  if (current.view.ended || current.view.paused) return status;
  if (feedState.value === "on") {
    const unsent = waitingChunks.value * CHUNK_S;
    if (unsent > BEHIND_S) return deaf(`Behind by ${Math.round(unsent)} s`, "Sound is still on its way to the server.");
    if (playing.value !== null && !current.sample) return deaf("Playing back", "The room is not heard meanwhile.");
  }
  if (status.tone !== "deaf") return status;
  if (feedProblem.value) return deaf("Not listening", `${feedProblem.value} Tick by hand.`);
  return isStarting.value ? calm("Starting to listen") : status;
});

/** Another microphone, or none, has the case and is not hearing it. */
export const canTakeMicrophone = computed(() => {
  const current = shown.value;
  if (!current?.live || current.view.ended || current.view.paused || feedState.value === "on") return false;
  if (isStarting.value && !feedProblem.value) return false;
  return link.state.value === "offline" || ["off", "lost", "muted"].includes(listening.value?.state ?? "");
});
