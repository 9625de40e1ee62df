import { describe, expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { recordsJsonl, summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";
import { PooledDistribution } from "./pooled-distribution";

const runOf = async (text: string, fields = {}) => (await judgeFiles({ upload: text }, fields))[0];
const gateOf = (run, name: string) => run.gates.find((gate) => gate.name === name);
const CSV = FIXTURES["aiperf-csv.v0.12.csv"];
const RECORDS = FIXTURES["aiperf-records.v0.12.jsonl"];

test("a phased summary: the measured phase, cancellations apart from errors, and ITL as TPOT", async () => {
  const run = await runOf(FIXTURES["aiperf-summary.v0.12.json"]);
  expect(run).toMatchObject({
    model: "Tiny-1B",
    hardware: "B200",
    kind: "stress",
    concurrency: 4,
    isl: 500,
    requests: { planned: 40, ok: 30, cancelled: 7, errored: 3, missing: 0 },
    metrics: { "e2e.p50": 1100, "tpot.mean": 10, "chunk_latency.mean": 25, gpu_power: 800, tokens_per_joule: 0.5 },
    errors: [{ type: "ClientPayloadError", code: null, count: 3 }],
  });
  expect(gateOf(run, "error_rate")).toMatchObject({ status: "fail", value: 3 / 33 });
  expect(run.metrics.total_throughput).toBeUndefined();
  expect(run.warnings.join()).toContain("ISL was set to 500 but measured 213");
});

test("0.1's layout, with absent settings at their defaults and a time with no zone", async () => {
  const run = await runOf(FIXTURES["aiperf-summary.v0.1.json"]);
  expect(run).toMatchObject({
    isl: 550,
    startedAt: "2025-10-01T09:30:00.250Z",
    requests: { planned: 20, ok: 18, cancelled: 2, errored: 0 },
  });
  expect(run.metrics).toEqual({ "ttft.mean": 40.5, "ttft.p50": 38, "e2e.mean": 900 });
  expect(run.warnings.join()).toContain("read as UTC");
});

test("a 499 is an error where no cancellation rate was set", async () => {
  const summary = summaryJson({ ok: 18, cancelled: 2 }).replace(/,\s*"request_cancellation_rate": 10/, "");
  const [run] = await judgeFiles({ "p.json": summary, "p.jsonl": recordsJsonl({ ok: 18, cancelled: 2 }) });
  expect(run).toMatchObject({ kind: "perf", verdict: "fail", requests: { errored: 2, cancelled: 0 } });
});

test.each([
  ["no request_count is no success", summaryJson({ ok: 0, errored: 12 }), "fail"],
  ["an aborted run is invalid", summaryJson({}, { was_cancelled: true }), "invalid"],
  ["fewer requests than planned are not enough", summaryJson({ ok: 12, planned: 16 }), "invalid"],
  ["exactly 5% errors pass", summaryJson({ ok: 19, errored: 1 }), "pass"],
])("%s", async (_title, summary, verdict) => expect((await runOf(summary)).verdict).toBe(verdict));

test("a latency below zero makes its file damaged", async () => {
  expect((await readContent(summaryJson({ latency: -1 }))).evidence).toMatchObject({
    loads: [],
    damage: "it gives e2e.mean as -1, which cannot have been measured",
  });
});

test("records: from 0.12, which names the kind of phase, rates are over the whole phase", async () => {
  const lateError = RECORDS.replaceAll("1778706004000000000", "1778706012000000000");
  const [before] = await judgeFiles({ a: lateError });
  const [since] = await judgeFiles({ a: lateError.replaceAll("benchmark_phase", "phase_kind") });
  expect(before.metrics).toMatchObject({ duration: 6, output_throughput: 25 });
  expect(since.metrics).toMatchObject({ duration: 6, output_throughput: 12.5 });
});

test("records: a file that is cut between lines says how many requests it skips", async () => {
  const warningsOf = async (text) => (await judgeFiles({ "p.jsonl": text }))[0].warnings.join();
  expect(await warningsOf(RECORDS)).not.toContain("skip");
  expect(await warningsOf(RECORDS.split("\n").slice(0, 4).join("\n"))).toContain("p.jsonl skip 2 requests");
});

test("records: skipped requests keep a run from passing, unless a summary or minAccounted answers for them", async () => {
  const cut = recordsJsonl().split("\n").toSpliced(17, 2).join("\n");
  const verdictOf = async (fields, more = {}) => (await judgeFiles({ "p.jsonl": cut, ...more }, fields))[0].verdict;
  expect(await runOf(cut)).toMatchObject({ verdict: "invalid", summary: expect.stringContaining("At least 20") });
  expect(await verdictOf({ minAccounted: 0.9 })).toBe("pass");
  expect(await verdictOf({ minAccounted: 0.91 })).toBe("invalid");
  expect(await verdictOf({}, { "p.json": summaryJson({ ok: 18 }) })).toBe("pass");
});

test("records: a repeated line is one request, and does not stand in for a missing one", async () => {
  const [run] = await judgeFiles({ "p.jsonl": recordsJsonl().repeat(2) }, { plannedRequests: 40 });
  expect(run).toMatchObject({ verdict: "invalid", requests: { ok: 20, missing: 20 } });
  expect(run.metrics).toEqual((await runOf(recordsJsonl())).metrics);
  expect(run.warnings.join()).toContain("20 lines repeat an earlier record in p.jsonl");
});

test("records: requests that share a number or a start, or have neither, are not repeats", async () => {
  const laterPhase = recordsJsonl().replace(/(?<="request_(?:start|end)_ns":)17/g, "18");
  const atOnce = recordsJsonl().replace(/(?<="request_start_ns":)\d+/g, "1778706001000000000");
  const nameless = atOnce.replace(/"session_num":\d+,/g, "");
  for (const text of [recordsJsonl() + laterPhase, nameless.repeat(2)])
    expect((await runOf(text)).requests.ok).toBe(40);
  expect((await runOf(atOnce)).requests.ok).toBe(20);
});

test("records: no warm-up, linear percentiles, std over n, and rates over the successes' span", async () => {
  expect(await runOf(RECORDS)).toMatchObject({
    startedAt: "2026-05-13T21:00:00.000Z",
    streaming: true,
    requests: { ok: 3, cancelled: 1, errored: 1 },
    metrics: {
      "e2e.max": 4000,
      "e2e.p75": 3000,
      "e2e.std": expect.closeTo(1247.219),
      "chunk_latency.mean": 10,
      output_throughput: expect.closeTo(25),
    },
  });
});

test("a failed record that has lost its error is no success", async () => {
  expect((await runOf(RECORDS.replace('"error":{"code":500', '"errr":{"code":500'))).requests).toMatchObject({
    ok: 3,
    errored: 1,
  });
});

test("power is the mean while the load ran", async () => {
  const [run] = await judgeFiles({ a: RECORDS, b: FIXTURES["aiperf-gpu-telemetry.jsonl"] });
  expect(run).toMatchObject({ hardware: "GB300", metrics: { gpu_power: 1000 } });
});

test("chunk gaps past half a million are binned to within 0.03%", () => {
  const gaps = new PooledDistribution();
  gaps.add(
    Array.from({ length: 600_001 }, (_, at) => at),
    1,
  );
  expect(Math.abs(gaps.describe("gap")["gap.p50"] / 300_000 - 1)).toBeLessThan(0.0003);
});

test("a CSV is read by header and whole label, and cannot tell errors from cancellations", async () => {
  const run = await runOf(CSV);
  expect(run).toMatchObject({
    hardware: "H200",
    verdict: "invalid",
    requests: { ok: 89, errored: null, cancelled: null },
    metrics: { "e2e.p50": 1200.25, "input_tokens.mean": 64, output_throughput: 9120.4, gpu_power: 1100 },
  });
  expect((await runOf(CSV, { maxErrorRate: 0.2 })).verdict).toBe("pass");
});

const european = CSV.replaceAll(",", ";").replace(/(\d)\.(\d)/g, "$1,$2");

test.each([
  ["semicolons and decimal commas", european],
  ["thousands points", european.replace(/(\d)(\d{3},)/g, "$1.$2")],
  ["thousands commas", CSV.replace(/(\d+)(\d{3}\.\d\d)/g, '"$1,$2"')],
  ["its first two columns swapped", CSV.replace(/^([^,\r\n]*),([^,\r\n]*)/gm, "$2,$1")],
  ["tabs", CSV.replaceAll(",", "\t")],
  ["a title row", `Nightly results,,,\r\n,,,\r\n${CSV}`],
  ["no trailing zeros", CSV.replace(/\.00\b/g, "")],
])("a CSV saved again with %s is the same", async (_title, text) => {
  expect((await readContent(text)).evidence).toEqual((await readContent(CSV)).evidence);
});

test.each([
  ["Metric;Value\nRequest Count;1.200\nRequest Throughput (requests/sec);8\n", "whether 1.200 has a decimal mark"],
  [european.replace("8,90", "8.90"), "both decimal points"],
  [CSV.replace("9120.40", "9,120.40"), "more cells than its header"],
  [CSV.replace(/Error Request Count.*\r\n/, ""), "no Error Request Count"],
])("an unclear CSV says why: %#", async (text, reason) => {
  expect((await readContent(text)).evidence.damage).toContain(reason);
});

test("console tables: wrapped names, thousands commas, and the command line under them", async () => {
  expect(await runOf(FIXTURES["aiperf-console.v0.8.txt"])).toMatchObject({
    model: "Tiny-1B",
    concurrency: 32,
    osl: 128,
    requests: { planned: 1250, ok: 1000, cancelled: 100, errored: 150 },
    metrics: { "e2e.p50": 1200.25, "e2e.p99": 2400.75, output_throughput: 9120.4 },
  });
});

test("GenAI-Perf reports no errors, and its old versions no count", async () => {
  expect(await runOf(FIXTURES["genai-perf-summary.2024.json"])).toMatchObject({
    isl: 200,
    osl: null,
    verdict: "unjudged",
    requests: { ok: null, errored: null },
    metrics: { "e2e.mean": 800 },
  });
  expect((await runOf(FIXTURES["aiperf-csv.genai-perf.csv"])).metrics).toMatchObject({
    "e2e.mean": 1024.21,
    "e2e.p99": 1290.75,
    "ttft.p50": 19.5,
  });
});

test("aggregates, timeslices, inputs and a warm-up's summary are no runs", async () => {
  const side = Object.entries(FIXTURES).filter(([name]) => /^aiperf-(?:timeslices|aggregate|inputs)/.test(name));
  expect(
    await judgeFiles({ ...Object.fromEntries(side), "phases/warmup/profile_export_aiperf.json": summaryJson() }),
  ).toEqual([]);
});

test.each([
  [60, { verdict: "pass", requests: { planned: null } }],
  [12, { verdict: "invalid", requests: { planned: 20, missing: 8 } }],
])("with 20 sessions, a count of requests is only a cap: %i recorded", async (ok, wanted) => {
  const phases = [{ kind: "profiling", type: "concurrency", concurrency: 4, requests: 900, sessions: 20 }];
  expect(await runOf(summaryJson({ ok }, { input_config: { phases } }))).toMatchObject(wanted);
});

test("a start time that is not ISO 8601 is named in a warning, unless something else gives the start", async () => {
  const summary = summaryJson({}, { start_time: "05/13/2026 2:00 PM" });
  expect((await runOf(summary)).warnings.join()).toContain('"05/13/2026 2:00 PM", is not an ISO 8601 time');
  expect((await runOf(summary, { startedAt: "2026-05-13T14:00:00Z" })).warnings.join()).not.toContain("ISO");
});

test("GenAI-Perf's goodput is read", async () => {
  const summary = {
    request_throughput: { unit: "requests/sec", avg: 9 },
    request_goodput: { unit: "requests/sec", avg: 4 },
  };
  expect((await runOf(JSON.stringify(summary))).metrics.goodput).toBe(4);
});

const phasedSummary = (prompts: object, phases: object[], load = {}, more = {}): string =>
  summaryJson(load, {
    input_config: { models: ["acme/Tiny-1B"], datasets: [{ type: "synthetic", prompts }], phases },
    ...more,
  });

test.each([
  [{ isl: { value: 300 }, osl: 20 }, [300, 20, null]],
  [{ isl: { mean: 300, median: 200 }, osl: { p50: 100, p99: 100 } }, [300, 100, null]],
  [{ isl: { points: [{ value: 100, weight: 3 }, { value: 500 }] }, osl: 20 }, [200, 20, "mixed-lengths"]],
  [{ isl: { peaks: [{ distribution: { mean: 100 } }, { value: 500 }] }, osl: 20 }, [300, 20, "mixed-lengths"]],
  [{ isl: 1, sequence_distribution: "100|5,10:25;500,50|2:75" }, [400, 40, "mixed-lengths"]],
  [{ sequence_distribution: [{ isl: { mean: 100 }, osl: { value: 10 }, probability: 100 }] }, [100, 10, null]],
  [{ isl: 300, osl: 20, random_range_ratio: "0.0" }, [300, 20, null]],
  [{ isl: 300, osl: 20, random_range_ratio: "0.0", random_corpus_style: "sglang" }, [300, 20, "range-ratio-0"]],
])("the lengths of %j", async (prompts, wanted) => {
  const { isl, osl, variant } = await runOf(phasedSummary(prompts, [{ concurrency: 8 }]));
  expect([isl, osl, variant]).toEqual(wanted);
});

describe("several measured phases", () => {
  const phases = [
    { name: "prime", kind: "warmup", concurrency: 1, requests: 3 },
    { name: "calm", kind: "profiling", concurrency: 2, requests: 10 },
    { name: "rush", kind: "profiling", concurrency: 64, requests: 20 },
  ];
  const summary = (load: object, more = {}): string => phasedSummary({ isl: 64 }, phases, load, more);
  const [calm, rush] = [
    { ok: 10, latency: 100 },
    { ok: 15, errored: 5, latency: 900 },
  ];
  const inPhase = (name: string, load: object): string =>
    recordsJsonl(load).replaceAll('"session_num"', `"x_request_id":"${name}","phase_name":"${name}","session_num"`);
  const pooled = { "profile_export_aiperf.json": summary({ ok: 25, errored: 5 }) };
  const records = { "profile_export.jsonl": inPhase("calm", calm) + inPhase("rush", rush) };
  const own = {
    "phases/prime/profile_export_aiperf.json": summary({ ok: 2 }),
    "phases/calm/profile_export_aiperf.json": summary(calm),
    "phases/rush/profile_export_aiperf.json": summary(rush),
  };

  test.each([{ ...pooled, ...own, ...records }, { ...pooled, ...records }, { ...pooled, ...own }, own])(
    "are a run each (%#)",
    async (files) => {
      expect(await judgeFiles(files)).toMatchObject([
        { concurrency: 2, isl: 64, verdict: "pass", requests: { planned: 10, ok: 10 }, metrics: { "e2e.mean": 100 } },
        { concurrency: 64, verdict: "fail", requests: { planned: 20, errored: 5 }, metrics: { "e2e.mean": 900 } },
      ]);
    },
  );

  test("stay pooled, with a warning, where one has no files of its own", async () => {
    const { "phases/rush/profile_export_aiperf.json": _lost, ...rest } = own;
    expect(await judgeFiles({ ...pooled, ...rest })).toMatchObject([
      { concurrency: 2 },
      {
        concurrency: null,
        verdict: "fail",
        warnings: expect.arrayContaining([expect.stringContaining("calm and rush")]),
      },
    ]);
  });

  test("share the whole run's verdict on itself", async () => {
    const files = { "profile_export_aiperf.json": summary({ ok: 25, errored: 5 }, { is_complete: false }), ...own };
    expect((await judgeFiles(files))[0].verdict).toBe("invalid");
  });
});
