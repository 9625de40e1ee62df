import type { HistoryRun, Judgement } from "@/lib/domain/regressions/judgement";
import { countsFor } from "@/lib/domain/runs/counting";
import { type ChangePoint, changePointsOf } from "./change-points";
import { measureAlike, type Reading } from "./headline";
import { judgeAgainst } from "./judge";
import { withReferences } from "./walk";

const MOST_TESTS = 8;

export interface JudgedSeries {
  points: { run: HistoryRun; judgement: Judgement }[];
  changePoints: ChangePoint[];
}

/** The runs of one case that have a metric, oldest first, each judged by those before it; and the lasting shifts. */
export function judgeSeries(runs: HistoryRun[], metric: string): JudgedSeries {
  const points: JudgedSeries["points"] = [];
  // A stretch ends where its runs stop being comparable, so that no change point spans that.
  const stretches: Reading[][] = [];
  let settingsChanged = false;
  for (const { run, reference } of withReferences(runs)) {
    const judgement = judgeAgainst(run, reference, metric);
    if (judgement) points.push({ run, judgement });
    if (!countsFor("history", run)) continue;
    settingsChanged ||= reference.switchedFrom !== null;
    if (!judgement || reference.cutDown) continue;
    // Tests or modes that share a case take turns, and each goes on with its own stretch.
    const previous = reference.runs.at(-1);
    const isOwn = (stretch: Reading[]): boolean => stretch.at(-1)?.run === previous;
    const stretch =
      ((previous?.test || previous?.judgedWith?.mode) && stretches.slice(-MOST_TESTS).findLast(isOwn)) ||
      stretches.at(-1);
    const last = stretch?.at(-1)?.run;
    const continues = last && !settingsChanged && reference.runs.length > 0 && measureAlike(last, run, metric);
    if (continues) stretch?.push({ run, value: judgement.value });
    else stretches.push([{ run, value: judgement.value }]);
    settingsChanged = false;
  }
  return { points, changePoints: stretches.flatMap((stretch) => changePointsOf(stretch, metric)) };
}
