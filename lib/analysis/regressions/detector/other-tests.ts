import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { timesIn } from "@/lib/domain/runs/position";
import { testKey } from "@/lib/domain/runs/test-name";

export type Tested = Pick<HistoryRun, "test" | "position">;

/**
 * Tells the runs of another test of the same case from those of this test under an earlier name. Two tests are two if
 * they ran on one build, or took turns. `runs` are the case's, oldest first. A run with no test id belongs with any.
 */
export function isOfOtherTest({ test }: Tested, runs: Tested[]): (other: Tested) => boolean {
  if (!test || runs.every((run) => !run.test || run.test === test)) return () => false;
  const named = runs.flatMap((run) =>
    run.test ? [{ key: testKey(run.test), build: timesIn(run.position).buildFirstAt }] : [],
  );
  const own = testKey(test);
  const ownBuilds = new Set(named.filter(({ key }) => key === own).map(({ build }) => build));
  const firstOwn = named.findIndex(({ key }) => key === own);
  const lastOwn = named.findLastIndex(({ key }) => key === own);
  const ranBefore = new Set(named.slice(0, firstOwn).map(({ key }) => key));
  const others = new Set(
    named
      .filter(({ key, build }, at) => ownBuilds.has(build) || (at > firstOwn && (at < lastOwn || ranBefore.has(key))))
      .map(({ key }) => key),
  );
  others.delete(own);
  return (other) => Boolean(other.test && others.has(testKey(other.test)));
}
