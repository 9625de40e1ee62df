/** A study as its page shows it: what differs, what to chart that against, and each configuration's medians. */

import { pick, sortBy, uniq } from "es-toolkit";
import { nameOfParts, namesRepeat } from "@/lib/domain/ingest/path-parts";
import { LATENCY_STATS } from "@/lib/domain/performance/performance";
import { lengthsLabel } from "@/lib/domain/runs/case-label";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { type Dimension, dimensionOf, valueIn } from "@/lib/domain/runs/dimensions";
import { loadToolsNote } from "@/lib/domain/runs/load-tools";
import { metricInfo, metricValue, SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Study, StudyCurve, StudyPoint, StudyQuery, StudyRow, StudyRun } from "@/lib/domain/studies/study";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatCount } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { compareNaturally, listInWords } from "@/lib/util/text";
import { type Curves, curvesAlong, isNumeric, numberIn, repeatsIn, usualAxis } from "./curves";
import { labelsOf } from "./labels";

const LENGTHS = ["isl", "osl"];
const LATENCIES = ["ttft", "tpot", "e2e"];
const MOST_AXES = 12;

const metricOf = (run: StudyRun, key: string): number | null =>
  key === SCORE_KEY ? (run.gatedScore?.value ?? null) : metricValue(run.metrics, key);

/** The variant that a study makes up from a path says no more than the path's parts do. */
function withOwnVariant(run: StudyRun): StudyRun {
  return run.variant === nameOfParts(Object.values(run.pathParts)) ? { ...run, variant: null } : run;
}

function workloadOf(run: StudyRun, byLengths: boolean): string {
  if (run.kind === "accuracy") return run.gatedScore?.task ?? "Accuracy";
  const lengths = byLengths && lengthsLabel(run);
  return lengths ? `${run.lengthsMeasured ? "About " : ""}${lengths}` : "";
}

function pointOf(repeats: StudyRun[], x: Dimension | null, differing: Dimension[], charted: string[]): StudyPoint {
  const [first = {}] = repeats;
  const measures = charted.flatMap((key) => {
    const values = repeats.map((run) => metricOf(run, key)).filter(isPresent);
    return values.length > 0
      ? [[key, { median: median(values), least: Math.min(...values), most: Math.max(...values) }]]
      : [];
  });
  return {
    runIds: repeats.map(({ id }) => id),
    x: x && numberIn(valueIn(first, x)),
    values: Object.fromEntries(differing.map((each) => [each.key, valueIn(first, each)])),
    metrics: Object.fromEntries(measures),
  };
}

function bestFirst(curves: StudyCurve[], metric: string): StudyCurve[] {
  const sign = metricInfo(metric).better === "lower" ? 1 : -1;
  const rank = ({ points }: StudyCurve): number =>
    Math.min(...points.map(({ metrics }) => sign * (metrics[metric]?.median ?? sign * Number.POSITIVE_INFINITY)));
  return curves.toSorted((a, b) => rank(a) - rank(b) || compareNaturally(a.label, b.label));
}

function chooseMetrics(runs: StudyRun[], query: StudyQuery) {
  const metricChoices = uniq(
    runs.flatMap((run) => [...Object.keys(run.metrics), ...(run.gatedScore ? [SCORE_KEY] : [])]),
  ).sort(compareNaturally);
  const has = (key: string): boolean => metricChoices.includes(key);
  const holders = (stat: string): number =>
    runs.filter(({ metrics }) => LATENCIES.some((name) => `${name}.${stat}` in metrics)).length;
  const statChoices = LATENCY_STATS.filter((each) => holders(each) > 0);
  const stat =
    query.stat ??
    sortBy(
      statChoices.map((each) => ({ each })),
      [({ each }) => -holders(each)],
    )[0]?.each ??
    null;
  const throughput = ["output_throughput", "total_throughput", "request_throughput"].find(has);
  // More GPUs serve more, which is no finding.
  const perGpu = runs.every(({ gpus }) => gpus) && uniq(runs.map(({ gpus }) => gpus)).length > 1;
  const throughputs = [...(perGpu ? [`${throughput}_per_gpu`] : []), throughput];
  const usual = [...throughputs, ...LATENCIES.map((name) => `${name}.${stat}`), SCORE_KEY]
    .filter(isPresent)
    .filter(has);
  const metric = query.metric?.replace(/^metrics\./, "") ?? usual[0] ?? metricChoices[0] ?? null;
  return { metric, metricChoices, stat, statChoices, charted: uniq([metric, ...usual]).filter(isPresent) };
}

function cautionsOf({ runs: total }: StudyRow, all: StudyRun[], following: Dimension[]): string[] {
  const settings = uniq(following.filter(({ path }) => path[0] !== "pathParts").map(({ label }) => label));
  return [
    total > all.length
      ? `Only the latest ${formatCount(all.length)} of its ${formatCount(total)} runs are shown.`
      : null,
    loadToolsNote(all.filter(counts("study"))),
    settings.length > 0 ? `Along a curve, ${listInWords(settings)} changes too.` : null,
  ].filter(isPresent);
}

export function describeStudy(row: StudyRow, all: StudyRun[], query: StudyQuery): Study {
  const runs = all.filter(counts("study")).map(withOwnVariant);
  const found = differencesAmong(runs);
  const differing = found.differing.filter(({ path, label }) => !(path[0] === "labels" && namesRepeat(label)));
  const metrics = chooseMetrics(runs, query);
  const xChoices = differing.filter((each) => isNumeric(each, runs)).slice(-MOST_AXES);
  const split = (byLengths: boolean) => groupBy(runs, (run) => workloadOf(run, byLengths));
  const notLengths = xChoices.filter(({ key }) => !LENGTHS.includes(key));
  const x = query.x ? dimensionOf(query.x) : usualAxis(notLengths, [...split(true).values()], differing);
  // Where each workload was run once, the lengths are what the study compares.
  const comparesLengths = x
    ? LENGTHS.includes(x.key)
    : [...split(true).values()].every((own) => repeatsIn(own, differing).length === 1);
  const sorted = [...split(!comparesLengths)].map(([label, own]) => ({ label, ...curvesAlong(x, own, differing) }));

  const curvesOf = (curves: Curves): StudyCurve[] => {
    const labels = labelsOf(curves);
    return curves.groups.flatMap((group, at) =>
      group.slice(0, 1).map((first) => ({
        label: labels[at] || (labels.length > 1 ? "default" : row.name),
        hardware: first.hardware,
        points: sortBy(
          repeatsIn(group, differing).map((repeats) => pointOf(repeats, x, differing, metrics.charted)),
          [(point) => point.x ?? Number.POSITIVE_INFINITY],
        ),
      })),
    );
  };
  return {
    ...row,
    ...metrics,
    shared: Object.fromEntries(found.shared.map(({ dimension, value }) => [dimension.key, value])),
    differing: differing.map(({ key }) => key),
    x: x?.key ?? null,
    xChoices: xChoices.map(({ key }) => key),
    workloads: sorted
      .map((each) => ({ label: each.label, curves: bestFirst(curvesOf(each), metrics.metric ?? "") }))
      .sort((a, b) => compareNaturally(a.label.replace("About ", ""), b.label.replace("About ", ""))),
    leftOut: all
      .filter((run) => !countsFor("study", run))
      .map((run) => pick(run, ["id", "source", "verdict", "summary", "excluded", "cutDown"])),
    cautions: cautionsOf(
      row,
      all,
      sorted.flatMap(({ following }) => following),
    ),
  };
}
