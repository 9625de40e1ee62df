import { describe, expect, it } from "vitest";
import type { HistoryRun, Judgement } from "@/lib/domain/regressions/judgement";
import { judgeMetric, judgeRun } from "./judge";
import { gsm8k, nightlies, nightly, noisy, THROUGHPUT } from "./testing/runs";

function judge(value: number, history: HistoryRun[], fields: Partial<HistoryRun> = {}): Judgement | null {
  return judgeMetric(nightly(1000, { metrics: { [THROUGHPUT]: value }, ...fields }), history, THROUGHPUT);
}

const statusAfter = (earlier: number[], value: number): string | undefined => judge(value, nightlies(earlier))?.status;
const quiet = (count: number, level = 1000): number[] => noisy(count)(count, level, 0.0025);

function alarmShare(runs: number, spread: number, factor = 1): number {
  const trials = Array.from({ length: 1000 }, (_, seed) => noisy(seed)(runs + 1, 1000, spread));
  return trials.filter(([value = 0, ...earlier]) => statusAfter(earlier, value * factor) === "regressed").length / 1000;
}

describe("noise", () => {
  it("catches 3% and raises no alarm on a typical case", () => {
    expect(alarmShare(10, 0.0025)).toBe(0);
    expect(alarmShare(10, 0.0025, 0.97)).toBeGreaterThan(0.98);
  });

  it("adapts to a case ten times noisier", () => {
    expect(alarmShare(5, 0.025)).toBeLessThan(0.05);
    expect(alarmShare(8, 0.025)).toBeLessThan(0.03);
    expect(alarmShare(20, 0.025)).toBeLessThan(0.01);
    expect(alarmShare(20, 0.025, 0.85)).toBeGreaterThan(0.97);
  });

  it("lets a trifle pass on a series with no noise at all", () => {
    const flat = Array(30).fill(1000);
    expect([990, 970, 1030].map((value) => statusAfter(flat, value))).toEqual(["steady", "regressed", "improved"]);
  });

  it.each([0, 200, 800, 5000])("shrugs off one outlier of %d, wherever it falls", (outlier) => {
    for (const count of [3, 4, 6, 20]) {
      for (let at = 0; at < count; at++) {
        const earlier = quiet(count).with(at, outlier);
        expect([statusAfter(earlier, 1000), statusAfter(earlier, 950)]).toEqual(["steady", "regressed"]);
      }
    }
  });

  it("learns a second mode, but not a recurring collapse", () => {
    expect(statusAfter(quiet(9).with(1, 960).with(4, 960).with(7, 960), 960)).toBe("steady");
    expect(statusAfter(quiet(9).with(1, 500).with(4, 500).with(7, 500), 965)).toBe("regressed");
  });
});

describe("levels", () => {
  it("calls the loss of a gain a regression", () => {
    for (const runs of [3, 5, 12]) {
      expect(statusAfter([...quiet(25), ...quiet(runs, 1100)], 1000)).toBe("regressed");
      expect(statusAfter([...quiet(25), ...quiet(runs, 1100)], 1100)).toBe("steady");
    }
  });

  it("flags a lasting drop for three runs, and then follows it", () => {
    const statuses = [0, 1, 2, 3, 4].map((runs) => statusAfter([...quiet(20), ...quiet(runs, 900)], 900));
    expect(statuses).toEqual(["regressed", "regressed", "regressed", "steady", "steady"]);
    expect(statusAfter([...quiet(20), ...quiet(3, 900)], 870)).toBe("regressed");
  });

  it("judges a fall to zero, and nothing against zero", () => {
    expect(judge(0, nightlies(quiet(5)))).toMatchObject({ status: "regressed", change: -1 });
    expect(judge(0, nightlies([0, 0, 0]))).toMatchObject({ status: "steady", change: 0 });
    expect(judge(5, nightlies([0, 0, 0]))).toMatchObject({ status: "unjudged", change: null });
  });
});

describe("a short history", () => {
  const peers = (spread: number): Partial<HistoryRun> => ({ peerNoise: { [THROUGHPUT]: { spread, steps: 100 } } });

  it("is unjudged when empty", () => {
    expect(judge(1000, [])).toMatchObject({ status: "unjudged", basis: 0, reference: null });
  });

  it.each([[[1000]], [[1000, 1003]], [[1000, 1100]]])("flags the loss of a fifth after %j", (earlier) => {
    expect(statusAfter(earlier, 800)).toBe("regressed");
    expect(judge(800, nightlies(earlier), peers(0.3))?.status).toBe("regressed");
  });

  it("leans on similar cases, and says so", () => {
    const alone = judge(940, nightlies([1000]));
    const leaning = judge(940, nightlies([1000]), peers(0.03));
    expect(alone).toMatchObject({ status: "regressed", explanation: expect.stringContaining("default") });
    expect(leaning).toMatchObject({ status: "steady", explanation: expect.stringContaining("similar cases") });
  });

  it("asks for peers only while they matter", () => {
    const run = nightly(1000, { metrics: { [THROUGHPUT]: 1000 } });
    const asks = [0, 1, 7, 8].map((count) => judgeRun(run, nightlies(quiet(count))).leansOnPeers);
    expect(asks).toEqual([false, true, true, false]);
    expect(judgeRun({ ...run, score: gsm8k(0.9) }, nightlies(quiet(3))).leansOnPeers).toBe(true);
  });
});

