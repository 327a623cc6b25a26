// Where in the case something is: at a time, or on a numbered line if the text came with no times.
import { stopwatch } from "../words";
import { timed, timeline } from "./store";

export function place(seconds: number): string {
  if (timed.value) return stopwatch(seconds);
  return `#${
    Math.max(
      timeline.value.lines.findLastIndex(({ start }) => start <= seconds),
      0,
    ) + 1
  }`;
}
