// A canvas as wide as the pane stays in place over a strip as wide as the case, so the browser does the scrolling.
import { untracked, useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { place } from "../place";
import { jumps, playing, time } from "../player";
import { goTo, select } from "../worklist";
import type { Spot } from "./brush";
import { draw } from "./draw";
import { anchor, GUTTER, MARGIN, pixelsASecond, plotWidth, scrolled, size, timeAt, xOf, zoom, zoomBy } from "./window";

const REACH = 6;

export function TimelinePane() {
  const pane = useRef<HTMLDivElement>(null);
  const strip = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const playhead = useRef<HTMLDivElement>(null);
  const spots = useRef<Spot[]>([]);
  const tip = useSignal<Tip | null>(null);
  const schemes = useSignal(0);

  const scrollTo = (moment: number, x: number) => {
    if (pane.current) pane.current.scrollLeft = GUTTER + moment * pixelsASecond.value - x;
    noteScroll();
  };
  const noteScroll = () => {
    scrolled.value = pane.current?.scrollLeft ?? 0;
  };

  useEffect(() => {
    const element = pane.current as HTMLDivElement;
    const watcher = new ResizeObserver(() => {
      size.value = { width: element.clientWidth, height: element.clientHeight };
    });
    watcher.observe(element);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => schemes.value++;
    return () => watcher.disconnect();
  }, []);

  useSignalEffect(() => {
    strip.current?.style.setProperty("width", `${GUTTER + plotWidth.value * zoom.value + MARGIN}px`);
    untracked(() => scrollTo(anchor.at?.time ?? time.value, anchor.at?.x ?? GUTTER + plotWidth.value / 2));
    anchor.at = undefined;
  });

  useSignalEffect(() => {
    schemes.value;
    if (canvas.current && size.value.width) spots.current = draw(canvas.current);
  });

  // The view turns a page when the playhead runs off it or is sent elsewhere, but not when the user scrolls away.
  const last = useRef({ inSight: true, jumps: 0, scrolled: 0 });
  useSignalEffect(() => {
    const x = xOf(time.value);
    const inSight = x >= GUTTER - 1 && x <= size.value.width;
    const ranOff = playing.value && last.current.inSight && last.current.scrolled === scrolled.value;
    const turns = !inSight && (ranOff || last.current.jumps !== jumps.value);
    last.current = { inSight, jumps: jumps.value, scrolled: scrolled.value };
    if (playhead.current) Object.assign(playhead.current.style, { translate: `${x}px`, opacity: inSight ? 1 : 0 });
    if (turns) scrollTo(time.value, GUTTER + plotWidth.value / 5);
  });

  const spotAt = ({ offsetX: x, offsetY: y }: MouseEvent) => {
    const away = ({ left, right }: Spot) => Math.max(left - x, x - right, 0);
    const near = spots.current.filter((spot) => y >= spot.top && y < spot.bottom && away(spot) <= REACH);
    return near.sort((a, b) => away(a) - away(b))[0];
  };
  const click = (event: MouseEvent) => {
    const spot = spotAt(event);
    // Further along an alert's bar, a click plays from where it fell.
    if (spot?.point && event.offsetX - spot.left <= 2 * REACH) select(spot.point);
    else if (event.offsetX >= GUTTER - REACH) goTo(timeAt(event.offsetX));
  };
  const hover = (event: PointerEvent) => {
    const points = event.type === "pointermove" && event.pointerType === "mouse" && event.offsetX >= GUTTER;
    const text = [place(timeAt(event.offsetX)), spotAt(event)?.tip].filter(Boolean).join(" · ");
    tip.value = points ? { text, x: event.clientX, y: event.clientY } : null;
  };
  const wheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(2 ** -Math.max(Math.min(event.deltaY / 100, 0.5), -0.5), event.offsetX);
  };

  return (
    <section class="timeline" aria-label="Timeline">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div ref={pane} class="lanes" tabIndex={0} onScroll={noteScroll}>
        <div ref={strip}>
          <div class="sight">
            <canvas
              ref={canvas}
              role="img"
              aria-label="The phases, sound, alerts, entries, activities and vital signs over time. The transcript and the tabs give them as text."
              onClick={click}
              onPointerMove={hover}
              onPointerLeave={hover}
              onWheel={wheel}
            />
            <div ref={playhead} class="playhead" />
          </div>
        </div>
      </div>
      <Legend />
      <Tooltip tip={tip} />
    </section>
  );
}

type Tip = { text: string; x: number; y: number };

function Tooltip({ tip: { value } }: { tip: { value: Tip | null } }) {
  return (
    value && (
      <p class="tip" style={{ left: `${value.x + 12}px`, top: `${value.y + 16}px` }}>
        {value.text}
      </p>
    )
  );
}

const KEYS = {
  heard: "Heard",
  person: "By a person",
  doubt: "Doubtful",
  before: "Before",
  during: "During",
  after: "After",
  normal: "Normal range",
};

function Legend() {
  return (
    <ul class="legend" aria-label="Key">
      {Object.entries(KEYS).map(([name, label]) => (
        <li key={name} class={`key-${name}`}>
          {label}
        </li>
      ))}
    </ul>
  );
}
