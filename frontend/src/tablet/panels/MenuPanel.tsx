import { config } from "../../config";
import { Links } from "../../parts/Links";
import { openPanel } from "../panel";
import { openCamera } from "./CameraPanel";
import { Column, Panel } from "./Panel";

export const openMenu = () => openPanel("menu", ({ view }) => <MenuPanel protocol={view.protocol} />);

export function BayLinks() {
  return (
    <nav class="links" aria-label="Bays">
      {config.bays.map(({ id, name }) => (
        <a key={id} class="button" href={`/bays/${id}/`}>
          {name}
        </a>
      ))}
      {config.bay && (
        <a class="button" href={`/bays/${config.bay.id}/wall/`}>
          Wall display
        </a>
      )}
    </nav>
  );
}

function MenuPanel({ protocol }: { protocol: string }) {
  return (
    <Panel title="Menu">
      <Column title="Go to">
        <BayLinks />
        <Links />
        <p class="muted">Leaving this page turns its microphone off. This case follows the protocol “{protocol}”.</p>
      </Column>
      <Column title="This device">
        <div class="choices single">
          <button type="button" onClick={openCamera}>
            Camera
          </button>
        </div>
      </Column>
    </Panel>
  );
}
