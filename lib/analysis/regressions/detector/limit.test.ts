import { describe, expect, it } from "vitest";
import { judgeRun } from "./judge";
import { comparerOf } from "./limit";
import { gsm8k, nightlies, nightly, noisy, THROUGHPUT } from "./testing/runs";

const compareValues = (metric, base, head, history) => comparerOf(base, head, history)(metric);

describe("two sides compared", () => {
  const base = nightlies([1000], {}, 100);
  const head = (...values: number[]): ReturnType<typeof nightlies> => nightlies(values, {}, 200);

  it("uses a default limit without history", () => {
    const statuses = [900, 990, 1100].map((value) => compareValues(THROUGHPUT, base, head(value), [])?.status);
    expect(statuses).toEqual(["regressed", "steady", "improved"]);
  });

  it("takes its limit from the case's history", () => {
    const history = (spread: number): ReturnType<typeof nightlies> => nightlies(noisy(1)(30, 1000, spread));
    expect(compareValues(THROUGHPUT, base, head(970), history(0.0025))?.status).toBe("regressed");
    expect(compareValues(THROUGHPUT, base, head(930), history(0.03))?.status).toBe("steady");
  });

  it("gives the same from the noise that was kept as from the history", () => {
    const history = nightlies(noisy(1)(30, 1000, 0.03));
    const kept = head(930).map((run) => ({ ...run, noise: judgeRun(run, history).noise }));
    expect(compareValues(THROUGHPUT, base, kept, [])).toEqual(compareValues(THROUGHPUT, base, head(930), history));
    expect(compareValues(THROUGHPUT, base, kept, [])?.status).toBe("steady");
  });

  it("pools repeats, which do not widen their own limit", () => {
    const repeats = head(700, 900, 1000, 800, 950);
    const alone = compareValues(THROUGHPUT, base, repeats, base);
    expect(alone).toMatchObject({ base: 1000, head: 900, status: "regressed" });
    expect(compareValues(THROUGHPUT, base, repeats, [...base, ...repeats])).toEqual(alone);
  });

  it("judges a score by its sample count, and only against the same task", () => {
    const compare = (samples: number, task = "gsm8k"): string | undefined => {
      const [before, after] = [gsm8k(0.95, { samples }), gsm8k(0.91, { samples, task })];
      return compareValues("score", [nightly(0, { score: before })], [nightly(1, { score: after })], [])?.status;
    };
    expect([compare(1319), compare(100), compare(1319, "mmlu")]).toEqual(["regressed", "steady", undefined]);
  });

  it("leans on similar cases only once the case has a history", () => {
    const leaning = nightlies([940], { peerNoise: { [THROUGHPUT]: { spread: 0.03, steps: 100 } } }, 200);
    const statuses = [[], base].map((history) => compareValues(THROUGHPUT, base, leaning, history)?.status);
    expect(statuses).toEqual(["regressed", "steady"]);
  });

  it("takes no noise from the head's own runs, even those that lack the metric", () => {
    const own = [
      ...nightlies([1], { score: gsm8k(0.1, { task: "mmlu" }), profile: { tp: 4 } }, 150),
      nightly(200, { score: gsm8k(0.9, { samples: null }) }),
    ];
    const history = Array.from({ length: 20 }, (_, night) =>
      nightly(night, { score: own[1].score, profile: { tp: 8 } }),
    );
    const limits = [history, [...history, ...own]].map((runs) => compareValues("score", history, own, runs)?.limit);
    expect(limits[1]).toBe(limits[0]);
  });

  it("is steady where neither direction is better", () => {
    const [short, long] = [10, 99].map((duration, night) => [nightly(night, { metrics: { duration } })]);
    expect(compareValues("duration", short, long, [])?.status).toBe("steady");
  });

  it("is null when a side lacks the metric", () => {
    expect(compareValues(THROUGHPUT, base, [nightly(200)], [])).toBeNull();
    expect(compareValues(THROUGHPUT, [], head(1000), [])).toBeNull();
  });

  it("gives a direction but no change from a base of zero", () => {
    expect(compareValues(THROUGHPUT, nightlies([0]), head(5), [])).toMatchObject({ change: null, status: "improved" });
  });
});
