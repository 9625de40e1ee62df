import fc from "fast-check";
import { expect, test } from "vitest";
import { followRegressions, rankOf } from "./regressions";

const METRICS = ["output_throughput", "total_throughput"];

/** Each night's values, judged against the night before with a limit of 5%. */
function nightsOf(values) {
  return values.map((own, night) => ({
    id: `night ${night}`,
    build: `build ${night}`,
    startedAt: new Date(night * 1000).toISOString(),
    position: new Date(night * 1000).toISOString(),
    profile: {},
    gatedScore: null,
    metrics: Object.fromEntries(METRICS.map((metric, at) => [metric, own[at]])),
    judgements: METRICS.map((metric, at) => {
      const reference = values[night - 1]?.[at] ?? own[at];
      const change = own[at] / reference - 1;
      return { metric, value: own[at], reference, change, limit: 0.05, status: change < -0.05 ? "regressed" : "ok" };
    }),
  }));
}

const fromScratch = (runs) => followRegressions({ since: "", runs, usableBefore: 0, standing: [] });
const inShort = (regressions) =>
  regressions
    .toSorted((a, b) => a.runsBefore - b.runsBefore)
    .map(({ firstBad, runsBefore, episodes }) => [
      firstBad.id,
      runsBefore,
      episodes.map(({ metric, lastGood, recoveredIn }) => [metric, lastGood?.id, recoveredIn?.id]),
    ]);

test("a regression is recovered only when every metric is back", () => {
  const nights = [
    [100, 100],
    [80, 70],
    [100, 70],
  ];
  expect(fromScratch(nightsOf(nights)).map(rankOf)).toEqual([
    { onset: "build 1", size: expect.closeTo(6), recoveredAt: null },
  ]);
  expect(rankOf(fromScratch(nightsOf([...nights, [100, 100]]))[0]).recoveredAt).toBe(new Date(3000).toISOString());
});

test("following on from any night, after the later ones have changed, gives what reading it all again gives", () => {
  const value = fc.constantFrom(60, 80, 100, 100);
  const nights = fc.array(fc.tuple(value, value), { maxLength: 12 });
  fc.assert(
    fc.property(nights, nights, nights, (kept, replaced, replacing) => {
      const since = new Date(kept.length * 1000).toISOString();
      const stored = fromScratch(nightsOf([...kept, ...replaced])).filter((each) => each.runsBefore < kept.length);
      const isOver = (each) => (rankOf(each).recoveredAt ?? since) < since;
      const runs = nightsOf([...kept, ...replacing]);
      const followed = followRegressions({
        since,
        runs: runs.slice(Math.max(0, kept.length - 1)),
        usableBefore: kept.length,
        standing: stored.filter((each) => !isOver(each)).sort((a, b) => a.runsBefore - b.runsBefore),
      });
      expect(inShort([...stored.filter(isOver), ...followed])).toEqual(inShort(fromScratch(runs)));
    }),
    { seed: 8, numRuns: 300 },
  );
});
