import { Video, VideoOff } from "lucide-preact";
import type { CameraState } from "../../contract/messages";
import { camera, cameraProblem, isWanted, lens, setWanted } from "../camera";
import { openPanel } from "../panel";
import { followsBay } from "../state";
import { Column, Panel } from "./Panel";

const GOES_ON = "The checklist goes on as before.";

const STATES: Record<CameraState["state"], [title: string, detail: string]> = {
  not_allowed: ["Camera off", "An administrator can allow a camera in this bay, under Settings."],
  ended: ["Camera off", "The case has ended."],
  paused: ["Camera paused", "No picture is taken while the recording is paused."],
  off: ["Camera off", "No picture is being taken."],
  on: ["Camera on", "One picture a second is kept for review."],
  lost: ["Camera lost", `No picture is arriving. ${GOES_ON}`],
  dark: ["Camera dark", `It may be covered. ${GOES_ON}`],
  frozen: ["Camera frozen", `Its picture has stopped changing. ${GOES_ON}`],
};

export const openCamera = () => openPanel("camera", () => <CameraPanel />);

/** In the status bar, wherever a camera is allowed. It never takes the colours of a deaf microphone. */
export function CameraButton() {
  const state = camera.value?.state;
  if (!state || state === "not_allowed" || state === "paused") return null;
  const title = state === "off" && cameraProblem.value ? "No camera" : STATES[state][0];
  return (
    <button type="button" onClick={openCamera}>
      {state === "on" ? <Video /> : <VideoOff />} {title}
    </button>
  );
}

function show(video: HTMLVideoElement | null): void {
  if (video && video.srcObject !== lens.value?.stream) video.srcObject = lens.value?.stream ?? null;
}

function CameraPanel() {
  const { state = "off", elsewhere, watched, problem } = camera.value ?? {};
  const [title, detail] = STATES[state];
  const mayFilm = !!camera.value && followsBay.value && state !== "not_allowed";
  return (
    <Panel title="Camera">
      <Column title={title}>
        <p role="status">
          {detail} {elsewhere && "It is another device’s camera."} {cameraProblem.value}
        </p>
        {state === "on" && !problem && (
          <p class="muted">
            {watched ? "The picture helps to tell the phase." : "No model reads it: the phase comes from speech."}
          </p>
        )}
        {problem && <p>The picture is not being read: {problem}</p>}
        {(mayFilm || isWanted.value) && (
          <div class="choices single">
            <button type="button" onClick={() => setWanted(!isWanted.value)}>
              {isWanted.value ? "Stop using this device’s camera" : "Use this device’s camera"}
            </button>
          </div>
        )}
        {mayFilm && <p class="muted">The choice holds for this bay’s later cases too.</p>}
      </Column>
      {lens.value && (
        <Column title="What it sees">
          <video key={lens.value.stream.id} ref={show} class="camera-view" autoPlay muted playsInline />
        </Column>
      )}
    </Panel>
  );
}
