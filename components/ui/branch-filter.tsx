"use client";

import type { ReactNode } from "react";
import { useApi } from "@/lib/client/api";
import type { QueryOf } from "@/lib/client/routes";
import { BRANCH_ROLES, type BranchRole, roleOfBranch } from "@/lib/domain/runs/branches";
import { Select } from "./filters";

const ROLES_SHOWN = {
  All: BRANCH_ROLES,
  Main: ["main"],
  "Main and releases": ["main", "release"],
} satisfies Record<string, readonly BranchRole[]>;

/** The branches that a page shows until one is chosen. */
export type UsualBranches = keyof typeof ROLES_SHOWN;

export interface BranchChoice {
  branch: string | null;
  branchRole?: string | null;
}

/** No branch can be called this: git forbids the character. */
const EVERY_BRANCH = "*";
const EVERY_ROLE = BRANCH_ROLES.join();

/** The branches that have runs in this scope, and those of them that a page leaves out unless asked. */
export function useBranches(
  scope: QueryOf<"/facets">,
  usual: UsualBranches,
  enabled = true,
): Record<"all" | "leftOut", string[]> {
  const all = useApi("/facets", { query: scope, enabled }).data?.branch ?? [];
  const settings = useApi("/settings", { enabled: usual !== "All" }).data?.branches;
  const shown: readonly BranchRole[] = ROLES_SHOWN[usual];
  return { all, leftOut: all.filter((branch) => settings && !shown.includes(roleOfBranch(branch, settings))) };
}

interface BranchFilterProps {
  value: BranchChoice;
  onChange(changes: BranchChoice): void;
  scope: QueryOf<"/facets">;
  usual: UsualBranches;
}

/** A page with "Main and releases" also offers every branch, and so must keep `branchRole` in its address. */
export function BranchFilter({ value: { branch, branchRole }, onChange, scope, usual }: BranchFilterProps): ReactNode {
  const { all, leftOut } = useBranches(scope, usual);
  const offersEvery = usual === "Main and releases";
  const value = branch ?? (offersEvery && branchRole === EVERY_ROLE ? EVERY_BRANCH : null);
  if (!value && usual !== "All" && all.length < 2 && leftOut.length === 0) return null;
  return (
    <Select
      label="Branch"
      unset={usual}
      value={value}
      options={offersEvery ? [{ value: EVERY_BRANCH, label: "All branches" }, ...all] : all}
      onChange={(chosen) =>
        onChange(
          chosen === EVERY_BRANCH
            ? { branch: null, branchRole: EVERY_ROLE }
            : { branch: chosen, ...(offersEvery && { branchRole: null }) },
        )
      }
    />
  );
}
