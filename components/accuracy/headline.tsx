import { sum, uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { Key } from "@/components/charts/legend";
import { Link } from "@/components/ui/link";
import { runLink } from "@/lib/client/links";
import type { Accuracy, LatestEval } from "@/lib/domain/accuracy/accuracy";
import type { EvalStatus } from "@/lib/domain/accuracy/statuses";
import { formatCount, plural } from "@/lib/util/display";
import { describeSamples, scoreValue } from "./score-series";

const PROBLEM_WORDS: Partial<Record<EvalStatus, string>> = {
  below: "is below its threshold",
  dropped: "lost accuracy under load",
  failed: "failed its latest eval",
  invalid: "has an invalid latest eval",
  unscored: "has no score in its latest run",
};

function nameOf({ model, hardware, branch }: LatestEval, namesBranch: boolean): string {
  return `${model ?? "A run with no model"} on ${hardware ?? "no hardware"}${namesBranch ? ` (${branch})` : ""}`;
}

export function hasBranches({ models, problems, onOtherBranches }: Accuracy): boolean {
  const standings = [...problems, ...models.flatMap(({ panels }) => panels.map(({ standing }) => standing))];
  return onOtherBranches || uniq(standings.map(({ branch }) => branch)).length > 1;
}

function describeProblem(problem: LatestEval, accuracy: Accuracy): string {
  return `${nameOf(problem, hasBranches(accuracy))} ${PROBLEM_WORDS[problem.status]}`;
}

/** For the legend of a chart that stands alone, where a line of good scores would hide a crash that followed them. */
export function WorstEval({ accuracy }: { accuracy: Accuracy }): ReactNode {
  const [worst] = accuracy.problems;
  if (!worst) return null;
  return (
    <Key sample={null}>
      <Link className="text-bad hover:underline" href={runLink(worst.id)}>
        {describeProblem(worst, accuracy)}
      </Link>
    </Key>
  );
}

export function headerOf(accuracy: Accuracy): { answer: string; detail?: string } {
  const { counts, problems, tightest } = accuracy;
  const [worst, total] = [problems[0], sum(Object.values(counts))];
  if (worst)
    return {
      answer: describeProblem(worst, accuracy),
      detail: `${formatCount(problems.length)} of ${plural(total, "latest eval")} ${problems.length === 1 ? "needs" : "need"} attention.`,
    };
  if (total === 0) return { answer: "No scores to show" };
  const unproved = [
    counts.ungated > 0 && `No threshold is set for ${plural(counts.ungated, "score")}.`,
    counts.shortened > 0 && `${plural(counts.shortened, "case")} had only shortened runs.`,
  ].filter(Boolean);
  if (!tightest?.score) return { answer: "No full score has a threshold to meet", detail: unproved.join(" ") };
  const { score } = tightest;
  const closest = `The tightest is ${nameOf(tightest, hasBranches(accuracy))}: ${scoreValue(score)} against a threshold of ${score.threshold} (${describeSamples(score)}).`;
  return {
    answer:
      counts.meets === 1
        ? "The latest gated score meets its threshold"
        : `All ${formatCount(counts.meets)} latest gated scores meet their thresholds`,
    detail: [closest, ...unproved].join(" "),
  };
}
