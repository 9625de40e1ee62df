import { expect, test } from "vitest";
import { DEFAULT_BRANCHES, roleOfBranch } from "./branches";
import { onOwnBranch, whyNotCounted } from "./counting";

const USUAL = { excluded: null, experiment: null, verdict: "pass", cutDown: null, branchRole: "main" };

test.each([
  ["tally", {}, null],
  ["tally", { branchRole: "release" }, null],
  ["tally", { branchRole: "other" }, "other-branch"],
  ["tally", { cutDown: "10 requests" }, "shortened"],
  ["tally", { cutDown: "10 requests", verdict: "fail" }, null],
  ["tally", { excluded: "bad node", verdict: "fail" }, "excluded"],
  ["reference", { branchRole: "release" }, "release-branch"],
  ["reference", { verdict: "invalid" }, "invalid"],
  ["build", { experiment: "revert" }, "trial"],
])("for a %s, %j gives %s", (purpose, run, reason) => {
  expect(whyNotCounted(purpose, { ...USUAL, ...run })).toBe(reason);
});

test.each([
  ["master", "main"],
  ["release/1.3", "release"],
  ["release-2", "release"],
  ["fork:main", "other"],
  ["fix/release/1.3", "other"],
  ["maintenance", "other"],
])("by default %s is %s", (branch, role) => {
  expect(roleOfBranch(branch, DEFAULT_BRANCHES)).toBe(role);
});

test("a star stands for any text, and the parts around it may not overlap", () => {
  const roles = ["v1.x", "v1.2.x", "v.x", "v1", "aba", "abba"].map((name) =>
    roleOfBranch(name, { main: [], release: ["v*.*.x", "ab*ba"] }),
  );
  expect(roles).toEqual(["other", "release", "other", "other", "other", "release"]);
});

test.each([
  [
    ["pr-1", "release/1", "master", "main"],
    ["master", "main"],
  ],
  [["pr-1", "release/2", "release/1"], ["release/2"]],
  [
    ["pr-2", "pr-1", "pr-2"],
    ["pr-2", "pr-2"],
  ],
  [[], []],
])("a build that ran on %j is its runs on %j", (branches, own) => {
  const runs = branches.map((branch, day) => ({
    branch,
    branchRole: roleOfBranch(branch, DEFAULT_BRANCHES),
    startedAt: `2026-01-0${day + 1}`,
  }));
  expect(onOwnBranch(runs).map(({ branch }) => branch)).toEqual(own);
});
