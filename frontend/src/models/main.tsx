// Keeps the server-rendered pages of the models fresh while a worker is busy with them.
import "./models.css";

const EVERY_MS = 1500;

type Model = { state: string; stage: string; share_done: number };
type InUse = { latest_change: { state: string } | null; cases: { unmeasured: number } };

/** A refusal is shown at the address of its form, which cannot be loaded again. */
function reload() {
  const page = document.querySelector<HTMLLinkElement>("link[rel=canonical]");
  if (page && new URL(page.href).pathname !== location.pathname) location.replace(page.href);
  else location.reload();
}

/** Asks the address in the element's `data-NAME` until `isOver`, and then loads the page again. */
function follow<T>(name: string, isOver: (answer: T, element: Element) => boolean) {
  const element = document.querySelector(`[data-${name}]`);
  if (!element) return;
  const ask = async () => {
    const answer: T | null = await fetch(element.getAttribute(`data-${name}`) ?? "")
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    element.querySelector("[data-lost]")?.toggleAttribute("hidden", answer !== null);
    if (answer && isOver(answer, element)) reload();
    else setTimeout(ask, EVERY_MS);
  };
  setTimeout(ask, EVERY_MS);
}

follow<Model>("teaching", (model, element) => {
  element.querySelector("progress")?.setAttribute("value", String(model.share_done));
  const stage = element.querySelector("[role=status]");
  if (stage && model.stage && stage.textContent !== model.stage) stage.textContent = model.stage;
  return model.state !== "teaching";
});
follow<InUse>("changing", (site) => site.latest_change?.state !== "waiting");
follow<InUse>("measuring", (site) => site.cases.unmeasured === 0);
