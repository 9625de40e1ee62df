import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { countsFor } from "@/lib/domain/runs/counting";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import { hasServingSettings, profileKey, settingsConflicts } from "@/lib/domain/runs/serving-settings";
import { groupBy } from "@/lib/util/collections";
import { judgeMetric, judgeRun } from "./judge";
import { byPosition, HISTORY_WINDOW } from "./reference";
import { judgeSeries } from "./series";
import { nightly, THROUGHPUT } from "./testing/runs";

const SEEDED = { seed: 7, numRuns: 60 };

function mostly<T>(usual: fc.Arbitrary<T>, ...rare: T[]): fc.Arbitrary<T> {
  return fc.oneof({ arbitrary: usual, weight: 8 }, { arbitrary: fc.constantFrom(...rare), weight: 1 });
}

const value = mostly(fc.integer({ min: 980, max: 1020 }), 0, 500, 1200);
const anyRun = fc.record({
  position: fc.nat(150).map((night) => String(night).padStart(3, "0")),
  metrics: fc.record({ [THROUGHPUT]: value, "ttft.p50": value }),
  branchRole: mostly(fc.constant("main"), "other"),
  verdict: mostly<HistoryRun["verdict"]>(fc.constant("pass"), "fail", "unjudged"),
  requests: mostly(fc.constant(1000), 8, 5000, null),
  profile: mostly(fc.constantFrom<SettingsMap>({ tp: 8 }, { tp: "8", port: 1 }, {}), { tp: 4 }),
});
const histories = fc
  .array(anyRun, { minLength: 1, maxLength: 200, size: "max" })
  .map((runs) => runs.map((fields, index) => nightly(index, fields)));

function forAll(check: (run: HistoryRun, history: HistoryRun[]) => void): void {
  fc.assert(
    fc.property(histories, (history) => {
      for (const run of history.slice(0, 5)) check(run, history);
    }),
    SEEDED,
  );
}

describe("for any history", () => {
  it("the order of arrival never matters", () => {
    forAll((run, history) => expect(judgeRun(run, history.toReversed())).toEqual(judgeRun(run, history)));
  });

  it("only the window of earlier candidates of each profile matters", () => {
    forAll((run, history) => {
      const earlier = history
        .filter((other) => other.position < run.position && countsFor("history", other))
        .sort(byPosition);
      const profiles = groupBy(earlier, (other) => profileKey(other.profile));
      const windows = [...profiles.values()].flatMap((runs) => runs.slice(-HISTORY_WINDOW));
      expect(judgeRun(run, windows)).toEqual(judgeRun(run, history));
    });
  });

  it("the unit never matters", () => {
    const scaled = (run: HistoryRun): HistoryRun => ({
      ...run,
      metrics: { [THROUGHPUT]: (run.metrics[THROUGHPUT] ?? 0) * 1024 },
    });
    forAll((run, history) => {
      const plain = judgeMetric(run, history, THROUGHPUT);
      const other = judgeMetric(scaled(run), history.map(scaled), THROUGHPUT);
      expect(other?.status).toBe(plain?.status);
      expect(other?.limit ?? 0).toBeCloseTo(plain?.limit ?? 0, 9);
    });
  });

  it("a run is regressed exactly when it is worse by more than its limit", () => {
    forAll((run, history) => {
      for (const { metric, status, change, limit } of judgeRun(run, history).judgements) {
        if (change === null || limit === null) expect(status).toBe("unjudged");
        else expect(status === "regressed").toBe((metric === THROUGHPUT ? -change : change) > limit);
        expect(limit ?? 1).toBeGreaterThan(0);
      }
    });
  });

  it("a series judges each run as it is judged alone", () => {
    const check = (history: HistoryRun[]): void => {
      for (const { run, judgement } of judgeSeries(history, THROUGHPUT).points) {
        expect(judgement).toEqual(judgeMetric(run, history, THROUGHPUT));
      }
    };
    fc.assert(fc.property(histories, check), { ...SEEDED, numRuns: 15 });
  });
});

it("profile keys differ exactly when profiles conflict", () => {
  const setting = fc.constantFrom<SettingsMap[string]>(8, "8.0", " 8", 0, "", true, "True", "auto");
  const profile = fc.dictionary(fc.constantFrom("tp", "moe", "port"), setting);
  const check = (a: SettingsMap, b: SettingsMap): void => {
    expect(profileKey(a) !== "").toBe(hasServingSettings(a));
    if (hasServingSettings(a) && hasServingSettings(b))
      expect(profileKey(a) !== profileKey(b)).toBe(settingsConflicts(a, b).length > 0);
  };
  fc.assert(fc.property(profile, profile, check), { ...SEEDED, numRuns: 2000 });
});
