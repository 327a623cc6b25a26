// The one clock that everything follows. The sound drives it, and in a case with no sound it runs by itself.
import { computed, effect, signal } from "@preact/signals";
import { config } from "./api";
import { countUntil, failure, hasSound, length, mediaVersion, timed, timeline } from "./store";

export const SPEEDS = [0.75, 1, 1.25, 1.5, 2, 3];
// A pause is kept for this long after speech, and before it.
const [TAIL_S, LEAD_S] = [0.6, 0.4];
const SHORTEST_SKIP_S = 1;
// A player lands a little short of where it was sent.
const SLACK_S = 0.01;

export const time = signal(0);
export const playing = signal(false);
export const speed = signal(1);
export const skipping = signal(false);
/** Counts the times that the user moved the clock. */
export const jumps = signal(0);

export const second = computed(() => Math.floor(time.value));
export const lineIndex = computed(() => countUntil(timeline.value.lines, time.value + SLACK_S, (l) => l.start) - 1);

/** Where speech, with its margins, begins and ends. */
const speech = computed(() => {
  const runs: [number, number][] = [];
  for (const { start, end } of timeline.value.lines) {
    const last = runs.at(-1);
    if (last && start - LEAD_S - last[1] < SHORTEST_SKIP_S) last[1] = Math.max(last[1], end + TAIL_S);
    else runs.push([start - LEAD_S, end + TAIL_S]);
  }
  return runs;
});

const audio = document.body.appendChild(new Audio());
audio.preload = "none";
// A new source starts at zero, and has no say over the clock until it has been sent to the playhead.
let placed = false;
audio.onloadedmetadata = () => {
  placed = true;
  audio.currentTime = time.peek();
};
audio.onerror = () => {
  failure.value = "The sound could not be played. Check the connection and press Play again.";
  audio.removeAttribute("src");
  pause();
};
// A headset's button, or a phone call, can stop it too.
audio.onpause = () => {
  if (audio.paused) playing.value = false;
};
effect(() => {
  audio.defaultPlaybackRate = audio.playbackRate = speed.value;
});

let [frame, stopAt] = [0, Number.POSITIVE_INFINITY];

export function play(until = Number.POSITIVE_INFINITY): void {
  if (!timed.value) return;
  stopAt = until;
  if (time.value >= length.value) move(0);
  if (hasSound.value) {
    const source = `${config.api}sound/?seconds=${Math.ceil(length.value)}&v=${mediaVersion.value}`;
    if (audio.getAttribute("src") !== source) [placed, audio.src] = [false, source];
    // It is refused when a pause comes first, and when the browser wants a click.
    audio.play().catch((error) => error.name === "NotAllowedError" && pause());
  }
  playing.value = true;
  cancelAnimationFrame(frame);
  run(performance.now());
}

export function pause(): void {
  playing.value = false;
  audio.pause();
}

export const toggle = (): void => (playing.value ? pause() : play());

export function seek(to: number): void {
  move(Math.min(Math.max(to, 0), length.value));
  jumps.value++;
}

export function playFrom(to: number, until?: number): void {
  seek(to);
  if (time.value < length.value) play(until);
}

function move(to: number): void {
  time.value = to;
  if (placed) audio.currentTime = to;
}

function run(before: number): void {
  frame = requestAnimationFrame(() => {
    if (!playing.value) return;
    const now = performance.now();
    if (!hasSound.value) time.value += ((now - before) / 1000) * speed.value;
    else if (placed && !audio.seeking) time.value = audio.currentTime;
    if (skipping.value) skipSilence();
    const end = Math.min(stopAt, length.value);
    if (time.value < end) return run(now);
    move(end);
    pause();
  });
}

function skipSilence(): void {
  const begun = countUntil(speech.value, time.value + SLACK_S, ([start]) => start);
  const [last, next] = [speech.value[begun - 1], speech.value[begun]];
  if (next && time.value > (last?.[1] ?? -1)) move(next[0]);
}
