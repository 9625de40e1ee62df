import { expect, test } from "vitest";
import { limitLines, limitsToReach } from "./limit-lines";

const track = (name, limits, from = 100) => ({
  name,
  steps: limits.map((limit, index) => ({
    x: from + 100 * index,
    y: 50,
    limits: limit === null ? [] : [{ side: "max", limit }],
  })),
});
const drawn = (...tracks) =>
  limitLines(tracks, (x) => x, 0, 1000).map(({ limit, from, to, names }) => [limit, from, to, ...names]);

test("a limit is drawn over the runs that had it, and no others", () => {
  expect(drawn(track("B200", [null, 60, 60, 70, 60]))).toEqual([
    [60, 150, 350],
    [60, 450, 1000],
    [70, 350, 450],
  ]);
  expect(drawn(track("B200", [60]))).toEqual([[60, 0, 1000]]);
});

test("a shared limit is one line, and one that differs is named", () => {
  expect(drawn(track("B200", [60, 60]), track("H200", [60, 60]))).toEqual([[60, 0, 1000]]);
  expect(drawn(track("B200", [60, 60, 60]), track("H200", [90, 90]))).toEqual([
    [60, 0, 1000, "B200"],
    [90, 0, 214, "H200"],
  ]);
});

test("an axis reaches a limit that is near or broken, and is not flattened by a distant one", () => {
  expect(limitsToReach([track("", [60, 5000, 1])], [49, 51])).toEqual([60, 1]);
  expect(limitsToReach([track("", [5000])], [50])).toEqual([5000]);
  expect(limitsToReach([track("", [5000])], [49, 51], true)).toEqual([5000]);
});
