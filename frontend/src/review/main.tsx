import "../styles/items.css";
import "./review.css";
import { render } from "preact";
import { onKeyDown } from "./keys";
import { seek } from "./player";
import { Review } from "./Review";
import { catchUp, refresh } from "./store";

const root = document.getElementById("review") as HTMLElement;

function followAddress(): void {
  const moment = Number(new URLSearchParams(location.hash.slice(1)).get("t"));
  if (moment) seek(moment);
}

render(<p role="status">Opening the case…</p>, root);
refresh().then(
  () => {
    render(<Review title={root.dataset.title ?? ""} />, root);
    followAddress();
    addEventListener("hashchange", followAddress);
    addEventListener("keydown", onKeyDown);
    document.addEventListener("visibilitychange", catchUp);
  },
  (error: Error) =>
    render(
      <p class="errors" role="alert">
        The case could not be opened. {error.message}
      </p>,
      root,
    ),
);