describe("what shapes a reference", () => {
  const full = { requests: 1000 };

  it.each<Partial<HistoryRun>>([
    { verdict: "fail" },
    { verdict: "invalid" },
    { excluded: "bad node" },
    { branchRole: "other" },
    { requests: 8 },
  ])("leaves out runs with %j", (fields) => {
    const history = [...nightlies([1000, 1000, 1000], full), ...nightlies(quiet(12, 500), fields, 3)];
    expect(judge(1000, history, full)).toMatchObject({ status: "steady", reference: 1000, basis: 3 });
  });

  it("judges failed and branch runs against main", () => {
    const history = nightlies(quiet(5));
    expect(judge(500, history, { verdict: "fail", branchRole: "other" })?.status).toBe("regressed");
  });

  it("does not judge a shortened run", () => {
    const run = nightly(9, { metrics: { [THROUGHPUT]: 10 }, requests: 8 });
    const { cutDown, judgements } = judgeRun(run, nightlies(quiet(5), full));
    expect(cutDown).toContain("8 requests");
    expect(judgements).toMatchObject([{ status: "unjudged", explanation: expect.stringContaining("shortened") }]);
  });

  it("does not hold the first full run against smoke runs", () => {
    expect(judge(500, nightlies(quiet(5), { requests: 8 }), full)?.status).toBe("unjudged");
  });

  it("starts afresh with new serving settings, and resumes those that return", () => {
    const [long, short] = [{ profile: { max_seq_len: 49152 } }, { profile: { max_seq_len: 16384 } }];
    const before = [...nightlies(quiet(3)), ...nightlies(quiet(5), long, 3)];
    expect(judge(500, before, short)).toMatchObject({
      status: "unjudged",
      explanation: expect.stringContaining("max_seq_len 49152 → 16384"),
    });
    expect(judge(500, before)).toMatchObject({ status: "regressed", basis: 8 });
    const history = [...before, ...nightlies(quiet(60, 500), short, 8)];
    expect(judge(500, history, long)).toMatchObject({ status: "regressed", basis: 5 });
  });
});

describe("scores", () => {
  const judgeScore = (score: HistoryRun["score"], earlier = gsm8k(0.95)): Judgement | null => {
    const history = [0, 1, 2, 3].map((night) => nightly(night, { score: earlier }));
    return judgeMetric(nightly(9, { score }), history, "score");
  };

  it("are judged by their sample count and standard error", () => {
    expect(judgeScore(gsm8k(0.94))?.status).toBe("steady");
    expect(judgeScore(gsm8k(0.92))?.status).toBe("regressed");
    expect(judgeScore(gsm8k(0.92, { stderr: 0.02 }))?.status).toBe("steady");
    expect(judgeScore(gsm8k(0.9, { samples: 20 }), gsm8k(1, { samples: 20, stderr: 0 }))?.status).toBe("steady");
  });

  it.each([{ task: "mmlu" }, { filter: "strict-match" }, { metric: "acc" }])("are not compared across %j", (other) => {
    expect(judgeScore(gsm8k(0.5, other))?.status).toBe("unjudged");
  });

  it("say when their standard error sets the limit", () => {
    expect(judgeScore(gsm8k(0.94))?.explanation).toContain("standard error");
  });

  it("have no bearing on how another metric is judged", () => {
    const history = [nightly(0), ...nightlies([1000], { score: gsm8k(0.9) }, 1)];
    const score = gsm8k(7, { task: "wikitext", lowerIsBetter: true });
    expect(judge(500, history, { score })).toMatchObject({ status: "regressed", basis: 1 });
  });

  it("may be better when lower", () => {
    const perplexity = { metric: "word_perplexity", lowerIsBetter: true };
    expect(judgeScore(gsm8k(9, perplexity), gsm8k(7, perplexity))?.status).toBe("regressed");
  });
});

describe("a judgement", () => {
  it("explains itself in a sentence", () => {
    expect(judge(900, nightlies(Array(12).fill(1000)))?.explanation).toBe(
      "Total throughput is 900.0 tokens/s, −10.0% against a reference of 1,000 tokens/s from 12 earlier runs, " +
        "beyond a limit of 2.18%.",
    );
  });

  it("is null without the metric, and unjudged without a better direction", () => {
    const [earlier, run] = [nightly(0, { metrics: { duration: 10 } }), nightly(1, { metrics: { duration: 99 } })];
    expect(judgeMetric(run, [earlier], THROUGHPUT)).toBeNull();
    expect(judgeMetric(run, [earlier], "duration")?.status).toBe("unjudged");
  });
});
