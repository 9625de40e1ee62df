import { expect, test } from "vitest";
import {
  formatAgainst,
  formatApart,
  formatChange,
  formatDuration,
  formatLimit,
  formatNumber,
  formatPercent,
} from "./display";

test("an unknown value is a dash, and zero is zero", () => {
  expect([null, undefined, Number.NaN, 0].map(formatNumber)).toEqual(["–", "–", "–", "0"]);
  expect([formatPercent(null), formatChange(null), formatDuration(null)]).toEqual(["–", "–", "–"]);
});

test("numbers have three or four significant digits", () => {
  expect([0.012345, 21.456, 329.64, 46_224.15].map(formatNumber)).toEqual(["0.0123", "21.5", "329.6", "46,220"]);
});

test("a change has a sign unless it rounds to nothing", () => {
  expect([-0.0998, 0.065, -0.0001, 17.72].map(formatChange)).toEqual(["−10.0%", "+6.5%", "0.0%", "18.7×"]);
});

test("a value just under its limit does not read as the limit", () => {
  expect([formatApart(0.41996, 0.42, 3), formatApart(0.42, 0.42, 3)]).toEqual(["0.41996", "0.420"]);
});

test("a metric reads on its true side of each limit, however near", () => {
  const read = (text: string): number => Number(text.replaceAll(",", ""));
  for (const limit of [0.00125, 0.42, 39.99, 2000, 12_345, 99_999.5])
    for (const apart of [0, 1e-10, 1e-7, 4e-5, 6e-4, 0.3])
      for (const value of [limit * (1 + apart), limit * (1 - apart)])
        expect(Math.sign(read(formatAgainst(value, [{ limit: 0 }, { limit }])) - read(formatLimit(limit)))).toBe(
          Math.sign(value - limit),
        );
  expect([formatAgainst(46_224.15, [{ limit: 2000 }]), formatAgainst(1999.96, [{ limit: 2000 }])]).toEqual([
    "46,220",
    "1,999.96",
  ]);
});

test("durations carry into the next unit", () => {
  expect([0.25, 59.7, 1510, 3599.6, 5400].map(formatDuration)).toEqual([
    "0.25 s",
    "1 min",
    "25 min 10 s",
    "1 h",
    "1 h 30 min",
  ]);
});
