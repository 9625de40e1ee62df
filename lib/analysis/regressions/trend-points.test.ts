import { expect, test } from "vitest";
import { positionOf } from "@/lib/domain/runs/position";
import { latestFailures, trendPoints } from "./trend-points";

const timeOf = (day) => new Date(Date.UTC(2026, 0, day)).toISOString();
const run = (buildDay, day, more = {}) => ({
  id: `${buildDay} ${day}`,
  position: positionOf(timeOf(day), timeOf(buildDay)),
  startedAt: timeOf(day),
  branchRole: "main",
  verdict: "pass",
  ...more,
});
const daysDrawn = (...runs) =>
  trendPoints(runs.map((each) => ({ run: each, judgement: {} }))).map(({ drawnAt }) => new Date(drawnAt).getUTCDate());

test("a late run of an old build is drawn with that build, and other runs when they started", () => {
  expect(daysDrawn(run(1, 1), run(2, 2), run(2, 9), run(3, 3), run(3, 4))).toEqual([1, 2, 2, 3, 4]);
  expect(daysDrawn(run(1, 1), run(2, 9), run(3, 3))).toEqual([1, 2, 3]);
});

test("a run that does not count moves no other", () => {
  expect(daysDrawn(run(1, 1), run(1, 5), run(3, 3, { branchRole: "other" }))).toEqual([1, 5, 3]);
});

test("only a full run on main ends a row of failures", () => {
  const failing = [run(1, 1), run(2, 2, { verdict: "invalid" }), run(3, 3, { verdict: "fail" })];
  const aside = [{ cutDown: "It ran 8." }, { branchRole: "other" }, { excluded: "Faulty" }, { experiment: "e" }];
  expect(latestFailures([...failing, ...aside.map((more) => run(4, 4, more))])).toMatchObject({
    latestFailure: { runId: "3 3", verdict: "fail" },
    failedInARow: 2,
  });
  expect(latestFailures([...failing, run(4, 4)])).toEqual({ latestFailure: null, failedInARow: 0 });
});
