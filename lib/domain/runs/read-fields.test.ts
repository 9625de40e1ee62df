import { describe, expect, test } from "vitest";
import { SCALAR_FIELDS } from "./fields";
import { isFieldName, readFields } from "./read-fields";

const read = (given: Record<string, unknown>) => readFields(Object.entries(given));

describe("limits", () => {
  test.each([
    [{ "max.ttft.p99": "2000", "min.output_throughput": " 9e2 " }],
    [{ max: { "ttft.p99": 2000 }, min: { output_throughput: "900" } }],
    [{ max: { ttft: { p99: 2000, p50: null } }, min: { output_throughput: 900, goodput: "" } }],
    [{ "max.ttft": { p99: 2000 }, "min.output_throughput": 900, "max.e2e.p99": " " }],
  ])("are read from %j", (given) => {
    expect(read(given)).toEqual({
      fields: { max: { "ttft.p99": 2000 }, min: { output_throughput: 900 } },
      warnings: [],
    });
  });

  test("may be zero, on a fractional percentile, or on a team's own metric", () => {
    expect(read({ "max.dropped_frames": "0", "max.ttft.p99.9": "5", "min.score": ".4" })).toEqual({
      fields: { max: { dropped_frames: 0, "ttft.p99.9": 5 }, min: { score: 0.4 } },
      warnings: [],
    });
  });

  test.each([["2s"], ["2,000"], ["NaN"], ["Infinity"], ["1e999"], ["0x10"], [true], [[2000]]])(
    "%j is refused by name",
    (value) => expect(() => read({ "max.ttft.p99": value })).toThrow(/^max\.ttft\.p99 must be a number/),
  );

  test.each(["max", "max."])("%s names no metric, and is refused", (name) => {
    expect(() => read({ [name]: "2000" })).toThrow("max.METRIC=NUMBER");
  });

  test.each([
    ["maxTtft", "max.ttft.p99"],
    ["maxTTFT", "max.ttft.p99"],
    ["max_ttft_p99", "max.ttft.p99"],
    ["MAX_TTFT_MS", "max.ttft.p99"],
    ["maxTtftP95Ms", "max.ttft.p95"],
    ["maxMedianTtft", "max.ttft.p50"],
    ["ttft_p90_max", "max.ttft.p90"],
    ["ttftSlo", "max.ttft.p99"],
    ["Max.ttft.p99.9", "max.ttft.p99.9"],
    ["maximumTimeToFirstToken", "max.ttft.p99"],
    ["maxP99Latency", "max.e2e.p99"],
    ["maxE2E", "max.e2e.p99"],
    ["max-tpot", "max.tpot.p99"],
    ["maxItlAvg", "max.tpot.mean"],
    ["minThroughput", "min.output_throughput"],
    ["minThrougput", "min.output_throughput"],
    ["min_tokens_per_second", "min.output_throughput"],
    ["minTps", "min.output_throughput"],
    ["throughputLimit", "min.output_throughput"],
    ["minUserThroughput", "min.user_throughput.p50"],
    ["minAccuracy", "accuracyThreshold"],
    ["max_error_rate", "maxErrorRate"],
    ["maxErrors", "maxErrorRate"],
    ["maxError", "maxErrorRate"],
    ["maxAccDrop", "maxAccuracyDrop"],
    ["min_accounted", "minAccounted"],
    ["accuracy_threshold", "accuracyThreshold"],
    ["maxConcurrency", "concurrency"],
  ])("the field %s is ignored, and suggests %s", (name, meant) => {
    expect(read({ [name]: "1" })).toEqual({ fields: {}, warnings: [expect.stringContaining(`mean ${meant}?`)] });
  });

  test.each([
    ["max.ttft", "max.ttft.p99"],
    ["max.ttft.p99_ms", "max.ttft.p99"],
    ["max.TTFT.p50", "max.ttft.p50"],
    ["max.p99_ttft_ms", "max.ttft.p99"],
    ["max.ttft.avg", "max.ttft.mean"],
    ["max.latency.max", "max.e2e.max"],
    ["min.throughput", "min.output_throughput"],
    ["min.output_throughput.mean", "min.output_throughput"],
    ["max.error_rate", "maxErrorRate"],
  ])("the limit %s is kept, and suggests %s", (name, meant) => {
    expect(read({ [name]: "1" })).toEqual({
      fields: { [name.slice(0, 3)]: { [name.slice(4)]: 1 } },
      warnings: [expect.stringContaining(`mean ${meant}?`)],
    });
  });

  test.each(["max_batch_size", "maxTokens", "minReplicas"])("%s is taken for no metric", (name) => {
    expect(read({ [name]: "1" }).warnings).toEqual([expect.stringContaining("A serving setting is profile.KEY")]);
  });

  test("another tool's max and min are no fields of ours", () => {
    expect([5, { latency: 5 }, { ttft: { p99: 5 } }].map((value) => isFieldName("max", value))).toEqual([
      false,
      false,
      true,
    ]);
  });
});

test.each(SCALAR_FIELDS)("%s with a letter doubled suggests itself", (name) => {
  expect(read({ [name + name.at(-1)]: "1" }).warnings).toEqual([expect.stringContaining(`mean ${name}?`)]);
});
