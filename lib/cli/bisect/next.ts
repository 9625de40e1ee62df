import { minBy } from "es-toolkit";
import { note, printJson } from "@/lib/cli/terminal";
import type { Bisection } from "@/lib/domain/bisect/bisection";
import { nameOf, shortName } from "@/lib/domain/bisect/commits";
import { plural } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { commitsBetween, isAncestor, isCheckout, isMerge, resolve, subjectOf } from "./git";

type End = Bisection["firstBad"];

/** A build with no commit may be named for a tag. */
export const commitOf = (end: End | null): string | null => resolve(end?.commit ?? end?.build);

function endIn(end: End | null, which: string): string {
  if (!end) throw new Problem(422, "This regression has no last good build to start from.");
  const commit = commitOf(end);
  if (commit) return commit;
  throw new Problem(
    422,
    end.commit
      ? `This checkout lacks the ${which} commit, ${end.commit}. Fetch it, with --unshallow if the clone is shallow.`
      : `The ${which} build, ${nameOf(end)}, was posted with no commit. Edit run ${end.runId} to give it one.`,
  );
}

/** The commits that may have caused it, oldest first, and the last good one before them. */
function suspectsOf({ lastGood, firstBad, steps }: Bisection): { good: string; suspects: string[]; skipped: string[] } {
  if (!isCheckout()) throw new Problem(422, "Run this in a git checkout of the code under test.");
  const [good, bad] = [endIn(lastGood, "last good"), endIn(firstBad, "first bad")];
  if (good === bad)
    throw new Problem(
      422,
      `The last good and first bad runs are of one commit, ${shortName(bad)}, so no commit is the cause.`,
    );
  if (!isAncestor(good, bad))
    throw new Problem(
      422,
      `In this checkout the last good commit, ${shortName(good)}, is no ancestor of the first bad, ${shortName(bad)}.`,
    );
  const line = [good, ...commitsBetween(good, bad)];
  const verdicts = new Map(steps.map((step) => [commitOf(step), step.verdict]));
  const from = Math.max(
    0,
    line.findLastIndex((commit) => verdicts.get(commit) === "good"),
  );
  const to = line.findIndex((commit) => verdicts.get(commit) === "bad" || commit === bad);
  if (from >= to)
    throw new Problem(
      422,
      `The results contradict each other: ${shortName(line[to] ?? bad)} is bad, and ${shortName(line[from] ?? good)} is good, which is not before it. Repeat them, or exclude the run that is wrong.`,
    );
  const suspects = line.slice(from + 1, to + 1);
  return { good: line[from] ?? good, suspects, skipped: suspects.filter((commit) => verdicts.get(commit) === "skip") };
}

const described = (commit: string): string => `${shortName(commit)} ${subjectOf(commit)}`;

/** Only the commit goes to standard output, so that `git checkout $(…)` works. */
export function printNext(bisection: Bisection, asJson: boolean): void {
  const { good, suspects, skipped } = suspectsOf(bisection);
  const untested = [...suspects.slice(0, -1).entries()].filter(([, commit]) => !skipped.includes(commit));
  const next = minBy(untested, ([at]) => Math.abs(at + 1 - suspects.length / 2))?.[1] ?? null;
  const [bad = good, cause = null] = [suspects.at(-1), suspects.length === 1 ? suspects[0] : null];
  if (asJson) return printJson({ next, cause, good, bad, commits: suspects.length, skipped });
  for (const caution of bisection.cautions) note(`Warning: ${caution}`);
  if (next) {
    const tests = plural(Math.ceil(Math.log2(suspects.length)), "test");
    note(
      `${plural(suspects.length, "commit")} may have caused it, from good ${shortName(good)} to bad ${shortName(bad)}: about ${tests} more.`,
    );
    note(`Next: ${described(next)}`);
    console.log(next);
  } else if (cause) {
    note(`The first bad commit is ${described(cause)}`);
    if (isMerge(cause))
      note(`It is a merge. To go on inside it: git bisect start ${shortName(cause)} ${shortName(good)}`);
  } else {
    note(`Only skipped commits are left to test. The first bad commit is one of these ${suspects.length}:`);
    for (const commit of suspects) note(`  ${described(commit)}`);
  }
}
