/** What each eval says, and which are still the last word on their case. */
import { pick } from "es-toolkit";
import { chooseScore, scoreName } from "@/lib/analysis/gates/choose-score";
import { isAbove } from "@/lib/analysis/gates/gate";
import type { EvalRun, LatestEval, ScorePoint } from "@/lib/domain/accuracy/accuracy";
import { EVAL_STATUSES, isProblem } from "@/lib/domain/accuracy/statuses";
import { scoreThreshold } from "@/lib/domain/gates/metric-limits";
import { caseDetail } from "@/lib/domain/runs/case-label";
import { whyNotCounted } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import type { Gate, Score } from "@/lib/domain/runs/run";
import { testKey } from "@/lib/domain/runs/test-name";
import { groupBy } from "@/lib/util/collections";
import { formatApart } from "@/lib/util/display";
import { compareText } from "@/lib/util/text";

export interface Eval {
  run: EvalRun;
  score: Score | null;
  /** The score's name, in which a task's local copy is that task. */
  measure: string | null;
  /** Its hardware and branch. All the main branches are one. */
  panel: string;
  shown: LatestEval;
}

/** A load's own trouble says nothing of the eval that ran beside it. */
const GATES_OF_LOAD: Gate["name"][] = ["error_rate", "accounting", "limits"];

function scoreOf(run: EvalRun, wanted: string | undefined): Score | null {
  if (!wanted && run.gatedScore) return run.gatedScore;
  const name = wanted ?? (run.scores[0] && scoreName(run.scores[0]));
  const rows = run.scores.filter((score) => scoreName(score) === name);
  return chooseScore(rows, null, "final").score;
}

function measured(run: EvalRun, score: Score, value: number) {
  // A threshold is of the gated score, and says nothing of the run's other ones.
  const threshold =
    run.gatedScore && scoreName(run.gatedScore) === scoreName(score) && !score.lowerIsBetter
      ? scoreThreshold(run)
      : null;
  const underFullSize = score.samples !== null && run.fullSize.samples !== null && score.samples < run.fullSize.samples;
  return {
    ...pick(score, ["stderr", "samples"]),
    fullSamples: score.fullSamples ?? run.fullSize.samples,
    value,
    threshold,
    margin: threshold === null ? null : value - threshold,
    below: threshold !== null && isAbove(threshold, value),
    limited: score.limit !== undefined || underFullSize || Boolean(run.cutDown?.match(/sample|limit/)),
  };
}

function judge(run: EvalRun, point: ScorePoint | null): Pick<LatestEval, "status" | "reason"> {
  if (point?.below && point.threshold !== null) {
    const value = formatApart(point.value, point.threshold, 3);
    return { status: "below", reason: `It scored ${value}, below the threshold of ${point.threshold}` };
  }
  const drop = run.failedGates.find(({ name }) => name === "accuracy_drop");
  if (drop) return { status: "dropped", reason: drop.reason };
  const limitsScore = run.max?.[SCORE_KEY] !== undefined || run.min?.[SCORE_KEY] !== undefined;
  const onlyLoadFailed =
    point && run.hasLoad && !limitsScore && run.failedGates.every(({ name }) => GATES_OF_LOAD.includes(name));
  if (run.verdict === "fail" && !onlyLoadFailed) return { status: "failed", reason: run.summary };
  if (run.verdict === "invalid") return { status: "invalid", reason: run.summary };
  if (whyNotCounted("baseline", run) === "shortened") return { status: "shortened", reason: null };
  if (!point) return { status: "unscored", reason: "The latest run has no score" };
  return { status: point.threshold === null ? "ungated" : "meets", reason: null };
}

export function evalOf(run: EvalRun, wanted: string | undefined): Eval {
  const score = scoreOf(run, wanted);
  const { id, caseId, build, branch, test, startedAt, hardware, model } = run;
  const about = { id, caseId, build, branch, test, startedAt, hardware, setup: caseDetail({ ...run, kind: "perf" }) };
  const point = score && score.value !== null ? { ...about, ...measured(run, score, score.value) } : null;
  return {
    run,
    score,
    measure: point && score && scoreName({ ...score, task: score.task.replace(/^gsm8k_local$/, "gsm8k") }),
    panel: JSON.stringify([hardware, run.branchRole === "main" ? null : branch]),
    shown: { ...about, model, ...judge(run, point), score: point },
  };
}

