import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import type { Build } from "./baselines";

/** The newest on main, else on a release branch, else anywhere. `builds` are newest first. */
export function buildToReview(builds: Build[]): Build | undefined {
  return BRANCH_ROLES.flatMap((role) => builds.find(({ branchRole }) => branchRole === role) ?? [])[0];
}

/** The nearest earlier build with runs: of the head's own branch if there is one, and else the likeliest to ship. */
export function buildBefore(head: string, builds: Build[]): Build | undefined {
  const at = builds.findIndex(({ name }) => name === head);
  const earlier = builds.slice(at + 1).filter(({ runs }) => runs > 0);
  const ofOwnBranch = builds[at]?.branchRole !== "main" && earlier.find(({ branch }) => branch === builds[at]?.branch);
  return ofOwnBranch || buildToReview(earlier);
}
