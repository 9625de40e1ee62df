import fc from "fast-check";
import { expect, test } from "vitest";
import { atTarget, interpolate, paretoFront } from "./frontier";

const coordinate = fc.integer({ min: 1, max: 20 });

test("the frontier is exactly the points that no other beats", () => {
  fc.assert(
    fc.property(fc.array(fc.record({ x: coordinate, y: coordinate })), fc.constantFrom(1, -1), (points, sign) => {
      const beats = (a, b) => sign * (a.x - b.x) >= 0 && a.y >= b.y && (a.x !== b.x || a.y !== b.y);
      const unbeaten = points.filter((point) => !points.some((other) => beats(other, point)));
      const named = (list) => list.map(({ x, y }) => `${x},${y}`);
      expect(named(paretoFront(points, sign))).toEqual([...new Set(named(unbeaten.sort((a, b) => a.x - b.x)))]);
    }),
    { seed: 11 },
  );
});

test("a target is interpolated between runs, and never beyond them", () => {
  const front = [
    { x: 20, y: 1000 },
    { x: 60, y: 200 },
  ];
  expect([19.9, 20, 50, 60, 60.1].map((x) => interpolate(front, x))).toEqual([null, 1000, 400, 200, null]);
});

test.each([
  [10, "beats", 1000],
  [20, "between", 1000],
  [21, "gap", 200],
  [55, "between", 200],
  [61, "misses", undefined],
])("a target of %d %s", (at, reach, best) => {
  const front = [
    { x: 20, y: 1000 },
    { x: 60, y: 200 },
  ];
  const found = atTarget(front, at, 1);
  expect([found.reach, found.best?.y]).toEqual([reach, best]);
});
