/** Every task's score on the two sides of a case, besides the gated one, which is judged as a headline metric. */
import { maxBy, partition, sumBy, uniq } from "es-toolkit";
import type { Reading } from "@/lib/analysis/regressions/detector/headline";
import { changeOf, marginOf, statusOf } from "@/lib/analysis/regressions/detector/margin";
import { noiseOf } from "@/lib/analysis/regressions/detector/noise";
import { whyShortened } from "@/lib/analysis/regressions/detector/shortened";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import type { ComparedMetric } from "@/lib/domain/release/comparison";
import { excessOf, TASK_SCORE } from "@/lib/domain/release/comparison-terms";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import type { Score } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";

/** This many tasks that begin alike, such as `mmlu_anatomy`, are taken for the subjects of one benchmark. */
const LEAST_SUBJECTS = 5;
const MOST_SUBJECTS_SHOWN = 3;

interface Scored extends Reading {
  score: Score;
}

/** One task, filter and metric. */
interface Measure {
  name: string;
  score: Score;
  base: Scored[];
  head: Scored[];
}

const scored = (run: Reading["run"], score: Score, value: number): Scored => ({ run: { ...run, score }, score, value });
const nameOf = ({ score }: Scored): string => accuracyMetricOf(score);
const taskOf = ({ score }: Measure): string => score.task;
const middleOf = (readings: Scored[]): number => median(readings.map(({ value }) => value));

/** A score from before the load says nothing of how the server came through it. */
function finalScores(of: ReleaseRun): Scored[] {
  const all = of.scores.length > 0 ? of.scores : [of.gatedScore].filter(isPresent);
  if (all.length === 0) return [];
  const run = toHistoryRun(of);
  const afterLoad = new Set(all.filter(({ phase }) => phase === "after").map(accuracyMetricOf));
  return all
    .filter((score) => (score.phase ? score.phase === "after" : !afterLoad.has(accuracyMetricOf(score))))
    .flatMap((score) => (score.value === null ? [] : scored(run, score, score.value)));
}

/** What the base measured. A head's score on too few samples does not count. */
function measuresOf(base: Scored[], head: Scored[]): Measure[] {
  const ofHead = groupBy(head, nameOf);
  const sized = ({ score }: Scored) => ({ score, requests: null, fullSize: { requests: null, samples: null } });
  return [...groupBy(base, nameOf)].flatMap(([name, own]) => {
    const full = (ofHead.get(name) ?? []).filter((each) => !whyShortened(sized(each), own.map(sized)));
    return own[0] ? [{ name, score: own[0].score, base: own, head: full }] : [];
  });
}

/** Each task's benchmark: its outermost group, or the name that it shares with many others, or itself. */
function benchmarksOf(scores: Score[]): (task: string) => string {
  const groups = new Map(scores.flatMap(({ task, group }) => (group ? [[task, group]] : [])));
  const outermost = (task: string, depth = 0): string => {
    const group = groups.get(task);
    return group && depth < groups.size ? outermost(group, depth + 1) : task;
  };
  const stemOf = (task: string): string => task.split("_", 1)[0] ?? task;
  const alike = groupBy(uniq(scores.map(({ task }) => outermost(task))), stemOf);
  return (task) => {
    const top = outermost(task);
    return (alike.get(stemOf(top))?.length ?? 0) >= LEAST_SUBJECTS ? stemOf(top) : top;
  };
}

/** A benchmark with no row of its own gets the mean of its subjects, which shows a small fall in all of them. */
function meansOf(benchmark: string, subjects: Measure[]): Measure[] {
  const groups = new Set(subjects.map(({ score }) => score.group));
  const leaves = subjects.filter((each) => !groups.has(taskOf(each)));
  return [...groupBy(leaves, ({ score }) => accuracyMetricOf({ ...score, task: benchmark }))].flatMap(([name, own]) => {
    const [first] = own;
    if (!first || own.length < LEAST_SUBJECTS) return [];
    const weightOf = ({ score }: Measure): number => score.samples ?? 1;
    const total = sumBy(own, weightOf);
    const meanOf = (side: "base" | "head"): Scored[] => {
      const value = sumBy(own, (each) => weightOf(each) * middleOf(each[side])) / total;
      const variance = sumBy(own, (each) => (weightOf(each) * (each[side][0]?.score.stderr ?? Number.NaN)) ** 2);
      const [stderr, samples] = [Math.sqrt(variance) / total || null, first.score.samples && total];
      return first[side].slice(0, 1).map(({ run, score }) => scored(run, { ...score, stderr, samples }, value));
    };
    return [{ name, score: { ...first.score, task: benchmark }, base: meanOf("base"), head: meanOf("head") }];
  });
}

