/**
 * Which runs count, for each purpose, and why one does not. The rules are data, so that `lib/store/runs/counting.ts`
 * can turn the very same ones into SQL.
 */
import { minBy } from "es-toolkit";
import type { BranchRole } from "./branches";

export interface Standing {
  excluded: string | null;
  experiment: string | null;
  study: string | null;
  bisect: string | null;
  verdict: "pass" | "fail" | "invalid" | "unjudged";
  cutDown: string | null;
  branchRole: BranchRole;
}

/** A run fits when each field named is set, or has one of the values listed. */
export type Test = { [Field in keyof Standing]?: "set" | readonly Standing[Field][] };

export const REASONS = {
  excluded: { excluded: "set" },
  trial: { experiment: "set" },
  study: { study: "set" },
  // An old build, tested late. At the end of a history it would read as a recovery or as a new regression.
  bisection: { bisect: "set" },
  failed: { verdict: ["fail"] },
  invalid: { verdict: ["invalid"] },
  // A crash ends a run early too, and that must not make it a smoke run.
  shortened: { cutDown: "set", verdict: ["pass", "unjudged"] },
  "release-branch": { branchRole: ["release"] },
  "other-branch": { branchRole: ["other"] },
} as const satisfies Record<string, Test>;
export type Reason = keyof typeof REASONS;

const ONE_OFF = ["trial", "study", "bisection"] as const;
const OFF_MAIN = ["release-branch", "other-branch"] as const;

/** What keeps a run out of each purpose. */
const PURPOSES = {
  /** Its numbers can be believed. */
  numbers: ["failed", "invalid"],
  /** Its numbers may stand for its case, on one side of a comparison or on a frontier. */
  baseline: ["failed", "invalid", "shortened"],
  /** A study's medians and charts. */
  study: ["excluded", "failed", "invalid", "shortened"],
  /** A build's verdict. Of these runs, `onOwnBranch` keeps those of one branch. */
  build: ["excluded", ...ONE_OFF],
  /** The counts and lists of the Overview and Failures. */
  tally: ["excluded", ...ONE_OFF, "shortened", "other-branch"],
  /** Accuracy, which draws each branch apart and marks a shortened run. */
  scores: ["excluded", ...ONE_OFF, "other-branch"],
  /** A line through a case's runs, which marks a failed or shortened one. */
  chart: ["excluded", ...ONE_OFF, ...OFF_MAIN],
  /** What the detector reads. It is from these that it finds which runs are shortened. */
  history: ["excluded", ...ONE_OFF, "failed", "invalid", ...OFF_MAIN],
  /** The level that later runs are held against. */
  reference: ["excluded", ...ONE_OFF, "failed", "invalid", "shortened", ...OFF_MAIN],
} as const satisfies Record<string, readonly Reason[]>;
export type Purpose = keyof typeof PURPOSES;
export const PURPOSE_NAMES = Object.keys(PURPOSES) as Purpose[];

type ReasonOf<P extends Purpose> = (typeof PURPOSES)[P][number];
type FieldsOf<R> = R extends Reason ? keyof (typeof REASONS)[R] : never;
export type StandingFor<P extends Purpose> = Pick<Standing, FieldsOf<ReasonOf<P>> & keyof Standing>;

/** A reader who asks for a branch by name gets its runs, whichever branch it is. */
export function reasonsAgainst(purpose: Purpose, { anyBranch = false } = {}): readonly Reason[] {
  const reasons: readonly Reason[] = PURPOSES[purpose];
  return anyBranch ? reasons.filter((reason) => !("branchRole" in REASONS[reason])) : reasons;
}

function fits(run: Partial<Standing>, test: Test): boolean {
  for (const name in test) {
    const field = name as keyof Standing;
    const wanted: "set" | readonly unknown[] = test[field] ?? [];
    if (wanted === "set" ? !run[field] : !wanted.includes(run[field])) return false;
  }
  return true;
}

export function whyNotCounted<P extends Purpose>(purpose: P, run: StandingFor<P>): ReasonOf<P> | null {
  const reasons: readonly ReasonOf<P>[] = PURPOSES[purpose];
  return reasons.find((reason) => fits(run, REASONS[reason])) ?? null;
}

export function countsFor<P extends Purpose>(purpose: P, run: StandingFor<P>): boolean {
  return whyNotCounted(purpose, run) === null;
}

/** `countsFor`, to filter with. */
export function counts<P extends Purpose>(purpose: P): (run: StandingFor<P>) => boolean {
  return (run) => countsFor(purpose, run);
}

interface OnBranch {
  branch: string;
  branchRole: BranchRole;
  startedAt: string;
}

/**
 * A pull request can report the same build name as the branch that it is for. So a build is its runs on main. With
 * none there, it is those of the release branch, or else of the other branch, that tested it first.
 */
export function onOwnBranch<Run extends OnBranch>(runs: Run[]): Run[] {
  const withRole = (role: BranchRole): Run[] => runs.filter(({ branchRole }) => branchRole === role);
  if (withRole("main").length > 0) return withRole("main");
  const rivals = withRole("release").length > 0 ? withRole("release") : runs;
  const first = minBy(
    rivals.toSorted((a, b) => Number(a.branch > b.branch) - Number(a.branch < b.branch)),
    ({ startedAt }) => Date.parse(startedAt),
  );
  return rivals.filter(({ branch }) => branch === first?.branch);
}
