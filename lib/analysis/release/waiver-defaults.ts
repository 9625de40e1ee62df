/** What a waiver covers when whoever made it did not say. */
import type { SampleEvidence } from "@/lib/analysis/samples/release";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { PROBLEMS, type ProblemKind } from "@/lib/domain/release/constants";
import { groupBy } from "@/lib/util/collections";
import { judgePair } from "./judge-pair";
import { pairRuns } from "./pair";

/** For a line of a waive list, or a test that has never run: the ways of giving no numbers. */
export const NO_RESULT: ProblemKind[] = ["failed", "invalid", "missing"];

/** With nothing to be seen, the problem must be one that only some other comparison shows. */
const AGAINST_SOME_BASE: ProblemKind[] = ["regressed", "invalid", "missing", "incomparable"];

export interface ScopeHistory {
  /** The latest runs of each case in the waiver's scope, newest first. */
  runs: ReleaseRun[];
  /** Each recent baseline's runs in that scope. */
  baselines: ReleaseRun[][];
  /** The build that a review would open on. */
  newestBuild: string | null;
  samples?: SampleEvidence;
}

function problemsOf(head: ReleaseRun[], bases: ReleaseRun[][], samples?: SampleEvidence): ProblemKind[] {
  const pairs = bases.flatMap((base) => pairRuns(base, head));
  const found = pairs.flatMap((pair) => judgePair({ ...pair, samples }, [])?.problems.map(({ kind }) => kind) ?? []);
  return head.some(({ regressed, verdict }) => regressed && verdict !== "fail" && verdict !== "invalid")
    ? [...found, "regressed"]
    : found;
}

/** What is wrong in the latest builds. If nothing is, as with a flaky crash, it is what was last wrong before them. */
export function whatIsWrong({ runs, baselines, newestBuild, samples }: ScopeHistory): ProblemKind[] {
  if (runs.length === 0) return NO_RESULT;
  const lines = [...groupBy(runs, ({ caseId, branchRole }) => `${caseId} ${branchRole}`).values()].map((own) => ({
    caseId: own[0]?.caseId,
    role: own[0]?.branchRole,
    builds: [...groupBy(own, ({ build, id }) => build ?? id).values()],
  }));
  const baselinesByCase = baselines.map((frozen) => groupBy(frozen, ({ caseId }) => caseId));
  const wrongAt = (age: number, onPullRequests: boolean): ProblemKind[] =>
    lines
      .filter(({ role }) => (role === "other") === onPullRequests)
      .flatMap(({ caseId = "", builds }) => {
        const [head, before = []] = builds.slice(age);
        // An old build held against today's baselines would only show that things have improved since.
        const frozen = age === 0 ? baselinesByCase.map((each) => each.get(caseId) ?? []) : [];
        return head ? problemsOf(head, [before, ...frozen], samples) : [];
      });
  const isMissing =
    newestBuild !== null &&
    lines.some(({ role, builds }) => role === "main" && !builds.some(([run]) => run?.build === newestBuild));
  let found: ProblemKind[] = isMissing ? ["missing", ...wrongAt(0, false)] : [];
  const oldest = Math.max(...lines.map(({ builds }) => builds.length));
  for (let age = 0; found.length === 0 && age < oldest; age++) {
    found = wrongAt(age, false);
    if (found.length === 0) found = wrongAt(age, true);
  }
  return found.length > 0 ? PROBLEMS.filter((kind) => found.includes(kind)) : AGAINST_SOME_BASE;
}
