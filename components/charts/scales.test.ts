import fc from "fast-check";
import { expect, test } from "vitest";
import { scaleFor, suitedScale } from "./scales";

test("concurrency gets powers of two", () => {
  expect(scaleFor("log2", [1, 32, 256], 10).ticks).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256]);
  expect(scaleFor("log2", [1, 4096], 6).ticks).toEqual([1, 4, 16, 64, 256, 1024, 4096]);
});

test("a span of months is labelled by month, with the year where it turns", () => {
  const { ticks, format } = scaleFor("time", [Date.UTC(2025, 10, 2), Date.UTC(2026, 2, 20)], 6);
  expect(ticks.map(format)).toEqual(["Nov", "Dec", "2026", "Feb", "Mar"]);
});

test("only a very wide range goes on a log axis", () => {
  expect([suitedScale([10, 200]), suitedScale([10, 2000]), suitedScale([0, 2000])]).toEqual([
    "linear",
    "log",
    "linear",
  ]);
});

test("an axis holds every value, and no two of its ticks read alike", () => {
  const values = fc.array(
    fc.integer({ min: 1, max: 1e8 }).map((whole) => whole / 100),
    { minLength: 1, maxLength: 6 },
  );
  fc.assert(
    fc.property(fc.constantFrom("linear", "log"), values, fc.integer({ min: 3, max: 12 }), (kind, given, room) => {
      const { domain, ticks, format } = scaleFor(kind, given, room);
      expect(given.every((value) => value >= domain[0] && value <= domain[1])).toBe(true);
      expect(ticks.length).toBeGreaterThan(0);
      expect(new Set(ticks.map(format)).size).toBe(ticks.length);
    }),
    { seed: 7, numRuns: 500 },
  );
});
