import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/util/display";
import { stoppedCases } from "./stopped-reporting";

const NOW = 1000 * DAY_MS;
const ran = (id, daysAgo, test = null) => ({
  case: { id, test, hardware: "B200" },
  times: daysAgo.map((days) => NOW - days * DAY_MS),
});
const silent = (...activity) => stoppedCases(activity, NOW).map((each) => each.case.id);

test("a nightly is silent after three missed nights, and a weekly after three weeks", () => {
  expect(
    silent(
      ran("two nights", [2, 3, 4, 5]),
      ran("three nights", [3, 4, 5, 6]),
      ran("weekly", [14, 21, 28, 35]),
      ran("late weekly", [21, 28, 35, 42]),
    ),
  ).toEqual(["three nights", "late weekly"]);
});

test("a case that never ran regularly, or stopped long ago, is not silent", () => {
  expect(
    silent(ran("few", [10, 11, 12]), ran("irregular", [10, 11, 12, 40, 41, 90]), ran("dropped", [90, 91, 92, 93])),
  ).toEqual([]);
});

test("a stress stage that moved to another concurrency has not gone silent", () => {
  const id =
    "stress_test/stress_test.py::test_run_stress_test[M_tp4-stress_time_180s_timeout_300s-MAX_UTILIZATION-stress-test]";
  expect(silent(ran("at 64", [5, 6, 7, 8], id), ran("at 128", [0, 1, 2, 3, 4], id))).toEqual([]);
});
