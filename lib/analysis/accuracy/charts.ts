/** Sorts evals into a chart for each model and score, with a panel for each hardware and branch. */
import { partition, uniq, uniqBy } from "es-toolkit";
import { scoreName } from "@/lib/analysis/gates/choose-score";
import type { Accuracy } from "@/lib/domain/accuracy/accuracy";
import { isProblem } from "@/lib/domain/accuracy/statuses";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import { modelKey } from "@/lib/domain/runs/names";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";
import { compareText } from "@/lib/util/text";
import { type Eval, onceEach, repeats, worstFirst } from "./evals";

/** Standing evals, worst first. */
export type Chart = Eval[];

const modelOf = ({ run }: Eval): string => modelKey(run.model ?? "");
export const chartKey = (each: Eval): string => `${modelOf(each)} ${each.measure ?? ""}`;

/** Those with a problem come first, worst first, and then those on the most hardware. */
function inOrder(charts: Chart[]): Chart[] {
  const ranked = charts.flatMap((chart) => {
    const [worst, full] = [chart[0], chart.filter(({ shown }) => shown.status !== "shortened")];
    return worst ? [{ chart, worst, panels: uniq(full.map(({ panel }) => panel)).length, cases: full.length }] : [];
  });
  const [troubled, others] = partition(ranked, ({ worst }) => isProblem(worst.shown.status));
  troubled.sort((a, b) => worstFirst(a.worst, b.worst));
  others.sort((a, b) => b.panels - a.panels || b.cases - a.cases || compareText(chartKey(a.worst), chartKey(b.worst)));
  return [...troubled, ...others].map(({ chart }) => chart);
}

/** The scores that a run with none should have given: those of the work that it repeats, or else one of its model's. */
function scoresMissedBy(unscored: Eval, standing: Eval[]): Eval[] {
  const scored = standing.filter(({ measure }) => measure);
  const repeated = scored.filter((each) => each.panel === unscored.panel && repeats(each, unscored));
  return repeated.length > 0 ? repeated : scored.filter((each) => modelOf(each) === modelOf(unscored)).slice(0, 1);
}

/** Groups standing evals by a key of their scores. One with no score joins those that it missed. */
function chartsBy(standing: Eval[], keyOf: (scored: Eval) => string): Map<string, Chart> {
  const placed = standing.flatMap((each) => {
    const missed = each.measure ? [] : scoresMissedBy(each, standing);
    return uniq((missed.length > 0 ? missed : [each]).map(keyOf)).map((key) => ({ key, each }));
  });
  return new Map([...groupBy(placed, ({ key }) => key)].map(([key, own]) => [key, own.map(({ each }) => each)]));
}

export function chartsOf(standing: Eval[]): Chart[] {
  return inOrder([...chartsBy(standing, chartKey).values()]);
}

/**
 * A threshold that changes is a step in one chart. Cases held to different thresholds at the same time, such as a
 * stress test's floor and an eval's, get a chart each, or the line would be wrong for one of them.
 */
function byThreshold(chart: Chart, history: Eval[]): [Chart, Eval[]][] {
  const thresholdOf = ({ shown }: Eval): number | null => shown.score?.threshold ?? null;
  const gated = history.filter((each) => thresholdOf(each) !== null);
  const builds = groupBy(gated, ({ run }) => `${run.branch} ${run.build ?? formatDate(run.startedAt)}`);
  if ([...builds.values()].every((own) => uniq(own.map(thresholdOf)).length === 1)) return [[chart, history]];
  const caseOf = ({ run, panel }: Eval): string => run.caseId + panel;
  const latest = new Map(gated.map((each) => [caseOf(each), thresholdOf(each)]));
  const keyOf = (each: Eval): string => String(latest.get(caseOf(each)));
  const histories = groupBy(history, keyOf);
  return [...chartsBy(chart, keyOf)].map(([key, part]) => [part, histories.get(key) ?? []]);
}

function draw(chart: Chart, history: Eval[]): Accuracy["models"][number] {
  const named = history.at(-1) ?? chart[0];
  const model: Accuracy["models"][number] = {
    model: named?.run.model ?? null,
    score: named?.score ? scoreName(named.score) : "",
    lowerIsBetter: Boolean(named?.score?.lowerIsBetter),
    panels: [],
    unscored: [],
  };
  const worstOfEach = uniqBy(chart, ({ panel }) => panel).sort(
    ({ run: a }, { run: b }) =>
      compareHardware(a.hardware, b.hardware) ||
      BRANCH_ROLES.indexOf(a.branchRole) - BRANCH_ROLES.indexOf(b.branchRole) ||
      compareText(a.branch, b.branch),
  );
  for (const { panel, shown: standing } of worstOfEach) {
    const scoresOf = (evals: Eval[]) =>
      evals.flatMap((each) => (each.panel === panel ? [each.shown.score] : [])).filter(isPresent);
    const [[latest], points] = [scoresOf(chart), scoresOf(history)];
    const { hardware, branch } = standing;
    if (latest) model.panels.push({ hardware, branch, points, latest, standing });
    else model.unscored.push(standing);
  }
  return model;
}

/** `earlier` adds points, and has no say in any standing. */
export function drawCharts(charts: Chart[], earlier: Eval[]): Accuracy["models"] {
  const scored = uniqBy([...charts.flat(), ...earlier], ({ run }) => run.id).filter(({ measure }) => measure);
  const oldestFirst = onceEach(scored).sort(
    ({ run: a }, { run: b }) => compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id),
  );
  const histories = groupBy(oldestFirst, chartKey);
  const parts = new Map(
    charts.flatMap((chart) => {
      const some = chart.find(({ measure }) => measure);
      return byThreshold(chart, (some && histories.get(chartKey(some))) ?? []);
    }),
  );
  return inOrder([...parts.keys()]).map((chart) => draw(chart, parts.get(chart) ?? []));
}
