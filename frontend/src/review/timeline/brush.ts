// Draws on the timeline's canvas in the page's colours, and remembers what lies where.
import type { Point } from "../worklist";

const COLOURS = [
  "surface",
  "sunken",
  "line",
  "edge",
  "text",
  "muted",
  "strong",
  "on-strong",
  "critical",
  "critical-fill",
  "warning",
  "warning-fill",
  "heard",
  "done",
  "on-fill",
  "on-warning",
] as const;
export type Colour = (typeof COLOURS)[number];
export type Shape = "circle" | "square" | "diamond";

export interface Spot {
  left: number;
  right: number;
  top: number;
  bottom: number;
  tip: string;
  point?: Point;
}

/** A lane's place, and the times that are in sight. */
export interface Box {
  top: number;
  height: number;
  from: number;
  until: number;
  x: (time: number) => number;
}

export interface Lane {
  label: string;
  height: number;
  /** Its share of any height to spare. */
  grows?: number;
  /** It begins a new part of the timeline. */
  ruled?: boolean;
  draw(brush: Brush, box: Box): void;
}

export class Brush {
  readonly spots: Spot[] = [];
  private readonly colours: Record<string, string>;

  constructor(readonly context: CanvasRenderingContext2D) {
    const style = getComputedStyle(context.canvas);
    this.colours = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    context.font = `11px ${style.fontFamily}`;
    context.textBaseline = "middle";
  }

  private use(colour: Colour): CanvasRenderingContext2D {
    this.context.fillStyle = this.context.strokeStyle = this.colours[colour] ?? "";
    return this.context;
  }

  rect(colour: Colour, left: number, top: number, width: number, height: number, opacity = 1): void {
    this.context.globalAlpha = opacity;
    this.use(colour).fillRect(left, top, width, height);
    this.context.globalAlpha = 1;
  }

  widthOf(text: string): number {
    return this.context.measureText(text).width;
  }

  /** Text that would not fit in `room` is left out. Returns its width. */
  text(colour: Colour, text: string, x: number, y: number, room = Number.POSITIVE_INFINITY): number {
    const width = room > 8 ? this.widthOf(text) : room + 1;
    if (width > room) return 0;
    this.use(colour).fillText(text, x, y);
    return width;
  }

  /** Text that is cut short to fit, unless too little of it would be left. */
  caption(colour: Colour, text: string, x: number, y: number, room: number): void {
    if (room < 24 || this.text(colour, text, x, y, room)) return;
    const fitting = Math.floor((text.length * (room - 12)) / this.widthOf(text));
    if (fitting >= 3) this.text(colour, `${text.slice(0, fitting).trimEnd()}…`, x, y, room);
  }

  line(colour: Colour, points: [number, number][]): void {
    const context = this.use(colour);
    context.lineWidth = 1.25;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
  }

  mark(colour: Colour, shape: Shape, x: number, y: number, radius: number): void {
    const context = this.use(colour);
    context.beginPath();
    if (shape === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
    else if (shape === "square") context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else for (const [dx, dy] of DIAMOND) context.lineTo(x + dx * radius, y + dy * radius);
    context.fill();
  }

  spot({ top, height }: Pick<Box, "top" | "height">, left: number, right: number, tip: string, point?: Point): void {
    this.spots.push({ left, right, top, bottom: top + height, tip, point });
  }
}

const DIAMOND = [
  [0, -1.4],
  [1.4, 0],
  [0, 1.4],
  [-1.4, 0],
] as const;
