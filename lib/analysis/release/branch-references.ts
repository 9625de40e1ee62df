/** A branch as a base: for each case that the head ran, the runs that the detector would hold it against today. */
import { uniq, uniqBy } from "es-toolkit";
import { headlineMetrics, readingsOf } from "@/lib/analysis/regressions/detector/headline";
import { LEVEL_RUNS, levelStarts, logOf } from "@/lib/analysis/regressions/detector/levels";
import { levelGap, noiseOf } from "@/lib/analysis/regressions/detector/noise";
import { byPosition, referenceOf } from "@/lib/analysis/regressions/detector/reference";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { type Branch, isOnBranch } from "@/lib/domain/release/own-branch";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { RunSummary } from "@/lib/domain/runs/run";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";

/** Sorts after every position. */
const NOW = "~";

/** A head that is on the branch itself is held against what came before it, so that it is no part of its reference. */
export function windowsFor(branch: Branch, head: RunSummary[]) {
  return [...groupBy(head, ({ caseId }) => caseId)].map(([caseId, own]) => ({
    caseId,
    before: own.filter(isOnBranch(branch)).sort(byPosition)[0]?.position ?? null,
    runIds: own.map(({ id }) => id),
  }));
}

function levelOf(earlier: HistoryRun[], metric: string, like: HistoryRun): HistoryRun[] {
  const readings = readingsOf(earlier, metric, like);
  const values = readings.map(({ value }) => value);
  const gap = levelGap(noiseOf(values, metric, like.peerNoise, like.judgedWith?.leastChanges));
  const start = levelStarts(values.map(logOf), () => gap).at(-1);
  return readings
    .slice(start)
    .slice(-LEVEL_RUNS)
    .map(({ run }) => run);
}

/** Each metric has a level of its own, so a run keeps only the metrics whose level it is part of. */
function withOnly(run: RunSummary, metrics: Set<string>): RunSummary {
  return {
    ...run,
    metrics: Object.fromEntries(Object.entries(run.metrics).filter(([key]) => metrics.has(key))),
    gatedScore: metrics.has(SCORE_KEY) ? run.gatedScore : null,
  };
}

/** `history` is oldest first. */
function referencesOfCase(history: RunSummary[], head: RunSummary[]): RunSummary[] {
  // Only main's runs shape a reference, and here the branch stands in its place.
  const asMain = history.map((run): HistoryRun => ({ ...toHistoryRun(run), branchRole: "main" }));
  const referenceFor = (run: RunSummary) => {
    const like = { ...toHistoryRun(run), id: "", position: NOW };
    return { like, earlier: referenceOf(like, asMain).runs };
  };
  const kinds = uniqBy(head, ({ test, profile, judgedWith }) =>
    JSON.stringify([test, profileKey(profile), judgedWith?.mode]),
  );
  const own = kinds.map(referenceFor).filter(({ earlier }) => earlier.length > 0);
  const kept = new Map<string, Set<string>>();
  // With no run like the head's, the latest are given, so that the comparison can say how they differ.
  for (const { like, earlier } of own.length > 0 ? own : history.slice(-1).map(referenceFor)) {
    const latest = earlier.at(-1);
    if (!latest) continue;
    kept.set(latest.id, kept.get(latest.id) ?? new Set());
    // What the branch has stopped measuring is not asked of the head.
    for (const metric of uniq([...headlineMetrics(latest), ...headlineMetrics(like)])) {
      const level = levelOf(earlier, metric, like);
      for (const { id } of level.length > 0 ? level : levelOf(earlier, metric, latest))
        kept.set(id, (kept.get(id) ?? new Set<string>()).add(metric));
    }
  }
  return history.flatMap((run) => {
    const metrics = kept.get(run.id);
    return metrics ? withOnly(run, metrics) : [];
  });
}

export function referencesOn(
  branch: string,
  history: RunSummary[],
  head: RunSummary[],
): { runs: RunSummary[]; notes: string[] } {
  const histories = groupBy(history.toSorted(byPosition), ({ caseId }) => caseId);
  const cases = [...groupBy(head, ({ caseId }) => caseId)].map(([caseId, own]) =>
    referencesOfCase(histories.get(caseId) ?? [], own),
  );
  const fallen = cases.filter((runs) => runs.at(-1)?.regressed).length;
  const note = `In ${plural(fallen, "case")}, the latest run on branch ${branch} regressed too, so a loss there may not be the head's`;
  return { runs: cases.flat(), notes: fallen > 0 ? [note] : [] };
}
