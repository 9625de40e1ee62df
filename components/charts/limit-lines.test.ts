import { expect, test } from "vitest";
import { placeLabels } from "./limit-labels";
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

test("a label gives way to a run that is just past the limit, and to another label", () => {
  const line = (limit, y) => ({ side: "max", limit, from: 0, to: 400, names: [], y, past: null });
  const box = { left: 0, right: 400, top: 12, bottom: 200 };
  expect(placeLabels([line(60, 100)], [], box)).toEqual([{ text: "max 60", right: 398, baseline: 96 }]);
  const [moved] = placeLabels([line(60, 100)], [{ x: 385, y: 95 }], box);
  expect(moved.right).toBeLessThan(375);
  const crowded = placeLabels([line(60, 100), line(61, 99), line(62, 98)], [], box);
  expect(new Set(crowded.map(({ right, baseline }) => `${right} ${baseline > 100}`)).size).toBe(3);
});
