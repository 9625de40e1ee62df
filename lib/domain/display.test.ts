import { expect, test } from "vitest";
import { formatApart, formatChange, formatDuration, formatNumber, formatPercent } from "./display";

test("an unknown value is a dash, and zero is zero", () => {
  expect([null, undefined, Number.NaN, 0].map(formatNumber)).toEqual(["–", "–", "–", "0"]);
  expect([formatPercent(null), formatChange(null), formatDuration(null)]).toEqual(["–", "–", "–"]);
});

test("numbers have three or four significant digits", () => {
  expect([0.012345, 21.456, 329.64, 46_224.15].map(formatNumber)).toEqual(["0.0123", "21.5", "329.6", "46,220"]);
});

test("a change has a sign unless it rounds to nothing", () => {
  expect([-0.0998, 0.065, -0.0001, 17.72].map(formatChange)).toEqual(["−10.0%", "+6.5%", "0.0%", "+1,772%"]);
});

test("a value just under its limit does not read as the limit", () => {
  expect([formatApart(0.41996, 0.42, 3), formatApart(0.42, 0.42, 3)]).toEqual(["0.41996", "0.420"]);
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
