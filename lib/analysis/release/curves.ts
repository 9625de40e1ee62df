/** Each side's numbers along a concurrency sweep, to be drawn over one another. */

import { pick } from "es-toolkit";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedMetric, Curve } from "@/lib/domain/release/comparison";
import { CURVE_METRICS } from "@/lib/domain/release/constants";
import { caseDetail, caseTitle } from "@/lib/domain/runs/case-label";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { metricValue } from "@/lib/domain/runs/metrics";
import { groupBy, isPresent, known } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import type { Sides } from "./metrics";

function pooled(runs: ReleaseRun[]): Curve["points"][number]["base"] {
  const medianOf = (metric: string): number | null => {
    const values = runs.map(({ metrics }) => metricValue(metrics, metric)).filter(isPresent);
    return values.length > 0 ? median(values) : null;
  };
  return known(Object.fromEntries(CURVE_METRICS.map((metric) => [metric, medianOf(metric)])));
}

export interface Drawn {
  shown: ReleaseRun;
  sides: Sides;
  metrics: ComparedMetric[];
}

/** Sweeps come in the order of their first case. */
export function curvesOf(cases: Drawn[]): Curve[] {
  const points = cases.flatMap(({ shown, sides, metrics }) => {
    const [base, head, { concurrency }] = [pooled(sides.base), pooled(sides.head), shown];
    if (concurrency === null || shown.kind !== "perf" || Object.keys({ ...base, ...head }).length === 0) return [];
    const sweep = { ...pick(shown, [...CASE_FIELDS, "test"]), concurrency: null };
    const regressed = metrics.filter(({ status }) => status === "regressed").map(({ metric }) => metric);
    return [{ sweep, point: { concurrency, base, head, runId: sides.head.at(-1)?.id ?? null, regressed } }];
  });
  const keyOf = ({ sweep }: (typeof points)[number]): string => JSON.stringify(CASE_FIELDS.map((name) => sweep[name]));
  return [...groupBy(points, keyOf)].flatMap(([key, ofSweep]) => {
    const sweep = ofSweep[0]?.sweep;
    const along = ofSweep.map(({ point }) => point).sort((a, b) => a.concurrency - b.concurrency);
    const drawn = (side: "base" | "head"): number =>
      along.filter((point) => Object.keys(point[side]).length > 0).length;
    if (!sweep || along.length < 2 || drawn("base") === 0 || drawn("head") === 0) return [];
    return [
      { key, ...pick(sweep, ["model", "hardware"]), title: caseTitle(sweep), detail: caseDetail(sweep), points: along },
    ];
  });
}