export function worstFirst({ shown: a }: Eval, { shown: b }: Eval): number {
  const room = ({ score }: LatestEval): number => score?.margin ?? score?.value ?? 0;
  return (
    EVAL_STATUSES.indexOf(a.status) - EVAL_STATUSES.indexOf(b.status) ||
    room(a) - room(b) ||
    compareText(b.startedAt, a.startedAt) ||
    compareText(a.id, b.id)
  );
}

/**
 * The points of a sweep each carry its one eval. One is kept: the worst, else the point that stands for the others, else
 * (once that one is excluded) a copy.
 */
export function onceEach(evals: Eval[]): Eval[] {
  const evalKey = ({ run, score, panel }: Eval): string =>
    `${run.uploadId} ${run.model} ${panel} ${JSON.stringify(score)}`;
  const shared = new Set(evals.filter(({ run }) => run.scoresShared).map(evalKey));
  if (shared.size === 0) return evals;
  const rank = ({ shown }: Eval): number => EVAL_STATUSES.indexOf(shown.status);
  return [...groupBy(evals, evalKey)].flatMap(([key, own]) => {
    if (!shared.has(key)) return own;
    const owners = Math.max(1, own.filter(({ run }) => !run.scoresShared).length);
    return own
      .sort(
        (a, b) =>
          rank(a) - rank(b) ||
          Number(a.run.scoresShared) - Number(b.run.scoresShared) ||
          compareText(a.run.caseId, b.run.caseId),
      )
      .slice(0, owners);
  });
}

/** A test with no load is one case, even where it is run on several of these. */
const SERVED = ["model", "precision", "framework"] as const;
const DEPLOYMENT_FIELDS = CASE_FIELDS.filter((field) => !["kind", "concurrency", "requestRate"].includes(field));

function agree(field: (typeof CASE_FIELDS)[number], a: EvalRun, b: EvalRun): boolean {
  return field === "model" ? modelKey(a.model ?? "") === modelKey(b.model ?? "") : a[field] === b[field];
}

/** Whether two runs on one hardware and branch did the same work. */
export function repeats(one: Eval, other: Eval): boolean {
  const [a, b] = [one.run, other.run];
  const sameTest = (): boolean => !a.test || !b.test || testKey(a.test) === testKey(b.test);
  if (a.caseId === b.caseId)
    return sameTest() && SERVED.every((field) => a[field] === null || b[field] === null || agree(field, a, b));
  // A crash may leave too little to name its case.
  if (!other.measure) {
    if (a.test && b.test && sameTest() && (a.stressStage || b.model === null)) return true;
    if (CASE_FIELDS.every((field) => b[field] === null || agree(field, a, b))) return sameTest();
  }
  // A stress stage picks its concurrency anew, and a sweep's one eval outlasts a change in its points.
  const moves = (a.stressStage && b.stressStage) || (a.scoresShared && b.hasLoad) || (b.scoresShared && a.hasLoad);
  return moves && a.uploadId !== b.uploadId && DEPLOYMENT_FIELDS.every((field) => agree(field, a, b)) && sameTest();
}

function replaces(later: Eval, earlier: Eval): boolean {
  if (later.run.position <= earlier.run.position || !repeats(later, earlier)) return false;
  if (later.shown.status === "shortened")
    return earlier.shown.status === "shortened" && later.measure === earlier.measure;
  if (!earlier.measure) return true;
  // A smoke run is not known as shortened in a case that has never passed in full.
  const isSmaller = (later.score?.samples ?? Number.POSITIVE_INFINITY) * 2 < (earlier.score?.samples ?? 0);
  return later.measure === earlier.measure && !(isSmaller && isProblem(earlier.shown.status));
}

/**
 * Each case's latest eval, worst first. A run with no score takes no score's place, so that a crash cannot hide a
 * score that is below its threshold: both are given.
 */
export function standingEvals(evals: Eval[]): Eval[] {
  const standing = [...groupBy(evals, ({ panel }) => panel).values()].flatMap((own) => {
    const newestFirst = own.sort((a, b) => compareText(b.run.position, a.run.position));
    return own.filter((earlier) => !newestFirst.some((later) => replaces(later, earlier)));
  });
  return onceEach(standing).sort(worstFirst);
}

/** Leaves out a good score that a crash has followed, and a shortened run of a case that has a full one. */
export function lastWords(standing: Eval[]): Eval[] {
  const unscored = standing.filter(({ measure, shown }) => !measure && isProblem(shown.status));
  const full = standing.filter(({ shown }) => shown.status !== "shortened");
  return standing.filter((each) => {
    if (isProblem(each.shown.status)) return true;
    const others = each.shown.status === "shortened" ? full : unscored;
    return !others.some((other) => other.panel === each.panel && repeats(each, other));
  });
}
