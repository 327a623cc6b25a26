import { signal } from "@preact/signals";
import type { Outage } from "../contract/messages";

const RENEW_MS = 600_000;
const AT_MOST_EVERY_MS = 5000;
const OUTAGES: Record<string, Outage> = { database_down: "database", disk_full: "disk" };
let checkedAt = 0;

export const signedOut = signal(false);
/** Why the server, though it answers, opens no socket. */
export const refusedFor = signal<Outage | null>(null);

/** Renews the session, and finds out whether there still is one. */
export function checkSession(): void {
  if (Date.now() - checkedAt < AT_MOST_EVERY_MS) return;
  checkedAt = Date.now();
  ask()
    .catch(() => null)
    .then((outage) => {
      refusedFor.value = outage;
    });
}

async function ask(): Promise<Outage | null> {
  const response = await fetch("/keep-alive/", { cache: "no-store" });
  signedOut.value = response.status === 403;
  return response.status === 503 ? (OUTAGES[(await response.json()).code] ?? null) : null;
}

export function keepSignedIn(): void {
  checkSession();
  setInterval(checkSession, RENEW_MS);
}
