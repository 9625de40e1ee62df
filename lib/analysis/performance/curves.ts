import { maxBy, pick, sortBy, sumBy, uniq } from "es-toolkit";
import { breachesAny, limitsOf, limitsOn } from "@/lib/domain/gates/metric-limits";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import {
  LATENCY_STATS,
  type Performance,
  type PerformanceCurve,
  type PerformanceQuery,
  type PlottedRun,
} from "@/lib/domain/performance/performance";
import { deploymentLabel } from "@/lib/domain/runs/case-label";
import { countsFor } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { idFor } from "@/lib/util/ids";

export const MOST_LINES = 8;

export function plotted(run: RunSummary): PlottedRun {
  return {
    ...pick(run, [
      "id",
      "caseId",
      "build",
      "branch",
      "startedAt",
      "concurrency",
      "verdict",
      "cutDown",
      "regressed",
      "loadTool",
      "metrics",
    ]),
    limits: limitsOf(run).filter(({ metric }) => Object.hasOwn(run.metrics, metric)),
  };
}

/** The Performance page's five metrics. Unless a statistic is chosen, it is the first with a limit, or else the first of all. */
export function metricsToChart(
  curves: PerformanceCurve[],
  { tokens = "output", stat: chosen }: Pick<PerformanceQuery, "tokens" | "stat">,
): Pick<Performance, "stats" | "charted"> {
  const keys = curves.flatMap(({ curve }) => curve.flatMap(({ metrics }) => Object.keys(metrics)));
  const stats = LATENCY_STATS.filter((each) => each === chosen || keys.some((key) => key.endsWith(`.${each}`)));
  const limited = curves.flatMap(({ curve }) => curve.flatMap(({ limits }) => limits.map(({ metric }) => metric)));
  const latenciesAt = (each: string): string[] => ["ttft", "tpot", "e2e"].map((name) => `${name}.${each}`);
  const hasLimit = (each: string): boolean => latenciesAt(each).some((metric) => limited.includes(metric));
  const stat = chosen ?? stats.find(hasLimit) ?? stats[0] ?? "p50";
  const throughputs = [`${tokens}_throughput_per_gpu`, `${tokens}_throughput`];
  return { stats, charted: { stat, throughputs, latencies: latenciesAt(stat) } };
}

/** Cases that differ only in concurrency lie on one curve. No others are ever joined. */
function curveKey(run: RunSummary): string {
  const fields = CASE_FIELDS.filter((name) => name !== "concurrency" && name !== "model").map((name) => run[name]);
  return idFor(JSON.stringify(fields).toLowerCase()).slice(0, 8);
}

function labelOf(run: RunSummary, saysStreaming: boolean): string {
  const streamed = saysStreaming && run.streaming !== null ? (run.streaming ? "streamed" : "not streamed") : null;
  const rate = run.requestRate === null ? null : `${run.requestRate} requests/s`;
  return (
    [deploymentLabel(run) || null, run.kind === "stress" ? "stress" : null, rate, streamed]
      .filter(isPresent)
      .join(" · ") || "default deployment"
  );
}

const isPastLimit = (run: RunSummary): boolean =>
  run.cutDown === null && Object.entries(run.metrics).some(([key, value]) => breachesAny(value, limitsOn(run, key)));

/**
 * `latest` is oldest first. Each case gives its latest run that counts, or else its latest, which a chart then marks. A
 * latest run that is past a limit is what the chart is there to show, so no earlier one stands in for it.
 */
export function curvesOf(latest: RunSummary[], runCounts: Map<string, number>): PerformanceCurve[] {
  const measured = latest.filter((run) => Object.keys(run.metrics).length > 0);
  const current = [...groupBy(measured, (run) => run.caseId).values()].flatMap(
    (own) => own.findLast((run) => countsFor("baseline", run) || isPastLimit(run)) ?? own.slice(-1),
  );
  const saysStreaming = uniq(current.map((run) => run.streaming).filter(isPresent)).length > 1;
  const curves = [...groupBy(current, curveKey)].flatMap(([key, runs]) =>
    runs.slice(0, 1).map((first) => ({
      key,
      ...pick(first, ["hardware", "gpus", "streaming"]),
      label: labelOf(first, saysStreaming),
      runs: sumBy(runs, (run) => runCounts.get(run.caseId) ?? 0),
      drawn: false,
      line: 0,
      curve: sortBy(runs, [(run) => run.concurrency ?? 0]).map(plotted),
      overTime: [],
    })),
  );
  const newest = (curve: PerformanceCurve): number => Math.max(...curve.curve.map((run) => Date.parse(run.startedAt)));
  return curves.sort(
    (a, b) =>
      compareHardware(a.hardware, b.hardware) ||
      Math.min(5, b.curve.length) - Math.min(5, a.curve.length) ||
      b.runs - a.runs ||
      newest(b) - newest(a),
  );
}

/** The first few of each hardware, so that every hardware is on the chart. */
export function shareLines(curves: PerformanceCurve[], perHardware: number | undefined): PerformanceCurve[] {
  const groups = [...groupBy(curves, (curve) => curve.hardware).values()];
  const each = perHardware ?? (curves.length <= MOST_LINES ? MOST_LINES : Math.max(1, Math.floor(6 / groups.length)));
  return groups.flatMap((own) => own.slice(0, each)).slice(0, MOST_LINES);
}

/** The concurrency with the most to show over time: on the most hardware, and then with the most runs. */
export function busiestConcurrency(curves: PerformanceCurve[], runCounts: Map<string, number>): number | null {
  const points = curves.flatMap((curve) =>
    curve.curve.map((run) => ({
      hardware: curve.hardware,
      concurrency: run.concurrency,
      runs: runCounts.get(run.caseId) ?? 0,
    })),
  );
  const weight = (own: typeof points): number =>
    uniq(own.map(({ hardware }) => hardware)).length * 1e6 + sumBy(own, ({ runs }) => runs);
  return maxBy([...groupBy(points, ({ concurrency }) => concurrency)], ([, own]) => weight(own))?.[0] ?? null;
}
