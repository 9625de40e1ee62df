import { expect, test } from "vitest";
import { positionOf } from "@/lib/domain/runs/position";
import { isOfOtherTest } from "./other-tests";

/** A word for each build, and a letter for each run's test. A dash is a run with no test id. */
const runsOf = (builds) =>
  builds.split(" ").flatMap((tests, day) =>
    [...tests].map((letter, hour) => ({
      test: letter === "-" ? null : `test_${letter}`,
      position: positionOf(`2026-01-1${day}T0${hour}:00:00.000Z`, `2026-01-1${day}T00:00:00.000Z`),
    })),
  );

test.each([
  ["one test", "a a a", false],
  ["a test that was renamed", "a a b", false],
  ["the same, some builds later", "a a b b b", false],
  ["two on one build", "a a ab", true],
  ["two that take turns", "a b a b", true],
  ["a run with no test id", "-b -b", false],
])("%s", (_title, builds, apart) => {
  const runs = runsOf(builds);
  expect(isOfOtherTest(runs.at(-1), runs)(runs[0])).toBe(apart);
});
