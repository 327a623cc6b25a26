import { uuid } from "../link/uuid";

interface Config {
  api: string;
  csrf: string;
  can: string[];
  people: string[];
}

export const config: Config = JSON.parse(document.getElementById("config")?.textContent ?? "");
export const can = (ability: string): boolean => config.can.includes(ability);

/** The latest change, until it is known how it ended. Whoever tries it again then makes no second one. */
let unsettled: { asked: string; key: string } | undefined;

function keyFor(asked: string): string {
  if (unsettled?.asked !== asked) unsettled = { asked, key: uuid() };
  return unsettled.key;
}

/** A request about this case. It throws an error whose message is for the user. */
export async function api<T = void>(path: string, method = "GET", body?: object): Promise<T> {
  const key = method === "GET" ? uuid() : keyFor(JSON.stringify([method, path, body]));
  const headers = { "Content-Type": "application/json", "X-CSRFToken": config.csrf, "Idempotency-Key": key };
  const send = () => fetch(config.api + path, { method, headers, body: body && JSON.stringify(body) });
  // The key makes a second try harmless.
  const response = await send()
    .catch(send)
    .catch(() => {
      throw new Error("The server did not answer. Check the connection and try again.");
    });
  if (response.status < 500 && unsettled?.key === key) unsettled = undefined;
  if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in again.");
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const detail: string = answer?.detail ?? `The server failed (${response.status}).`;
  throw new Error(detail.charAt(0).toUpperCase() + detail.slice(1));
}
