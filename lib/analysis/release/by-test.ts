/** Several tests can measure one case. Each is owed and judged by itself. */
import { partition } from "es-toolkit";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { counts, countsFor } from "@/lib/domain/runs/counting";
import { testKey } from "@/lib/domain/runs/test-name";
import { groupBy } from "@/lib/util/collections";
import { settingsAgree } from "./by-settings";
import type { Sides } from "./metrics";
import { isOwed, shortenedAgainst } from "./references";

export interface TestSides extends Sides {
  /** Empty for runs with no test id. */
  test: string;
}

const testOf = (run: ReleaseRun): string => testKey(run.test ?? "");
const agreeing = (base: ReleaseRun[], head: ReleaseRun[]): ReleaseRun[] =>
  base.filter((run) => head.some((other) => settingsAgree(run, other)));

/** Null for a case that has one test at most, with which its runs that have no test id are pooled. */
export function byTest({ base, head }: Sides): TestSides[] | null {
  const hasSeveralTests = (runs: ReleaseRun[]): boolean => new Set(runs.flatMap(({ test }) => test ?? [])).size > 1;
  if (!hasSeveralTests([...base, ...head])) return null;
  const owed = groupBy(base.filter(isOwed), testOf);
  const references = base.filter(counts("baseline"));
  // A smoke test beside the full one is not a test of its own.
  const [smoke, rest] = partition(
    head,
    (run) => !(run.test && owed.has(testOf(run))) && countsFor("numbers", run) && !!shortenedAgainst(run, references),
  );
  const ran = groupBy(rest, testOf);
  if (new Set([...owed.keys(), ...ran.keys()].filter(Boolean)).size < 2) return null;

  const namedInBase = [...owed.keys()].filter(Boolean);
  const gone = namedInBase.filter((test) => !ran.has(test));
  const runsOf = (tests: string[]): ReleaseRun[] => base.filter((run) => isOwed(run) && tests.includes(testOf(run)));
  const baseFor = (test: string, own: ReleaseRun[]): ReleaseRun[] => {
    if (test && owed.has(test)) return runsOf([test]);
    // Runs with no id stand for the tests that are gone, if there are enough of them.
    if (!test && gone.length > 0 && own.length >= gone.length) return runsOf(gone);
    // A case's only test may have been renamed. Among several, only the id tells which is which.
    return agreeing(namedInBase.length < 2 ? base : runsOf([""]), own);
  };
  const judged = [...ran].map(([test, own]) => ({ test, base: baseFor(test, own), head: own }));
  const used = new Set(judged.flatMap((sides) => sides.base));
  const missing = [...owed].flatMap(([test, runs]) => {
    const unused = runs.filter((run) => !used.has(run) && (test || agreeing([run], rest).length === 0));
    return unused.length > 0 ? [{ test, base: unused, head: [] }] : [];
  });
  return [...judged, ...missing].map((sides, at) => (at === 0 ? { ...sides, head: [...smoke, ...sides.head] } : sides));
}
