import { CircleQuestionMark, FastForward, Keyboard, Pause, Play, TriangleAlert, ZoomIn, ZoomOut } from "lucide-preact";
import { next, showShortcuts, toggleSkipping } from "./keys";
import { place } from "./place";
import { playing, SPEEDS, second, seek, skipping, speed, time, toggle } from "./player";
import { length, timed, timeline } from "./store";
import { zoomBy } from "./timeline/window";
import { alerts, doubts } from "./worklist";

export function Transport() {
  return (
    <section class="transport" aria-label="Playback">
      {timed.value ? <Playback /> : <Position />}
      <button type="button" class="plays" onClick={() => next(alerts.value, "deviation")}>
        <TriangleAlert aria-hidden /> Next deviation
      </button>
      <button type="button" class="plays" onClick={() => next(doubts.value, "doubtful entry")}>
        <CircleQuestionMark aria-hidden /> Next doubt
      </button>
      <button type="button" class="icon" aria-label="Zoom out" onClick={() => zoomBy(0.5)}>
        <ZoomOut aria-hidden />
      </button>
      <button type="button" class="icon" aria-label="Zoom in" onClick={() => zoomBy(2)}>
        <ZoomIn aria-hidden />
      </button>
      <button type="button" class="icon" aria-label="Keyboard shortcuts" onClick={showShortcuts}>
        <Keyboard aria-hidden />
      </button>
    </section>
  );
}

function Playback() {
  const chooseSpeed = (chosen: string) => {
    speed.value = Number(chosen);
  };
  return (
    <>
      <button type="button" class="primary plays" aria-label={playing.value ? "Pause" : "Play"} onClick={toggle}>
        {playing.value ? <Pause aria-hidden /> : <Play aria-hidden />}
      </button>
      <Position />
      <select aria-label="Speed" value={speed.value} onChange={(event) => chooseSpeed(event.currentTarget.value)}>
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <button
        type="button"
        aria-pressed={skipping.value}
        disabled={!timeline.value.lines.length}
        onClick={toggleSkipping}
      >
        <FastForward aria-hidden /> Skip silence
      </button>
    </>
  );
}

function Position() {
  const now = timed.value ? second.value : time.value;
  return (
    <>
      <span class="position">
        <b>{place(now)}</b> / {place(length.value)}
      </span>
      <input
        type="range"
        aria-label={timed.value ? "Time" : "Line"}
        aria-valuetext={place(now)}
        max={Math.ceil(length.value)}
        value={second.value}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
    </>
  );
}