/** Null for a subject whose error is unknown, since a few hundred questions are far noisier than the default allows. */
function judge({ name, score, base, head }: Measure, among: number, isSubject: boolean): ComparedMetric | null {
  const [reference, value, better] = [
    middleOf(base),
    middleOf(head),
    score.lowerIsBetter ? "lower" : "higher",
  ] as const;
  const margin = marginOf({ metric: SCORE_KEY, better, reference, base, head }, noiseOf([], SCORE_KEY, null));
  if (isSubject && !margin.usesStandardError) return null;
  // The worst of many scores lies further out by chance. This takes the detector's 2.5 standard errors to 3.8 for 57.
  const limit = margin.limit * Math.sqrt(1 + (2 * Math.log(among)) / 2.5 ** 2);
  const change = changeOf(value, reference);
  const status = statusOf(change ?? (value - reference) / Math.abs(reference), limit, better);
  return { metric: TASK_SCORE + name, base: reference, head: value, change, limit, status };
}

const isRegressed = ({ status }: ComparedMetric): boolean => status === "regressed";

/**
 * A benchmark gives one row, for its most telling filter and metric. Its subjects show only if they fell and it did
 * not. `gated` names the measure that is judged elsewhere.
 */
export function compareTasks(
  baseRuns: ReleaseRun[],
  headRuns: ReleaseRun[],
  gated: { name: string; regressed: boolean } | null,
): { metrics: ComparedMetric[]; lacking: string[] } {
  const base = baseRuns.flatMap(finalScores);
  if (base.length === 0) return { metrics: [], lacking: [] };
  const measures = measuresOf(base, headRuns.flatMap(finalScores));
  const isShared = ({ head }: Measure): boolean => head.length > 0;
  const benchmarkOf = benchmarksOf(measures.map(({ score }) => score));
  const benchmarks = [...groupBy(measures, (each) => benchmarkOf(taskOf(each)))].map(([name, own]) => {
    const shared = own.filter(isShared);
    const [whole, subjects] = partition(shared, (each) => taskOf(each) === name);
    const present = new Set(shared.map(taskOf));
    // A printed table may give a group's row without its subjects.
    const owed = whole.length > 0 && subjects.length === 0 ? own.filter(({ score }) => !score.group) : own;
    const absent = uniq(owed.map(taskOf)).filter((task) => !present.has(task));
    return {
      whole: whole.length > 0 ? whole : meansOf(name, subjects),
      subjects,
      lacking: shared.length === 0 || absent.includes(name) ? [name] : absent,
    };
  });
  const ungated = (all: Measure[]): Measure[] => all.filter(({ name }) => name !== gated?.name);
  const wholes = sumBy(benchmarks, ({ whole }) => whole.length);
  const all = wholes + sumBy(benchmarks, ({ subjects }) => subjects.length);
  const metrics = benchmarks.flatMap(({ whole, subjects }) => {
    const rows = ungated(whole).flatMap((each) => judge(each, wholes, false) ?? []);
    const isGated = ungated(whole).length < whole.length;
    if (isGated && gated?.regressed) return [];
    const worst = maxBy(rows.filter(isRegressed), excessOf);
    if (worst) return [worst];
    const fallen = ungated(subjects)
      .flatMap((each) => judge(each, all, subjects.length >= LEAST_SUBJECTS) ?? [])
      .filter(isRegressed)
      .sort((a, b) => excessOf(b) - excessOf(a));
    return [...fallen.slice(0, MOST_SUBJECTS_SHOWN), ...(isGated ? [] : [maxBy(rows, excessOf)].filter(isPresent))];
  });
  return { metrics, lacking: benchmarks.flatMap(({ lacking }) => lacking) };
}
