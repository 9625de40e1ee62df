/** What the runs of a bisection leave of a regression's range. */
import { sortBy } from "es-toolkit";
import { firstBadBuildOf, runRef } from "@/lib/analysis/regressions/metric-regressions";
import type { Bisection, Narrowed, Step } from "@/lib/domain/bisect/bisection";
import { isSameCommit, nameOf, shortName } from "@/lib/domain/bisect/commits";
import type { Run, RunSummary } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { buildsApart } from "./between";
import { judgeStep, type Levels } from "./judge-step";

export type BisectRun = RunSummary & Pick<Run, "commitsSinceGood" | "commitsToBad">;

/**
 * Weakest first. Git's order is exact, and a build's number is nearly so. With neither, the later test is taken to be
 * nearer the cause, as it is in any bisection. The range is true even if it is not, only wider than it need be.
 */
const ORDERS = ["tested", "numbered", "git"] as const;

interface Placed extends Step {
  run: BisectRun;
  order: (typeof ORDERS)[number];
  /** Rises toward the first bad build, on the scale of its order. */
  at: number;
  /** Set for one that is at or beyond an end, to what that end says it should be. */
  expected: "good" | "bad" | null;
}

interface Ends {
  lastGood: RunSummary | null;
  firstBad: RunSummary;
}

/** A job that tests one image after another may give them all its own commit. */
function isSameBuild(a: RunSummary, b: RunSummary | null): boolean {
  if (!a.commit || !b?.commit) return a.build !== null && a.build === b?.build;
  const isUnnamed = ({ build, commit }: RunSummary): boolean => isSameCommit(build, commit);
  return isSameCommit(a.commit, b.commit) && (a.build === b.build || isUnnamed(a) || isUnnamed(b));
}

function placeOf(run: BisectRun, { lastGood, firstBad }: Ends): Pick<Placed, "order" | "at" | "expected"> {
  // Commits that all report one version are not ordered by it.
  const isNamedAsAnEnd = [lastGood?.build, firstBad.build].includes(run.build);
  const [sinceGood, toBad] = isPresent(run.commitsToBad)
    ? [run.commitsSinceGood, run.commitsToBad]
    : isNamedAsAnEnd
      ? [null, null]
      : [buildsApart(lastGood?.build ?? null, run.build), buildsApart(run.build, firstBad.build)];
  const isOld = isSameBuild(run, lastGood) || (sinceGood ?? 1) <= 0;
  const expected = isSameBuild(run, firstBad) || (toBad ?? 1) <= 0 ? "bad" : isOld ? "good" : null;
  if (toBad === null) return { order: "tested", at: Date.parse(run.startedAt), expected };
  return { order: isPresent(run.commitsToBad) ? "git" : "numbered", at: -toBad, expected };
}

function stepsOf(runs: BisectRun[], cases: Levels[], ends: Ends): Placed[] {
  const repeats: [BisectRun, ...BisectRun[]][] = [];
  for (const run of sortBy(runs, ["startedAt", "id"])) {
    const earlier = repeats.find(([first]) => isSameBuild(run, first));
    if (earlier) earlier.push(run);
    else repeats.push([run]);
  }
  return repeats.map((own) => {
    const judged = judgeStep(own, cases);
    const run = own.find(({ id }) => id === judged.runId) ?? own[0];
    const placed = own.findLast(({ commitsToBad }) => isPresent(commitsToBad)) ?? run;
    const { commitsSinceGood, commitsToBad } = placed;
    const step = { ...runRef(run), ...judged, runIds: own.map(({ id }) => id) };
    return { ...step, run: { ...run, commitsSinceGood, commitsToBad }, ...placeOf(placed, ends) };
  });
}

const named = ({ run }: Pick<Placed, "run">): string => (run.commit ? shortName(run.commit) : nameOf(run));

