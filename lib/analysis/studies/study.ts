/** A study as its page shows it: what differs, what to chart that against, and each configuration's medians. */
import { partition, pick, sortBy, uniq } from "es-toolkit";
import { isIncidental, leftOutFor, measureOf } from "@/lib/analysis/explore/configurations";
import { dimensionOrMetric } from "@/lib/domain/explore/values";
import { counts, whyNotCounted } from "@/lib/domain/runs/counting";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { type Dimension, dimensionOf, valueIn } from "@/lib/domain/runs/dimensions";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type {
  Study,
  StudyCurve,
  StudyPoint,
  StudyQuery,
  StudyRow,
  StudyRun,
  StudyWorkload,
} from "@/lib/domain/studies/study";
import { groupBy, isPresent, known } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { followingCaution, offAxisCaution, wideRepeatsCaution } from "./cautions";
import { curvesAlong, isNumeric, keyIn, numberIn, repeatsIn, textIn, usualAxis } from "./curves";
import { labelsOf } from "./labels";
import { chooseMetrics } from "./metrics";
import { type NamedRun, withPathWords } from "./path-words";
import { failuresInWords, summarise } from "./summary";
import { byTask, workloadsOf } from "./workloads";

const LENGTHS = ["isl", "osl"];
const MOST_AXES = 12;

function pointOf(repeats: StudyRun[], x: Dimension | null, differing: Dimension[], charted: string[]): StudyPoint {
  const first: Partial<StudyRun> = repeats[0] ?? {};
  return {
    runIds: repeats.map(({ id }) => id),
    caseId: repeats.every(({ caseId }) => caseId === first.caseId) ? (first.caseId ?? null) : null,
    x: x && numberIn(valueIn(first, x)),
    values: Object.fromEntries(differing.map((each) => [each.key, valueIn(first, each)])),
    metrics: known(
      Object.fromEntries(charted.map((key) => [key, measureOf(repeats, dimensionOrMetric(key))])),
    ) as StudyPoint["metrics"],
  };
}

function bestFirst(curves: StudyCurve[], metric: string, leader: StudyCurve | undefined): StudyCurve[] {
  const sign = metricInfo(metric).better === "lower" ? 1 : -1;
  const peakOf = ({ points }: StudyCurve): number =>
    Math.min(...points.map(({ metrics }) => sign * (metrics[metric]?.median ?? sign * Number.MAX_VALUE)));
  const byName = curves.toSorted((a, b) => compareNaturally(a.label, b.label));
  return sortBy(byName, [(curve) => Number(curve !== leader), peakOf]);
}

/** Without a repeat's number, and without a number in a path that a setting or a field has too. */
function telling(differing: Dimension[], runs: NamedRun[]): Dimension[] {
  const isPath = ({ path }: Dimension): boolean => path[0] === "pathParts";
  const isCopy = (own: Dimension): boolean =>
    differing.some((other) => !isPath(other) && runs.every((run) => textIn(run, own) === textIn(run, other)));
  return differing.filter((each) => (isPath(each) ? !isCopy(each) : !isIncidental(each)));
}

function chooseAxis(runs: NamedRun[], differing: Dimension[], choices: Dimension[]): Dimension | null {
  const workloads = [...workloadsOf(runs, true).values()];
  const [lengths, others] = [true, false].map((is) => choices.filter(({ key }) => LENGTHS.includes(key) === is));
  return usualAxis(others ?? [], workloads, differing) ?? usualAxis(lengths ?? [], [runs], differing);
}

