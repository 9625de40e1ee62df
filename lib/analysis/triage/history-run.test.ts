import { expect, test } from "vitest";
import { isCandidate } from "@/lib/analysis/regression/reference";
import { asideReason, toHistoryRun } from "./history-run";

const USUAL = { excluded: null, experiment: null, verdict: "pass", cutDown: null, branch: "main" };

test.each([
  [{}, null],
  [{ verdict: "unjudged", branch: "master" }, null],
  [{ excluded: "bad node", experiment: "revert" }, "excluded"],
  [{ experiment: "revert", verdict: "fail" }, "experiment trial"],
  [{ verdict: "fail", branch: "fix" }, "failed"],
  [{ verdict: "invalid" }, "invalid"],
  [{ branch: "fix" }, "branch fix"],
])("the page and the detector agree on %j: %s", (changes, reason) => {
  const run = { ...USUAL, ...changes };
  expect(asideReason(run)).toBe(reason);
  expect(isCandidate(toHistoryRun(run))).toBe(reason === null);
});

test("a cut-down run is aside too", () => {
  expect(asideReason({ ...USUAL, cutDown: "8 of 60,000 requests" })).toBe("cut-down");
});
