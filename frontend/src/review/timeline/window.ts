// Which part of the case the timeline shows.
import { computed, signal } from "@preact/signals";
import { length } from "../store";

/** The widths of the lanes' names, and of the margin after the case's end. */
export const [GUTTER, MARGIN] = [104, 12];
const SHORTEST_SPAN_S = 15;

export const size = signal({ width: 0, height: 0 });
export const zoom = signal(1);
export const scrolled = signal(0);

export const plotWidth = computed(() => Math.max(size.value.width - GUTTER - MARGIN, 1));
export const pixelsASecond = computed(() => (plotWidth.value * zoom.value) / length.value);
export const xOf = (time: number): number => GUTTER + time * pixelsASecond.value - scrolled.value;
export const timeAt = (x: number): number => (x - GUTTER + scrolled.value) / pixelsASecond.value;

/** The place on the screen that a zoom keeps still. With none, it closes in on the playhead. */
export const anchor: { at?: { x: number; time: number } } = {};

export function zoomBy(factor: number, x?: number): void {
  anchor.at = x === undefined ? undefined : { x, time: timeAt(x) };
  zoom.value = Math.max(Math.min(zoom.value * factor, length.value / SHORTEST_SPAN_S), 1);
}
