// Searches, filters and pages without leaving the page, which would stop the uploads.
// The words go in a request's body and the history entry's state, never in an address.
import { config } from "./config";

const form = document.getElementById("find") as HTMLFormElement;
const results = document.getElementById("results") as HTMLElement;
const outcome = document.getElementById("outcome") as HTMLElement;
const fields = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select")];
const words = form.elements.namedItem("words") as HTMLInputElement;
let latest = 0;

function failure(): Node[] {
  const message = document.createElement("p");
  message.className = "errors";
  message.textContent = "The cases could not be fetched. Check the network and that you are signed in, and try again.";
  return [message];
}

async function fetched(): Promise<Node[]> {
  const body = new URLSearchParams({ words: history.state?.words ?? "" });
  const response = await fetch(location.href, { method: "POST", headers: { "X-CSRFToken": config.csrf }, body });
  const found = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("results");
  return found ? [...found.childNodes] : failure();
}

export async function refresh(): Promise<void> {
  const turn = ++latest;
  results.setAttribute("aria-busy", "true");
  const nodes = await fetched().catch(failure);
  if (turn !== latest) return;
  results.replaceChildren(...nodes);
  results.removeAttribute("aria-busy");
  outcome.textContent = results.querySelector("caption, p")?.textContent ?? "";
}

function go(address: string, typed: string): Promise<void> {
  history.pushState({ words: typed }, "", address);
  return refresh();
}

function apply(): void {
  const chosen = fields.filter((field) => field !== words && field.value).map((field) => [field.name, field.value]);
  go(location.pathname + (chosen.length ? `?${new URLSearchParams(chosen)}` : ""), words.value);
}

function restore(): void {
  const chosen = new URLSearchParams(location.search);
  for (const field of fields) field.value = (field === words ? history.state?.words : chosen.get(field.name)) ?? "";
  refresh();
}

export function followTheForm(): void {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply();
  });
  form.addEventListener("change", (event) => {
    // A year that is being typed passes through 0002 and 0020.
    const field = event.target as HTMLInputElement;
    if (field !== words && !(field.type === "date" && field.value.startsWith("0"))) apply();
  });
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    for (const field of fields) field.value = "";
    apply();
  });
  results.addEventListener("click", async (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>("a[rel]");
    if (!link) return;
    event.preventDefault();
    await go(link.pathname + link.search, history.state?.words ?? "");
    results.focus();
    results.scrollIntoView();
  });
  addEventListener("popstate", restore);
  if (history.state?.words) restore();
}
