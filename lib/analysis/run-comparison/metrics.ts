import { maxBy, sortBy, uniq } from "es-toolkit";
import { headlineMetrics } from "@/lib/analysis/regressions/detector/headline";
import { marginOf } from "@/lib/analysis/regressions/detector/margin";
import { noiseOf } from "@/lib/analysis/regressions/detector/noise";
import { toleranceOf } from "@/lib/analysis/regressions/detector/tolerances";
import type { Noise } from "@/lib/domain/regressions/judgement";
import type { MetricChanges } from "@/lib/domain/run-comparison/run-comparison";
import { METRIC_FAMILIES, metricInfo, metricValue, statRank } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { changesIn } from "./changes";
import type { Subject } from "./subject";

/** Fewer runs cannot tell noise from a change. */
const LEAST_REPEATS = 3;
const ALSO_HEADLINE = ["output_throughput_per_gpu", "request_throughput", "goodput"];
const FAMILIES = Object.keys(METRIC_FAMILIES);

/** The detector's own where it had a history, so that a regression has the same limit here. */
function noiseIn(run: Subject, metric: string, pair: [base: Subject, head: Subject]): Noise | null {
  const basis = run.judgements.find((each) => each.metric === metric)?.basis ?? 0;
  const known = basis >= LEAST_REPEATS && run.noise?.[metric];
  if (known) return known;
  // A real change between two repeats would otherwise widen its own limit.
  const holdsBoth = pair.every((each) => run.repeats.some(({ id }) => id === each.id));
  const others = run.repeats.filter(({ id }) => !holdsBoth || id !== pair[1].id);
  const values = others.flatMap(({ metrics }) => metricValue(metrics, metric) || []);
  return values.length >= LEAST_REPEATS ? noiseOf(values, metric, null) : null;
}

function limitBetween(base: Subject, head: Subject, metric: string): number | null {
  const known = [head, base].map((run) => noiseIn(run, metric, [base, head])).filter(isPresent);
  const noise = base.caseId === head.caseId ? known[0] : maxBy(known, ({ spread }) => spread);
  if (!noise) return null;
  const side = ({ metrics }: Subject) => [{ run: { score: null }, value: metrics[metric] ?? 0 }];
  const { better } = metricInfo(metric);
  return marginOf({ metric, better, reference: base.metrics[metric] ?? 0, base: side(base), head: side(head) }, noise)
    .limit;
}

/** In the catalog's order, and a team's own metrics last. */
function inOrder(keys: string[]): string[] {
  const placed = keys.toSorted().map((key) => {
    const { family, stat } = metricInfo(key);
    const place = FAMILIES.indexOf(family);
    return { key, family: place < 0 ? FAMILIES.length : place, stat: stat ? statRank(stat) : 0 };
  });
  return sortBy(placed, ["family", "stat"]).map(({ key }) => key);
}

/** Every metric that any of the runs has. */
export function compareMetrics(base: Subject, runs: Subject[]): MetricChanges[] {
  const headline = new Set([
    ...ALSO_HEADLINE,
    ...runs.flatMap(({ metrics }) => headlineMetrics({ metrics, score: null, requests: null })),
  ]);
  return inOrder(uniq(runs.flatMap(({ metrics }) => Object.keys(metrics)))).map((metric) => ({
    metric,
    ...changesIn(runs, {
      values: runs.map(({ metrics }) => metricValue(metrics, metric)),
      better: metricInfo(metric).better,
      leastEffect: toleranceOf(metric).leastEffect,
      limitOf: (run) => limitBetween(base, run, metric),
    }),
    headline: headline.has(metric),
  }));
}
