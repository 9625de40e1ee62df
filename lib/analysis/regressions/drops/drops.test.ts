import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLines } from "@/lib/analysis/regressions/detector/testing/corpus";
import { isConfirmed, largeSteps } from "@/lib/analysis/regressions/detector/testing/hindsight";
import { judged, replay } from "@/lib/analysis/regressions/detector/testing/replay";
import { type Sweep, sweepLines } from "@/lib/analysis/regressions/detector/testing/sweeps";
import { toSweepRun } from "@/lib/analysis/regressions/history-run";
import { endOf, followDrops } from "./follow";
import { startOfNight } from "./nights";

const confirmedIn = (sweep: Sweep) => replay(sweepLines(sweep)).filter(({ confirmed }) => confirmed);
const from = (first: number, factor: number) => (night: number) => (night >= first ? factor : 1);
const seeds = [1, 2, 3, 4, 5];

test.each(seeds)(
  "3% across a sweep with 1% noise is confirmed on its third night, and not before (seed %i)",
  (seed) => {
    expect(confirmedIn({ seed, nights: 17, speed: from(15, 0.97) })).toEqual([]);
    expect(confirmedIn({ seed, nights: 18, speed: from(15, 0.97) })).toMatchObject([{ build: "b15", state: "open" }]);
  },
);

test.each(seeds)("10% more TTFT is confirmed after three nights (seed %i)", (seed) => {
  const [item] = confirmedIn({ seed, nights: 18, ttft: from(15, 1.1) });
  expect(item.regressions[0].metrics[0]).toMatchObject({ metric: "ttft.p50" });
});

test.each(seeds)("forty noisy nights with no change confirm nothing (seed %i)", (seed) => {
  expect(confirmedIn({ seed, nights: 40, nightlyNoise: 0.003 })).toEqual([]);
});

test("a large drop across a sweep is confirmed at once, and the same in one case only once it has lasted", () => {
  expect(confirmedIn({ nights: 16, speed: from(15, 0.85) })).toMatchObject([{ build: "b15" }]);
  const speed = (night: number, load: number) => (night >= 15 && load === 3 ? 0.85 : 1);
  const last = (nights: number) =>
    replay(sweepLines({ nights, speed })).find(({ build, state }) => build === "b15" && state === "open");
  expect([last(16).confirmed, last(17).confirmed, last(18).confirmed]).toEqual([false, false, true]);
  expect(last(18).regressions.map(({ firstBad }) => firstBad.concurrency)).toEqual([8]);
});

test("a small loss of two nights is never confirmed, and a longer one recovers", () => {
  const until = (end: number) => (night: number) => (night >= 15 && night < end ? 0.96 : 1);
  expect(confirmedIn({ nights: 25, speed: until(17) })).toEqual([]);
  expect(confirmedIn({ nights: 28, speed: until(21) })).toMatchObject([{ build: "b15", state: "recovered" }]);
});

test.each([1, 8])("a slow drift in %i cases is reported with the whole of its loss", (cases) => {
  const speed = (night: number) => 0.995 ** Math.max(0, night - 14);
  const open = confirmedIn({ nights: 45, cases, noise: 0.003, speed }).filter(({ state }) => state === "open");
  const changes = open.flatMap(({ regressions }) =>
    regressions.flatMap(({ metrics }) => metrics.filter(({ metric }) => metric === "total_throughput")),
  );
  expect(Math.min(...changes.map(({ change }) => change))).toBeLessThan(-0.12);
  expect(Math.min(...changes.map(({ change }) => change))).toBeGreaterThan(-0.15);
});

test("going on from any night gives the drops that reading it all again gives", () => {
  const shift = fc.record({ at: fc.integer({ min: 5, max: 25 }), factor: fc.constantFrom(0.8, 0.96, 1.05) });
  fc.assert(
    fc.property(fc.nat(), fc.array(shift, { maxLength: 3 }), fc.nat(100), (seed, shifts, cut) => {
      const speed = (night: number) => shifts.reduce((all, { at, factor }) => all * from(at, factor)(night), 1);
      const runs = judged(sweepLines({ seed, nights: 28, cases: 4, speed })).map(toSweepRun);
      const since = startOfNight(runs[cut].position);
      const known = followDrops(runs.slice(0, cut + 1), "", []);
      const ended = known.filter((drop) => (endOf(drop) ?? "9") < since);
      const later = followDrops(
        runs,
        since,
        known.filter((drop) => !ended.includes(drop)),
      );
      expect(new Set([...ended, ...later])).toEqual(new Set(followDrops(runs, "", [])));
    }),
    { seed: 18, numRuns: 15 },
  );
});

const ATOM = "../shared/corpus/history-atom/rocm-atom.runs.jsonl";

test.skipIf(!fs.existsSync(ATOM))(
  "on the ATOM history (needs ../shared/corpus), no large step is lost",
  { timeout: 120_000 },
  () => {
    const lines = readLines(ATOM);
    const [items, steps] = [replay(lines), largeSteps(lines)];
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.filter((step) => !isConfirmed(step, items))).toEqual([]);
    expect(items.filter(({ confirmed, state }) => confirmed && state === "recovered").length).toBeLessThanOrEqual(25);
  },
);
