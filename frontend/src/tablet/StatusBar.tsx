import { Mic, Pause, Play } from "lucide-preact";
import type { Case } from "../contract/messages";
import { signedOut } from "../link/session";
import { StatusFace } from "../parts/StatusFace";
import { level } from "../sound/capture";
import { feedState, listen } from "./feed";
import { endCase, reopenCase, setPaused, startCase } from "./lifecycle";
import { CameraButton } from "./panels/CameraPanel";
import { followsBay, listening, shown } from "./state";
import { canTakeMicrophone, tabletStatus } from "./tablet-status";

const QUIETEST_DB = -60;

function Level() {
  const loudness = 1 - Math.max(QUIETEST_DB, 20 * Math.log10(level.value)) / QUIETEST_DB;
  return <progress class="level" value={loudness} aria-label="Sound level" />;
}

function startAfresh(): void {
  endCase();
  startCase();
}

function Actions({ current }: { current: Case }) {
  const { ended, paused } = current.view;
  if (ended) {
    return (
      <button key="reopen" type="button" class="settles" onClick={reopenCase}>
        Reopen the case
      </button>
    );
  }
  if (paused) {
    return (
      <>
        {paused === "after_silence" && followsBay.value && (
          <button type="button" class="settles" onClick={startAfresh}>
            End and start a new case
          </button>
        )}
        <button type="button" class="settles" onClick={() => setPaused(false)}>
          <Play /> Resume
        </button>
      </>
    );
  }
  if (canTakeMicrophone.value) {
    return (
      <button key="take" type="button" class="settles" onClick={() => listen(current)}>
        <Mic /> {current.sample ? "Play on" : "Use this microphone"}
      </button>
    );
  }
  if (!current.live || (feedState.value !== "on" && !listening.value?.stream)) return null;
  return (
    <button key="pause" type="button" onClick={() => setPaused(true)}>
      <Pause /> Pause
    </button>
  );
}

/** Always there, at one height, so that a notice moves nothing. */
export function StatusBar() {
  const status = tabletStatus.value;
  return (
    <section class={`status ${status.tone}`} aria-label="Listening">
      <StatusFace status={status} />
      {feedState.value === "on" && <Level />}
      {signedOut.value && (
        <a class="button" href="/">
          Sign in
        </a>
      )}
      <CameraButton />
      {shown.value && <Actions current={shown.value} />}
    </section>
  );
}
