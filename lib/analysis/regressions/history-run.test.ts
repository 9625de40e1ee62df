import { expect, test } from "vitest";
import { countsFor } from "@/lib/domain/runs/counting";
import { asideReason, toHistoryRun } from "./history-run";

const USUAL = { excluded: null, experiment: null, verdict: "pass", cutDown: null, branch: "main", branchRole: "main" };

test.each([
  [{}, null],
  [{ verdict: "unjudged", branch: "master" }, null],
  [{ excluded: "bad node", experiment: "revert" }, "excluded"],
  [{ experiment: "revert", verdict: "fail" }, "experiment trial"],
  [{ verdict: "fail", branch: "fix", branchRole: "other" }, "failed"],
  [{ verdict: "invalid" }, "invalid"],
  [{ branch: "fix", branchRole: "other" }, "branch fix"],
])("the page and the detector agree on %j: %s", (changes, reason) => {
  const run = { ...USUAL, ...changes };
  expect(asideReason(run)).toBe(reason);
  expect(countsFor("history", toHistoryRun(run))).toBe(reason === null);
});

test("a shortened run is aside too", () => {
  expect(asideReason({ ...USUAL, cutDown: "8 of 60,000 requests" })).toBe("cut-down");
});
