import { uniq, uniqBy } from "es-toolkit";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { Score } from "@/lib/domain/runs/run";
import { listInWords } from "@/lib/util/text";

export type Chosen = { score: Score; problem?: undefined } | { score: null; problem: string };

export function scoreName({ task, filter, metric }: Pick<Score, "task" | "filter" | "metric">): string {
  return [task, filter, metric].filter(Boolean).join("/");
}

const same = (a: string | null, b: string | undefined): boolean =>
  !b || (a ?? "none").toLowerCase() === b.toLowerCase();
const preferring = (scores: Score[], wanted: (score: Score) => boolean): Score[] =>
  scores.some(wanted) ? scores.filter(wanted) : scores;

/** The rows of the one measure that is meant, in every phase. */
function rowsMeant(scores: Score[], wanted: string | null): Score[] | string {
  if (scores.length === 0) return "There is no score. Post lm-eval's results file or its printed table";
  const [task, filter, metric] = wanted?.split("/").map((part) => part.trim()) ?? [];
  const gsm8k = preferring(scores, (score) => /^gsm8k/i.test(score.task));
  const ofTask = task
    ? scores.filter((score) => same(score.task, task) && same(score.filter, filter) && same(score.metric, metric))
    : preferring(gsm8k, (score) => score.task === "gsm8k");
  const offered = (rows: Score[]): string => listInWords(uniq(rows.map(accuracyMetricOf)));
  if (ofTask.length === 0) return `There is no score for ${wanted}, only ${offered(scores)}`;
  const rows =
    uniq(ofTask.map((score) => score.task)).length === 1
      ? preferring(ofTask, (score) => score.filter === "flexible-extract")
      : ofTask;
  return uniq(rows.map(scoreName)).length === 1
    ? rows
    : `There is no telling which score is meant, of ${offered(rows)}. Give accuracyMetric`;
}

/** `phase` is `final` for the score that stands for the run: the one after the load, or the one with no phase. */
export function chooseScore(scores: Score[], wanted: string | null, phase: "before" | "after" | "final"): Chosen {
  const rows = rowsMeant(scores, wanted);
  if (typeof rows === "string") return { score: null, problem: rows };
  const inPhase =
    phase === "final"
      ? preferring(rows, (row) => row.phase === "after").filter((row) => row.phase !== "before")
      : rows.filter((row) => row.phase === phase);
  const [score, ...others] = uniqBy(inPhase, (row) => row.value);
  const name = rows[0]?.task;
  if (!score)
    return {
      score: null,
      problem: `There is no ${name} score from ${phase === "before" ? "before" : "after"} the load`,
    };
  if (others.length > 0)
    return {
      score: null,
      problem: `There are ${others.length + 1} different ${name} scores and no telling which is meant. Name their files before and after, or post them apart`,
    };
  return score.value === null ? { score: null, problem: `The ${name} score is not a number` } : { score };
}
