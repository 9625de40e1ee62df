import { BRANCH_ROLES, type BranchRole } from "@/lib/domain/runs/branches";
import { onOwnBranch } from "@/lib/domain/runs/counting";

interface OnBranch {
  branch: string;
  branchRole: BranchRole;
  startedAt: string;
}

/**
 * Of all that was posted and planned under a build's name, what is the build's own. A plan whose job named no branch
 * has an empty one and the role main, and always counts.
 */
export function ownPartOf<Run extends OnBranch, Plan extends OnBranch>(
  allRuns: Run[],
  allPlans: Plan[],
): { runs: Run[]; plans: Plan[] } {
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
