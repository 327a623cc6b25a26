// A lane for each activity that was spoken of. A stage lasts until the next words about the same activity.
import type { Stage, Timeline } from "../contract";
import { STAGES } from "../wording";
import type { Colour, Lane } from "./brush";

const SAME_EPISODE_S = 20;
const BARS: Record<Stage, [Colour, share: number]> = {
  before: ["edge", 0.25],
  during: ["strong", 0.85],
  after: ["edge", 0.6],
  other: ["line", 0.25],
};

type Run = { start: number; end: number; stage: Stage };

export function activityLanes({ lines, activities }: Timeline): Lane[] {
  const runs = new Map<string, Run[]>(Object.keys(activities).map((code) => [code, []]));
  for (const { start, end, activities: spoken } of lines) {
    for (const [code, stage] of spoken) {
      const own = runs.get(code) ?? [];
      const last = own.at(-1);
      const goesOn = last && start - last.end < SAME_EPISODE_S;
      if (goesOn) last.end = last.stage === stage ? end : start;
      if (!goesOn || last.stage !== stage) runs.set(code, own).get(code)?.push({ start, end, stage });
    }
  }
  const spokenOf = [...runs].filter(([code, own]) => code !== "NONE" && own.length);
  return spokenOf.map(([code, own], index) => lane(activities[code] ?? code, own, index));
}

function lane(label: string, runs: Run[], index: number): Lane {
  return {
    label,
    height: 12,
    grows: 0.4,
    ruled: index === 0,
    draw(brush, box) {
      const [from, until] = [box.x(box.from), box.x(box.until)];
      if (index % 2) brush.rect("line", from, box.top, until - from, box.height, 0.25);
      for (const { start, end, stage } of runs) {
        if (end < box.from || start > box.until) continue;
        const [colour, share] = BARS[stage];
        const [left, width] = [box.x(start), Math.max(box.x(end) - box.x(start), 1.5)];
        brush.rect(colour, left, box.top + (box.height * (1 - share)) / 2, width, box.height * share);
        brush.spot(box, left, left + width, `${label}: ${STAGES[stage].toLowerCase()}`);
      }
    },
  };
}
