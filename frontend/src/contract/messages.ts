// What travels on the socket: docs/socket.md.
import type { Entry } from "./entries";
import type { View } from "./view";

export type BayId = string | number;

export interface Case {
  id: string;
  bay: string | null;
  started_at: number;
  live: boolean;
  sample: boolean;
  silent: boolean;
  seq: number;
  view: View;
}

type Trouble = "lost" | "muted" | "behind" | "no_worker" | "disk_full" | "failed";
export type Outage = "database" | "disk";

export interface Listening {
  state: "listening" | "off" | "paused" | "ended" | "external" | Trouble;
  stream: string | null;
  device: string | null;
  behind_s: number;
  detail: string;
}

export interface Beat {
  type: "beat";
  now: number;
  listening: Listening | null;
  neighbours: { case: string; bay: string }[];
}

export type Message =
  | Beat
  | { type: "case"; case: Case | null }
  | { type: "outage"; now: number; cause: Outage }
  | { type: "blank"; view: View }
  | { type: "ack"; id: string; case: string; seq: number }
  | { type: "refused"; id: string; error: string }
  | { type: "stored"; stream: string; chunks: number };

export type Request =
  | { type: "start"; at: number; bay?: BayId; sample?: true }
  | { type: "entry"; at: number; entry: Entry }
  | { type: "move"; at: number; targets: string[]; to: string }
  | { type: "microphone"; at: number; device: string }
  | { type: "microphone_off"; stream: string };

export type Command = Request & { id: string; case: string };

/** From the camera's own socket. */
export interface CameraState {
  state: "not_allowed" | "ended" | "paused" | "off" | "on" | "lost" | "dark" | "frozen";
  elsewhere: boolean;
  watched: boolean;
  problem: string;
}
