import { describe, expect, it } from "vitest";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import { headlineMetrics, runValue } from "./headline";
import { gsm8k, nightly } from "./testing/runs";

describe("headline metrics", () => {
  const metrics = { output_throughput: 1, "ttft.p50": 1, "ttft.mean": 1, "ttft.p99": 1, "tpot.mean": 1, goodput: 1 };

  it("takes a latency's median, else its mean, and the gated score", () => {
    const keys = headlineMetrics({ metrics, score: gsm8k(0.9), requests: null });
    expect(keys).toEqual(["output_throughput", "ttft.p50", "tpot.mean", "score", "ttft.p99"]);
    expect(HEADLINE_KEYS).toEqual(expect.arrayContaining(keys));
  });

  it("leaves out p99s when fewer than 100 requests ran", () => {
    expect(headlineMetrics({ metrics, score: null, requests: 99 })).not.toContain("ttft.p99");
    expect(headlineMetrics({ metrics, score: null, requests: 100 })).toContain("ttft.p99");
  });

  it("tells a zero from a missing value", () => {
    const run = nightly(0, { metrics: { goodput: 0, duration: Number.NaN } });
    const values = ["goodput", "duration", "score", "constructor"].map((metric) => runValue(run, metric));
    expect(values).toEqual([0, null, null, null]);
  });
});