export function describeStudy(row: StudyRow, all: StudyRun[], query: StudyQuery): Study {
  const shown = all.filter((run) => [null, "failed"].includes(whyNotCounted("study", run)));
  const named = withPathWords(shown.flatMap(byTask));
  const [runs, failed] = partition(named, counts("study"));
  const found = differencesAmong(runs);
  const differing = telling(found.differing, runs);
  const metrics = chooseMetrics(runs, query);
  // A number in only some paths is more likely part of a name, as in `llama_70b`.
  const isInAll = (each: Dimension): boolean => runs.every((run) => valueIn(run, each) !== null);
  const xChoices = differing
    .filter((each) => isNumeric(each, runs) && (each.path[0] !== "pathParts" || isInAll(each)))
    .slice(-MOST_AXES);
  const x = query.x ? dimensionOf(query.x) : chooseAxis(runs, differing, xChoices);
  // Where each workload was run once, the lengths are what the study compares.
  const comparesLengths = x
    ? LENGTHS.includes(x.key)
    : [...workloadsOf(runs, true).values()].every((own) => repeatsIn(own, differing).length === 1);
  const byWorkload = workloadsOf(runs, !comparesLengths);

  /** A workload's only curve is named by what tells it from the rest of the study. */
  let names: Map<NamedRun, string> | undefined;
  function nameInStudy(run: NamedRun): string | undefined {
    if (!names) {
      const whole = curvesAlong(
        x,
        runs,
        differing.filter(({ key }) => comparesLengths || !LENGTHS.includes(key)),
      );
      const labels = labelsOf(whole, x);
      names = new Map(whole.groups.flatMap((group, at) => group.map((each) => [each, labels[at] ?? ""])));
    }
    return names.get(run);
  }

  const unlike = failed.length > 0 ? telling(differencesAmong(named).differing, named) : [];

  function describe([label, own]: [string, NamedRun[]]): StudyWorkload {
    const sorted = curvesAlong(x, own, differing);
    const labels = labelsOf(sorted, x);
    // A failed run is on the curve that it differs from in nothing but the axis, and what follows that.
    const isFree = ({ key }: Dimension): boolean =>
      key === x?.key ||
      sorted.following.some((each) => each.key === key) ||
      (differing.some((each) => each.key === key) && !sorted.apart.some((each) => each.key === key));
    const fixed = unlike.filter((each) => !isFree(each));
    const failedBy = groupBy(failed, (run) => keyIn(run, fixed) + run.gatedScore?.task);
    const pointsOf = (group: NamedRun[]): StudyPoint[] =>
      sortBy(
        repeatsIn(group, differing).map((repeats) => pointOf(repeats, x, differing, metrics.charted)),
        [(point) => point.x ?? Number.POSITIVE_INFINITY],
      );
    const curves = sorted.groups.flatMap((group, at) =>
      group.slice(0, 1).map((first) => ({
        label: labels[at] || (labels.length > 1 ? "default" : nameInStudy(first) || first.model || row.name),
        hardware: first.hardware,
        points: pointsOf(group),
        failed: pointsOf(failedBy.get(keyIn(first, fixed) + first.gatedScore?.task) ?? []),
      })),
    );
    const charted = metrics.charted.filter((key) =>
      curves.some(({ points }) => points.some((each) => each.metrics[key])),
    );
    const isSwept = curves.some(({ points }) => uniq(points.flatMap((point) => point.x ?? [])).length > 1);
    const { leader, summary, notes } = summarise(curves, charted, x);
    const cautions = [
      loadToolsNote(own),
      own.some(({ countsRepeats }) => countsRepeats)
        ? "In paths, words such as r2 and rerun are taken as repeats."
        : null,
      followingCaution(sorted.following, x),
      wideRepeatsCaution(curves, x),
      isSwept ? offAxisCaution(curves, x) : null,
    ].filter(isPresent);
    return {
      label,
      summary,
      notes: [...failuresInWords(curves, x), ...notes],
      cautions,
      charted,
      isSwept,
      curves: bestFirst(curves, charted[0] ?? "", leader),
    };
  }

  const isCut = row.runs > all.length;
  return {
    ...row,
    ...metrics,
    shared: Object.fromEntries(found.shared.map(({ dimension, value }) => [dimension.key, value])),
    differing: differing.map(({ key }) => key),
    x: x?.key ?? null,
    xChoices: xChoices.map(({ key }) => key),
    workloads: [...byWorkload]
      .map(describe)
      .sort((a, b) => compareNaturally(a.label.replace("About ", ""), b.label.replace("About ", ""))),
    leftOut: all
      .flatMap((run) => {
        const reason = whyNotCounted("study", run);
        return reason ? { ...leftOutFor(reason, run), ...pick(run, ["summary", "excluded", "cutDown"]) } : [];
      })
      .sort((a, b) => compareNaturally(a.source ?? "", b.source ?? "")),
    cautions: isCut
      ? [`Only the latest ${formatCount(all.length)} of its ${formatCount(row.runs)} runs are shown.`]
      : [],
  };
}
