import type { Bay } from "../config";
import type { Case } from "../contract/messages";
import type { Link } from "../link/socket";
import { calm, caseStatus, linkStatus, type Status } from "../status";

export interface Watched {
  bay: Bay;
  link: Link;
}

/** A display shows a case only while it is open. */
export function openCase(link: Link): Case | null {
  const current = link.case.value;
  return current && !current.view.ended ? current : null;
}

export function wallStatus(link: Link): Status {
  const current = openCase(link);
  const idle = calm(link.case.value === undefined ? "Connecting" : "No case");
  return linkStatus(link) ?? (current ? caseStatus(current, link.beat.value?.listening ?? null) : idle);
}
