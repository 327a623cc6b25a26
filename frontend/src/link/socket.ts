import { batch, computed, signal } from "@preact/signals";
import type { Beat, Case, Message, Outage } from "../contract/messages";
import { setClock } from "./clock";
import { checkSession, refusedFor } from "./session";

const OFFLINE_MS = 2000;
const GIVE_UP_MS = 6000;
// The server repeats an outage twice a second for as long as it lasts.
const OUTAGE_MS = 1500;
const RETRY_MS = 1000;

type LinkState = "connecting" | "online" | "offline";

interface Handlers {
  opened?: (socket: WebSocket) => void;
  received?: (message: Message) => void;
}

/** A socket that reconnects, and knows within two seconds that it is down. */
export class Link {
  readonly state = signal<LinkState>("connecting");
  /** Undefined until the server has said, and null in an empty bay. */
  readonly case = signal<Case | null | undefined>(undefined);
  readonly beat = signal<Beat | null>(null);
  private readonly told = signal<Outage | null>(null);
  /** What keeps a server that can be reached from doing its work. */
  readonly outage = computed(() => this.told.value ?? (this.state.value === "offline" ? refusedFor.value : null));
  private socket: WebSocket | undefined;
  private offlineTimer = 0;
  private retryTimer = 0;
  private outageTimer = 0;

  constructor(
    private path: string,
    private readonly handlers: Handlers = {},
  ) {
    this.follow(path);
  }

  follow(path: string): void {
    this.path = path;
    batch(() => {
      this.case.value = undefined;
      this.beat.value = null;
    });
    this.expectBeat();
    this.connect();
  }

  private connect(): void {
    this.drop();
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${this.path}`);
    socket.onopen = () => this.handlers.opened?.(socket);
    socket.onmessage = (event) => batch(() => this.receive(JSON.parse(event.data)));
    socket.onclose = () => {
      this.state.value = "offline";
      this.reconnectIn(RETRY_MS);
      // A browser does not say why a handshake was refused.
      checkSession();
    };
    this.socket = socket;
    this.reconnectIn(GIVE_UP_MS);
  }

  private drop(): void {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  private reconnectIn(ms: number): void {
    clearTimeout(this.retryTimer);
    this.retryTimer = setTimeout(() => this.connect(), ms);
  }

  private expectBeat(): void {
    clearTimeout(this.offlineTimer);
    this.offlineTimer = setTimeout(() => {
      this.state.value = "offline";
    }, OFFLINE_MS);
  }

  private noteOutage(cause: Outage): void {
    this.told.value = cause;
    clearTimeout(this.outageTimer);
    this.outageTimer = setTimeout(() => {
      this.told.value = null;
    }, OUTAGE_MS);
  }

  private receive(message: Message): void {
    this.reconnectIn(GIVE_UP_MS);
    if (message.type === "case") this.case.value = message.case;
    if (message.type === "outage") this.noteOutage(message.cause);
    if (message.type === "beat") {
      // Only a beat shows that the view is fresh: a server can go on storing sound while it sends none.
      this.state.value = "online";
      refusedFor.value = null;
      this.expectBeat();
      setClock(message.now);
      this.beat.value = message;
    }
    this.handlers.received?.(message);
  }
}
