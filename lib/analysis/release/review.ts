/** Chooses what a page shows of a comparison. Its filters never change the verdict or a count of the whole. */
import { pick, uniq } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { ComparedCase, Comparison, Coverage } from "@/lib/domain/release/comparison";
import { needsBaseline, wideLimitOf } from "@/lib/domain/release/comparison-terms";
import { COVERAGE_STATES, CURVE_METRICS } from "@/lib/domain/release/constants";
import type { Part, Review, ReviewStatus, ReviewView } from "@/lib/domain/release/review";
import { countBy, groupBy, isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";
import { MOST_WINS, winsOf } from "./means";
import { fitsHardware, fitsLabels } from "./narrow";
import { changesOf, charted, scoresOf } from "./review-charts";

const ROWS = 25;
const CHART_ROWS = 10;
const CURVES = 6;

const first = <T>(count: number, all: T[]): Part<T> => ({ items: all.slice(0, count), total: all.length });

/** At first, only what needs attention is listed. */
function notableFirst<T>(all: T[], isNotable: (each: T) => boolean, more: number): Part<T> & { notable: number } {
  const notable = all.filter(isNotable);
  const ordered = [...notable, ...all.filter((each) => !isNotable(each))];
  return { ...first(Math.min(notable.length, ROWS) + more, ordered), notable: notable.length };
}

function hasStatus(each: ComparedCase, status?: ReviewStatus): boolean {
  if (status === "waived") return each.waived;
  return status === "needs-baseline" ? needsBaseline(each) : each.status === (status ?? each.status);
}

/** A test that any hardware may run belongs to each. */
const isOn = (view: ReviewView, hardware: string | null): boolean => hardware === null || fitsHardware(view, hardware);

function coverageIn(coverage: Coverage, view: ReviewView): Review["coverage"] {
  const tests = coverage.tests.filter(({ hardware }) => isOn(view, hardware));
  return {
    ...coverage,
    tests: notableFirst(tests, ({ state }) => state !== "ran", view.moreTests),
    byHardware: [...groupBy(coverage.tests, ({ hardware }) => hardware)]
      .sort(([a], [b]) => compareHardware(a, b))
      .map(([hardware, own]) => ({ hardware, counts: countBy(own, COVERAGE_STATES, ({ state }) => state) })),
  };
}

export function reviewOf(comparison: Comparison, view: ReviewView): Review {
  const fits = ({ hardware, model, kind }: Pick<ComparedCase, "hardware" | "model" | "kind">): boolean =>
    isOn(view, hardware) && fitsLabels(view, { model, kind: kind ?? undefined });
  const all = comparison.cases;
  // A planned test that never ran has no model, and may be of any.
  const cases = all.filter((each) =>
    fits(each.status === "missing" && each.model === null ? { ...each, model: view.model ?? null } : each),
  );
  const curves = comparison.curves.filter((curve) => fits({ ...curve, kind: "perf" }));
  const listed = cases.filter((each) => hasStatus(each, view.status));
  const isNotable = (each: ComparedCase): boolean =>
    each.status !== "steady" || view.status === "steady" || each.waiver !== null || wideLimitOf(each) !== null;
  return {
    ...pick(comparison, ["verdict", "summary", "base", "head", "means", "gaps", "notes", "digest", "emptySelections"]),
    caseCount: all.length,
    regressedCount: all.filter(({ problems }) => problems.includes("regressed")).length,
    offered: {
      statuses: { ...comparison.counts, waived: comparison.waived, "needs-baseline": all.filter(needsBaseline).length },
      hardware: uniq(all.map(({ hardware }) => hardware).filter(isPresent)).sort(compareHardware),
      models: uniq(all.map(({ model }) => model).filter(isPresent)).sort(compareNaturally),
      metrics: uniq(cases.flatMap(({ metrics }) => metrics.map(({ metric }) => metric))),
      curveMetrics: CURVE_METRICS.filter((key) => curves.some(({ points }) => points.some(({ head }) => key in head))),
    },
    cases: notableFirst(listed, isNotable, view.moreCases),
    coverage: comparison.coverage && coverageIn(comparison.coverage, view),
    wins: first(
      MOST_WINS,
      winsOf(all).map(({ of, gain }) => ({ ...gain, of: charted(of) })),
    ),
    changes: first(CHART_ROWS, changesOf(cases, view.metric)),
    scores: first(CHART_ROWS, scoresOf(cases)),
    curves: first(CURVES + view.moreCurves, curves),
    differences: first(ROWS + view.moreDifferences, comparison.differences),
    excused: first(ROWS + view.moreExcused, comparison.excused.filter(fits)),
  };
}

/** A record is printed, so none of its lists is folded. */
export function recordOf(comparison: Comparison, view: ReviewView): Review {
  const all = Number.POSITIVE_INFINITY;
  return reviewOf(comparison, { ...view, moreCases: all, moreTests: all, moreDifferences: all, moreExcused: all });
}
