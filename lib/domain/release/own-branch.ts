import { BRANCH_ROLES, type BranchRole } from "@/lib/domain/runs/branches";
import { onOwnBranch } from "@/lib/domain/runs/counting";
import { compareNaturally, listInWords } from "@/lib/util/text";

export interface Branch {
  branch: string;
  branchRole: BranchRole;
}

export interface OnBranch extends Branch {
  startedAt: string;
}

export interface Part<Run, Plan> {
  runs: Run[];
  plans: Plan[];
  /** Why it may be the wrong part. */
  gaps?: string[];
}

/** Every branch that Settings calls main is one line of development. */
export function isOnBranch({ branch, branchRole }: Branch): (each: Branch) => boolean {
  return (each) => (branchRole === "main" ? each.branchRole === "main" : each.branch === branch);
}

/**
 * Of all that was posted and planned under a build's name, what is the build's own. A plan whose job named no branch
 * has an empty one and the role main, and always counts.
 */
export function ownPartOf<Run extends OnBranch, Plan extends OnBranch>(
  allRuns: Run[],
  allPlans: Plan[],
): Part<Run, Plan> {
  const tested = onOwnBranch(allRuns);
  const planned = onOwnBranch(tested.length > 0 ? allPlans.filter(({ branch }) => branch) : allPlans);
  const rank = ([first]: OnBranch[]): number => (first ? BRANCH_ROLES.indexOf(first.branchRole) : BRANCH_ROLES.length);
  // A pull request's runs must not stand in for a job on main that planned tests and posted none.
  const runs = rank(planned) < rank(tested) ? [] : tested;
  const own = runs[0] ?? planned[0];
  const isOwn = ({ branch, branchRole }: OnBranch): boolean =>
    !branch || (own?.branchRole === "main" ? branchRole === "main" : branch === own?.branch);
  return { runs, plans: allPlans.filter(isOwn) };
}

/**
 * Held against a branch, a build is what was run off that branch and off main: a pull request can report the same build
 * name as they do, and their runs must not pass for its own. `wanted` chooses among several.
 */
export function partAgainst<Run extends OnBranch, Plan extends OnBranch>(
  base: Branch,
  wanted: Branch | null,
  runs: Run[],
  plans: Plan[],
): Part<Run, Plan> {
  const partOn = (own?: Branch): Part<Run, Plan> => {
    const isOwn = own ? isOnBranch(own) : () => false;
    return { runs: runs.filter(isOwn), plans: plans.filter((plan) => !plan.branch || isOwn(plan)) };
  };
  const all = [...runs, ...plans.filter(({ branch }) => branch)];
  const isRequest = (each: Branch): boolean => each.branchRole !== "main" && !isOnBranch(base)(each);
  const others = all.filter(isRequest);
  const names = [...new Set(others.map(({ branch }) => branch))].sort(compareNaturally);
  // A job's variables need not spell a branch as its results do, so where there is no choice `wanted` need not match.
  if (wanted && (names.length !== 1 || !isRequest(wanted))) return partOn(wanted);
  if (names.length === 0) return ownPartOf(runs, plans);
  const gap = `Branches ${listInWords(names)} each report this build, so name one with headBranch or --head-branch`;
  return { ...partOn(onOwnBranch(others)[0]), gaps: names.length > 1 ? [gap] : [] };
}
