/** What a branch is to the team: where development lands, a line that releases are cut from, or anything else. */
export const BRANCH_ROLES = ["main", "release", "other"] as const;
export type BranchRole = (typeof BRANCH_ROLES)[number];

/** Names, in which `*` stands for any text. */
export type BranchSettings = Record<"main" | "release", string[]>;

export const DEFAULT_BRANCHES: BranchSettings = { main: ["main", "master"], release: ["release/*", "release-*"] };

/** The whole name must match, so that `fork:main` and `fix/main` are not `main`. */
function matches(branch: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return branch === pattern;
  let at = branch.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at < 0 || !branch.includes(part, at) ? -1 : branch.indexOf(part, at) + part.length;
  return at >= 0 && branch.slice(at).endsWith(last);
}

export function roleOfBranch(branch: string, settings: BranchSettings): BranchRole {
  return (["main", "release"] as const).find((role) => settings[role].some((each) => matches(branch, each))) ?? "other";
}
