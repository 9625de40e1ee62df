import { expect, test } from "vitest";
import { DEFAULT_BRANCHES, roleOfBranch } from "@/lib/domain/runs/branches";
import { buildBefore, buildToReview } from "./default-sides";
import { ownPartOf } from "./own-branch";

const on = (branch: string, at = 0) => ({
  branch,
  branchRole: roleOfBranch(branch || "main", DEFAULT_BRANCHES),
  startedAt: new Date(at).toISOString(),
});

test.each([
  [["fix", "main"], ["fix", "", "master"], ["main"], ["", "master"]],
  [["fix"], ["other-fix", "fix", ""], ["fix"], ["fix", ""]],
  [["fix"], ["main", "fix"], [], ["main"]],
  [["release/1", "fix"], ["fix"], ["release/1"], []],
  [[], ["fix", ""], [], [""]],
  [[], ["fix", "other-fix"], [], ["fix"]],
])("of runs on %j and plans on %j, a build's own are %j and %j", (runs, plans, ownRuns, ownPlans) => {
  const own = ownPartOf(runs.map(on), plans.map(on));
  expect([own.runs, own.plans].map((all) => all.map(({ branch }) => branch))).toEqual([ownRuns, ownPlans]);
});

test("a review opens on main's newest build, against the last one that ran", () => {
  const build = (name: string, branch: string, runs = 1) => ({ name, runs, ...on(branch) });
  const builds = [
    build("pr", "fix"),
    build("rc2", "release/1"),
    build("empty", "main", 0),
    build("also-empty", "main", 0),
    build("rc1", "release/1"),
    build("nightly", "main"),
  ];
  expect([builds, builds.slice(0, 2), builds.slice(0, 1)].map((some) => buildToReview(some).name)).toEqual([
    "empty",
    "rc2",
    "pr",
  ]);
  expect(["empty", "rc2", "pr", "nightly"].map((name) => buildBefore(name, builds)?.name)).toEqual([
    "nightly",
    "rc1",
    "nightly",
    undefined,
  ]);
});