/** Results that no single cause explains. They narrow nothing, since either may be the wrong one. */
function contradictions(steps: Placed[]): { steps: Placed[]; text: string }[] {
  const surprises = steps.filter(({ verdict, expected }) => expected && verdict !== "skip" && verdict !== expected);
  const inside = (verdict: Step["verdict"]): Placed[] =>
    steps.filter((step) => step.verdict === verdict && !step.expected && step.order !== "tested");
  const crossed = inside("bad").flatMap((bad) => {
    const later = inside("good").filter((good) => good.order === bad.order && good.at >= bad.at);
    const text = (good: Placed): string =>
      `${named(bad)} is bad, but the later ${named(good)} is good. Repeat them, or exclude the run that is wrong.`;
    return later[0] ? [{ steps: [bad, ...later], text: text(later[0]) }] : [];
  });
  // A regression may be over by a later commit, or have come before, so only its own ends are sure to repeat.
  const unrepeated = surprises.map((step) => ({
    steps: [step],
    text: `${named(step)} is ${step.verdict}, though it is ${step.expected === "bad" ? "not before the first bad" : "not after the last good"} build. The cause may be the machine, and not a commit.`,
  }));
  return [...unrepeated, ...crossed];
}

function commitsBetween(good: Placed | undefined, bad: Placed | undefined): number | null {
  const left = good ? good.run.commitsToBad : bad?.run.commitsSinceGood;
  if (!good || !bad || left === null) return left ?? null;
  return bad.run.commitsToBad === null ? null : (left ?? 0) - bad.run.commitsToBad;
}

function summaryOf({ lastGood, firstBad, commits }: Omit<Narrowed, "summary">): string {
  if (commits === 1 && firstBad.commit) return `Narrowed to one commit, ${shortName(firstBad.commit)}`;
  const range = lastGood ? `${nameOf(lastGood)} → ${nameOf(firstBad)}` : `${nameOf(firstBad)} or earlier`;
  return `Narrowed to ${commits === null ? "" : `${plural(commits, "commit")}: `}${range}`;
}

/** `cases` are the regression's, the worst first. */
export function bisectionOf(
  name: string,
  cases: [Levels, ...Levels[]],
  runs: BisectRun[],
  repositoryUrl: string | null,
): Bisection {
  const lastGoodOf = (own?: Levels): RunSummary | null => own?.metrics[0]?.lastGood ?? null;
  const ends = { lastGood: lastGoodOf(cases[0]), firstBad: cases[0].firstBad };
  const steps = sortBy(stepsOf(runs, cases, ends), [({ order }) => ORDERS.indexOf(order), "at"]);
  const doubts = contradictions(steps);
  const telling = steps.filter((step) => !step.expected && !doubts.some((doubt) => doubt.steps.includes(step)));
  const nearest = (verdict: "good" | "bad"): Placed | undefined =>
    sortBy(
      telling.filter((step) => step.verdict === verdict),
      [({ order }) => ORDERS.indexOf(order), ({ order, at }) => (verdict === "bad" && order !== "tested" ? -at : at)],
    ).at(-1);
  const [good, bad] = [nearest("good"), nearest("bad")];
  // The case that was run may have been last seen good in an older build than the worst case was.
  const ownGood = lastGoodOf(cases.find(({ firstBad }) => firstBad.caseId === bad?.reading?.caseId));
  const isOtherStart =
    !good && ownGood !== null && ownGood.id !== ends.lastGood?.id && !isSameBuild(ownGood, ends.lastGood);
  const left = { lastGood: good?.run ?? ownGood ?? ends.lastGood, firstBad: bad?.run ?? ends.firstBad };
  const { lastGood, firstBad, commitRange } = firstBadBuildOf(
    { ...left, recoveredIn: null, confirmedIn: null },
    repositoryUrl,
  );
  const range = { lastGood, firstBad, commitRange, commits: isOtherStart ? null : commitsBetween(good, bad) };
  const isReproduced = !doubts.some((doubt) =>
    doubt.steps.some(({ run }) => isSameBuild(run, ends.firstBad) || isSameBuild(run, ends.lastGood)),
  );
  return {
    name,
    lastGood: ends.lastGood && runRef(ends.lastGood),
    firstBad: runRef(ends.firstBad),
    narrowed: (good || bad) && isReproduced ? { ...range, summary: summaryOf(range) } : null,
    steps: steps.map(({ run: _run, order: _order, at: _at, expected: _expected, ...step }) => step),
    cautions: doubts.map(({ text }) => text),
  };
}
