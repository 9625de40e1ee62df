import { expect, test } from "vitest";
import { levelStarts } from "./levels";

const times = (count: number, log: number): number[] => Array(count).fill(log);

test.each([
  ["three runs beyond the gap start a level", [0, 0, 0, 5, 5, 5], [0, 3]],
  ["three runs at the gap do not", [0, 0, 0, 4, 4, 4], [0]],
  ["three runs at the gap from a level that is split do not", [-1, -1, 1, 1, 4, 4, 4], [0]],
  ["runs on both sides do not", [0, 0, 0, 9, -9, 9], [0]],
  ["a level needs three runs before it can end", [0, 0, 0, 9, 9, 9, 18, 18, 18], [0, 3, 6]],
  ["a level that is soon left keeps two runs", [0, 0, 0, 0, 9, 9, 30, 30, 30, 30], [0, 4, 6]],
  ["half of the runs being near is not enough", [0, 10, 10, 0, 10, 10, 10], [0, 4]],
  ["one run on the way is not a level", [0, 0, 0, 0, 9, 30, 30, 30, 30], [0, 4]],
  ["a first run that noise kept inside the gap joins the new level", [10, 10, 10, 10, 7, 5, 5, 5], [0, 4]],
  ["a run halfway stays with the old level", [0, 0, 0, 0, 3, 6, 6, 6], [0, 5]],
  ["a level is its latest ten runs, so a drift is followed", [...times(20, 0), ...times(6, 3), 6, 6, 6], [0]],
  ["and not its latest five", [...times(20, 0), ...times(4, 2), 6, 6, 6], [0, 24]],
])("%s", (_name, logs, starts) => {
  expect(levelStarts(logs, () => 4)).toEqual(starts);
});
