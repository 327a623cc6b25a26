import { can } from "../api";
import { lineIndex } from "../player";
import { mayCorrect, timeline } from "../store";
import { isAlert, type Point } from "../worklist";
import { open } from "./Dialog";
import { LineDialog } from "./LineDialog";
import { TickDialog } from "./TickDialog";
import { ValueDialog } from "./ValueDialog";
import { VerdictDialog } from "./VerdictDialog";

export function edit(point: Point): void {
  if (isAlert(point)) {
    if (can("review")) open(<VerdictDialog alert={point} />);
  } else if (mayCorrect.value) {
    if (point.item) open(<TickDialog item={point.item} />);
    else if (point.value) open(<ValueDialog time={point.time} replaces={point.id} value={point.value} />);
  }
}

export function editLine(): void {
  const line = timeline.value.lines[Math.max(lineIndex.value, 0)];
  if (line && mayCorrect.value) open(<LineDialog line={line} />);
}
