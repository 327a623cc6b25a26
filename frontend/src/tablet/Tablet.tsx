import { computed } from "@preact/signals";
import { soundCriticalAlerts } from "../sound/chime";
import { stayAwake } from "../wake-lock";
import { Bedside } from "./Bedside";
import { runCamera } from "./camera";
import { runFeed } from "./feed";
import { Idle } from "./Idle";
import { connect, shown } from "./state";
import { tabletStatus } from "./tablet-status";

export async function startTablet(): Promise<void> {
  await connect();
  runFeed();
  runCamera();
  soundCriticalAlerts(shown);
  stayAwake(computed(() => !!shown.value?.live && !shown.value.view.ended));
}

/** A frame round the whole screen, so that trouble shows from across the room. */
function DeafFrame() {
  return tabletStatus.value.tone === "deaf" ? <div class="deaf-frame" /> : null;
}

export function Tablet() {
  const current = shown.value;
  return (
    <>
      {current ? <Bedside key={current.id} current={current} /> : <Idle />}
      <DeafFrame />
    </>
  );
}
