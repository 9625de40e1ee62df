import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { pickBy } from "es-toolkit";
import fc from "fast-check";
import { extract } from "tar-stream";
import { describe, expect, test } from "vitest";
import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { timelineSchema } from "@/lib/domain/runs/timeline";
import { joinedSeries } from "@/lib/domain/runs/timeline-series";
import { serverMetricsSchema } from "@/lib/domain/server-metrics/server-metrics";
import { CLEAN_LOG, recordsJsonl, summaryJson } from "@/lib/formats/testing/samples";
import { counter, gauge, histogram, LOAD_START, scrapeText, serverJson } from "@/lib/formats/testing/server-samples";
import { judgeFiles, readFiles } from "@/lib/services/ingest/testing/judge-files";

type Files = Record<string, string | Buffer>;

async function runsOf(files: Files) {
  return assembleRuns((await readFiles(files)).files, {}).runs.map(({ draft, timeline, serverMetrics }) => ({
    metrics: pickBy(draft.measured, (_, key) => Boolean(metricInfo(key).server)),
    warnings: draft.inputs.warnings,
    observations: draft.observations.map(({ text }) => text),
    timeline: timelineSchema.nullable().parse(timeline),
    server: serverMetricsSchema.nullable().parse(serverMetrics),
  }));
}

/** Twenty requests over 2.4 s. */
const LOAD = { "profile_export_aiperf.json": summaryJson(), "profile_export.jsonl": recordsJsonl() };
const runWith = async (files: Files) => (await runsOf({ ...LOAD, ...files }))[0];
const exported = (...series) => runWith({ "server_metrics_export.json": serverJson(...series) });
const at = (endpoint: string, labels = {}) => ({ endpoint, labels });
const near = (value: number, digits = 6) => expect.closeTo(value, digits);

/**
 * The real AIPerf against a stub of two vLLM workers, the second with one slot. In the warm-up each request was
 * preempted five times and missed the cache. In the load, the second worker preempted each of its ten once.
 */
async function recorded(name: string): Promise<Files> {
  const entries = extract();
  entries.end(gunzipSync(fs.readFileSync(new URL(`fixtures/${name}.tar.gz`, import.meta.url))));
  const files: Files = {};
  for await (const entry of entries) files[entry.header.name] = await buffer(entry);
  return files;
}
const only = (files: Files, pattern: RegExp) => pickBy(files, (_, name) => pattern.test(name));

describe.each(["aiperf-0.13", "aiperf-0.8"])("%s", async (name) => {
  const files = await recorded(name);
  const load = only(files, /^profile_export(?:\.jsonl|_aiperf\.json)$/);
  const statsOf = (metric: string) =>
    JSON.parse(String(files["server_metrics_export.json"])).metrics[metric].series.map(({ stats }) => stats);
  const total = (metric: string, stat: string) => statsOf(metric).reduce((sum, stats) => sum + stats[stat], 0);

  test("all its formats together give the JSON's numbers, once", async () => {
    const [{ metrics, server, timeline, warnings, observations }] = await runsOf(files);
    const queue = "vllm:request_queue_time_seconds";
    expect(metrics).toMatchObject({
      "server_waiting.mean": near(total("vllm:num_requests_waiting", "avg")),
      "server_running.mean": near(total("vllm:num_requests_running", "avg")),
      "server_running.max": 2,
      "server_kv_use.mean": Math.max(...statsOf("vllm:kv_cache_usage_perc").map(({ avg }) => avg)),
      "server_queue_time.mean": near((1000 * total(queue, "sum")) / total(queue, "count")),
      server_preemptions: 10,
      prefix_cache_hit_rate: near(
        total("vllm:prefix_cache_hits", "total") / total("vllm:prefix_cache_queries", "total"),
      ),
    });
    const slow = server.workers.find((worker) => worker.metrics.server_preemptions === 10);
    expect([server.workers.length, warnings, server.notes]).toEqual([2, [], []]);
    expect(observations).toEqual([expect.stringContaining(`${slow.name} is unlike its peers`)]);
    expect(new Set(timeline.series.map((each) => each.name))).toEqual(
      new Set(["waiting", "running", "kvUse", "prefixHitRate", "preemptions", "acceptLength"]),
    );
    expect(timeline.series.every(({ values }) => values.length === timeline.buckets.length)).toBe(true);
    expect(Math.max(...joinedSeries(timeline, "waiting"))).toBeCloseTo(2, 1);
  });

  test.each(["csv", "jsonl", "parquet"])(
    "its %s alone agrees with the JSON, and leaves the warm-up out",
    async (form) => {
      const [{ metrics: json }] = await runsOf(files);
      const [{ metrics, server }] = await runsOf({ ...load, ...only(files, new RegExp(`^server.*\\.${form}$`)) });
      expect(Object.keys(metrics).sort()).toEqual(Object.keys(json).sort());
      expect(server.workers).toHaveLength(2);
      // AIPerf itself cuts each format at a slightly different scrape, which shows in a load of four seconds.
      const [exact, close] =
        form === "csv" ? [/./, /^$/] : [/preemptions|(?:waiting|running|use)\.max/, /time\.mean|rate|length/];
      for (const [key, value] of Object.entries(json)) {
        if (exact.test(key)) expect(metrics[key], key).toBeCloseTo(value, key.includes("time") ? 0 : 3);
        if (close.test(key)) expect(Math.abs(metrics[key] / value - 1), key).toBeLessThan(0.08);
      }
    },
  );

  test.each(["json", "csv", "jsonl", "parquet"])("its %s, cut anywhere, never fails the run", async (form) => {
    const [name, whole] = [`server_metrics_export.${form}`, Buffer.from(files[`server_metrics_export.${form}`])];
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 2), async (length) => {
        const [run] = await judgeFiles({ ...load, [name]: whole.subarray(0, length) }, { hardware: "B200" });
        expect(run.verdict).toBe("pass");
        expect(run.metrics.server_preemptions ?? 0).toBeLessThanOrEqual(10);
        if (form === "json" || form === "parquet")
          expect(run.warnings).toContainEqual(expect.stringContaining(`${name}: It was not read`));
      }),
      { seed: 17, numRuns: 12 },
    );
  });

  test("its CSV reads the same under a spreadsheet's sep line", async () => {
    const [run] = await runsOf({ ...load, "saved.csv": `sep=,\r\n${files["server_metrics_export.csv"]}` });
    expect(run.metrics.server_preemptions).toBe(10);
  });

  test("a damaged JSON gives way to the CSV", async () => {
    const [run] = await runsOf({
      ...only(files, /^(?!phases).*(?:csv|aiperf\.json)$/),
      "server_metrics_export.json": "\0".repeat(500),
    });
    expect(run.metrics.server_preemptions).toBe(10);
    expect(run.warnings).toContainEqual(expect.stringContaining("server_metrics_export.json: It was not read"));
  });

  test("without records, the timeline is made of the timeslices", async () => {
    for (const slices of Object.keys(only(files, /timeslices/))) {
      const [{ timeline }] = await runsOf({ ...only(files, /aiperf\.json$|^server.*json$/), [slices]: files[slices] });
      expect(timeline.stepSeconds).toBeCloseTo(2, 3);
      expect(timeline.buckets.reduce((sum, { ok }) => sum + ok, 0)).toBe(20);
      expect(timeline.buckets[0].e2eP50).toBeGreaterThan(400);
      expect(joinedSeries(timeline, "running")[0]).toBeGreaterThan(1);
    }
  });
});

describe("over several workers", () => {
  test("means of queues add up, the fullest cache counts, and times and rates are pooled", async () => {
    const worker = (where, [waiting, most, kv, count, seconds, hits, drafts]: number[]) => [
      gauge("vllm:num_requests_waiting", waiting, most, where),
      gauge("vllm:kv_cache_usage_perc", kv, kv + 0.1, where),
      histogram("vllm:request_queue_time_seconds", count, seconds, where),
      counter("vllm:num_preemptions", most, where),
      counter("vllm:prefix_cache_hits", hits, where),
      counter("vllm:prefix_cache_queries", count * 10, where),
      counter("vllm:spec_decode_num_drafts", drafts, where),
      counter("vllm:spec_decode_num_accepted_tokens", 100, where),
    ];
    const { metrics, server } = await exported(
      ...worker(at("a:1", { engine: "0" }), [1, 4, 0.2, 90, 9, 450, 100]),
      ...worker(at("a:1", { engine: "1" }), [2, 9, 0.5, 10, 11, 0, 300]),
    );
    expect(metrics).toMatchObject({
      "server_waiting.mean": 3,
      "server_waiting.max": 9,
      "server_waiting.p50": 2,
      "server_kv_use.mean": 0.5,
      "server_kv_use.max": 0.6,
      "server_queue_time.mean": 200,
      server_preemptions: 13,
      prefix_cache_hit_rate: 0.45,
      speculation_accept_length: 1.5,
    });
    expect(server.workers.map(({ name }) => name)).toEqual(["engine 0", "engine 1"]);
  });

  test("ranks of one worker count once, on any node, and data-parallel ones each count", async () => {
    const rank = (endpoint: string, labels: object) => [
      gauge("sglang:num_queue_reqs", 3, 5, at(endpoint, labels)),
      counter("sglang:num_retracted_requests", 7, at(endpoint, labels)),
      histogram("sglang:per_stage_req_latency_seconds", 10, 2, at(endpoint, { ...labels, stage: "prefill_forward" })),
      histogram("sglang:per_stage_req_latency_seconds", 10, 90, at(endpoint, { ...labels, stage: "request_process" })),
    ];
    const tensor = await exported(...[0, 1, 2, 3].flatMap((tp) => rank(tp < 2 ? "a:1" : "b:1", { tp_rank: `${tp}` })));
    expect(tensor.metrics).toMatchObject({
      "server_waiting.mean": 3,
      server_preemptions: 7,
      "server_prefill_time.mean": 200,
    });
    const data = await exported(
      ...[0, 1, 2, 3].flatMap((tp) => rank("a:1", { tp_rank: `${tp}`, dp_rank: `${tp >> 1}` })),
    );
    expect(data.metrics).toMatchObject({ "server_waiting.mean": 6, server_preemptions: 14 });
  });

  const frontend = [
    gauge("dynamo_frontend_queued_requests", 9, 12, at("front:8000")),
    histogram("dynamo_frontend_cached_tokens", 4, 100, at("front:8000")),
    histogram("dynamo_frontend_input_sequence_tokens", 4, 400, at("front:8000")),
  ];

  test("Dynamo's frontend stands in for its workers, and is never added to them", async () => {
    const alone = await exported(...frontend);
    expect(alone.metrics).toMatchObject({ "server_waiting.mean": 9, prefix_cache_hit_rate: 0.25 });
    expect(alone.server.notes).toEqual([expect.stringContaining("prefill is included")]);
    const workers = ["a:8081", "b:8081", "front:8000"].flatMap((endpoint) => [
      gauge("trtllm_num_requests_waiting", 2, 3, at(endpoint)),
      gauge("trtllm_kv_cache_utilization", 0.4, 0.5, at(endpoint)),
      gauge("dynamo_component_gpu_cache_usage_percent", 0.9, 0.9, at(endpoint, { dp_rank: "0" })),
    ]);
    const { metrics, server } = await exported(...frontend, ...workers);
    expect(metrics).toMatchObject({ "server_waiting.mean": 4, "server_kv_use.max": 0.5 });
    expect([server.workers.map(({ name }) => name), server.notes]).toEqual([["a:8081", "b:8081"], []]);
  });

  test("one process that was scraped under two names counts once", async () => {
    const started = { type: "gauge", name: "process_start_time_seconds", stats: { min: 1.7e9, max: 1.7e9 } };
    const twice = ["127.0.0.1:8000", "node:8000"].flatMap((endpoint) => [
      { ...started, endpoint },
      counter("vllm:num_preemptions", 5, { endpoint }),
    ]);
    expect((await exported(...twice)).metrics).toEqual({ server_preemptions: 5 });
  });

  test("a worker is held against those of its own role only", async () => {
    const worker = (name: string, engine_type: string, kv: number) =>
      gauge("sglang:token_usage", kv, kv, at(name, { engine_type }));
    const prefill = [worker("p:1", "prefill", 0.05), worker("p:2", "prefill", 0.06)];
    const decode = [worker("d:1", "decode", 0.5), worker("d:2", "decode", 0.55)];
    expect((await exported(...prefill, ...decode)).server.unlike).toEqual([]);
    expect((await exported(...prefill, ...decode, worker("d:3", "decode", 0.95))).observations).toEqual([
      "d:3 is unlike its peers. KV-cache use, on average: 95%, against 52.5% on its peers.",
    ]);
  });

  test("a chart says when it leaves workers out, and the whole server's line has them all", async () => {
    const timeslices = [0, 1, 2].map((second) => ({
      start_ns: (LOAD_START + second * 1000) * 1e6,
      end_ns: (LOAD_START + (second + 1) * 1000) * 1e6,
      avg: 2,
    }));
    const { timeline } = await exported(
      ...Array.from({ length: 20 }, (_, port) =>
        gauge("vllm:num_requests_running", port === 19 ? 0 : 2, 2, { endpoint: `a:${port}`, timeslices }),
      ),
    );
    expect([timeline.series.length, timeline.series.at(-1).worker, joinedSeries(timeline, "running")[0]]).toEqual([
      16,
      "a:19",
      40,
    ]);
    expect(timeline.seriesNote).toContain("16 of up to 20");
  });
});

test.each([
  ["no speculation in SGLang", gauge("sglang:spec_accept_length", 0)],
  ["a cache that was never asked", counter("vllm:prefix_cache_hits", 0), counter("vllm:prefix_cache_queries", 0)],
  ["a histogram with no request", histogram("vllm:request_queue_time_seconds", 0, 0)],
  ["a use of 85", gauge("vllm:kv_cache_usage_perc", 85)],
  ["paused requests, which are no count", gauge("trtllm_num_paused_requests", 2)],
])("%s gives no metric, and is still listed", async (_name, ...series) => {
  const { metrics, server } = await exported(...series);
  expect([metrics, server.raw.map(({ name }) => name)]).toEqual([{}, series.map(({ name }) => name)]);
});

test("after a restart, AIPerf's totals are replaced by its timeslices, or else left out", async () => {
  const restart = { type: "gauge", name: "process_start_time_seconds", stats: { min: 1.7e9, max: 1.7e9 + 600 } };
  const timeslices = [30, 0, 4].map((total, second) => ({ start_ns: second + 1e18, end_ns: second + 2e18, total }));
  expect((await exported(restart, counter("vllm:num_preemptions", 4, { timeslices }))).metrics).toEqual({
    server_preemptions: 34,
  });
  const { metrics, server } = await exported(restart, counter("vllm:num_preemptions", 4));
  expect([metrics, server.notes]).toEqual([{}, [expect.stringContaining("restarted during the load")]]);
});

describe("saved scrapes", () => {
  const before = scrapeText({ preemptions: 5, hits: 10, queries: 100, queued: [4] });
  const after = scrapeText({ preemptions: 8, hits: 85, queries: 200, queued: [4, 0.1, 0.5] });
  const between = { server_preemptions: 3, prefix_cache_hit_rate: 0.75, "server_queue_time.mean": near(300) };
  const stamped = (ms: number, text: string) => `# scraped ${new Date(LOAD_START + ms).toISOString()}\n${text}`;

  test("one gives totals since the start, says so, and gives no gauge", async () => {
    const { metrics, server } = await runWith({ "metrics.txt": after });
    expect(metrics).toMatchObject({ server_preemptions: 8, prefix_cache_hit_rate: 0.425 });
    expect(metrics).not.toHaveProperty(["server_waiting.mean"]);
    expect(server.notes).toEqual([expect.stringContaining("from the server's start")]);
    expect((await runWith({ "metrics_before.txt": before })).metrics).toEqual({});
  });

  test.each([
    { "a.after.prom": after, "a.before.prom": before },
    { "pre/metrics": before, "post/metrics": after },
    { "m_1778706000.txt": before, "m_1778706009.txt": after },
    { "both.txt": before + after },
    {
      "both.log": `=== 1778705999 ===\n${before}\n=== 1778706003 ===\n${after}`.replaceAll("\n", "\r\n"),
    },
  ])("two give what came between them: %#", async (files) => {
    const { metrics } = await runWith(files);
    expect(metrics).toMatchObject(between);
    expect(metrics).not.toHaveProperty(["server_waiting.mean"]);
  });

  test("those of two workers add up", async () => {
    const { metrics, server } = await runWith({
      "w0_before.prom": before,
      "w0_after.prom": after,
      "w1_before.prom": before,
      "w1_after.prom": after,
    });
    expect([metrics.server_preemptions, server.workers.map(({ name }) => name)]).toEqual([6, ["w0", "w1"]]);
  });

  test("many are cut to the load, and a reset loses nothing", async () => {
    const course = [
      [-9000, 50, 0],
      [-100, 50, 100],
      [500, 1, 103],
      [1000, 2, 1],
      [1500, 6, 4],
      [2500, 0, 5],
      [9000, 50, 900],
    ];
    const text = course.map(([ms, waiting, preemptions]) => stamped(ms, scrapeText({ waiting, preemptions }))).join("");
    const { metrics, server, timeline } = await runWith({ "metrics.prom": text });
    expect(metrics).toMatchObject({ "server_waiting.mean": 3, "server_waiting.max": 6, server_preemptions: 8 });
    expect(server.notes).toEqual([expect.stringContaining("as after a restart")]);
    expect(joinedSeries(timeline, "waiting").slice(3, 10)).toEqual([1, 1, 2, 2, 4, 6, 6]);
  });

  test("a counter's total is the sum of its rises, however many scrapes and wherever it restarts", async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(9), { minLength: 2, maxLength: 40 }), fc.nat(40), async (rises, restart) => {
        let level = 1000;
        const texts = rises.map((rise, index) => {
          level = index === restart && index > 0 ? rise : level + rise;
          return scrapeText({ preemptions: level });
        });
        const { metrics } = await runWith({ "metrics.prom": texts.join("") });
        expect(metrics.server_preemptions).toBe(rises.slice(1).reduce((sum, rise) => sum + rise));
      }),
      { seed: 17, numRuns: 25 },
    );
  });

  test("counters of several servers behind one address are left out", async () => {
    const flapping = Array.from({ length: 12 }, (_, index) => scrapeText({ preemptions: index % 2 ? 900 : 20 }));
    const { metrics, server } = await runWith({ "metrics.prom": flapping.join("") });
    expect([metrics.server_preemptions, server.notes.at(-1)]).toEqual([
      undefined,
      expect.stringContaining("again and again"),
    ]);
  });

  test("a log that opens with a scrape is still read for a crash", async () => {
    const [run] = await judgeFiles({ ...LOAD, "server.log": `${after}${CLEAN_LOG}RuntimeError: CUDA out of memory\n` });
    expect(run.verdict).toBe("fail");
  });
});

describe("beside several loads", () => {
  const sweep = { "c4.json": summaryJson({ concurrency: 4 }), "c8.json": summaryJson({ concurrency: 8 }) };
  const preempted = (count: number) => serverJson(counter("vllm:num_preemptions", count));
  const countsOf = async (files: Files) =>
    (await runsOf({ ...sweep, ...files })).map(({ metrics }) => metrics.server_preemptions);

  test("a file is of the one that it is named for", async () => {
    expect(await countsOf({ "c4_server_metrics.json": preempted(1), "c8_server_metrics.json": preempted(2) })).toEqual([
      1, 2,
    ]);
    expect(await countsOf({ "scrapes/conc8.after.prom": scrapeText({ preemptions: 7 }) })).toEqual([undefined, 7]);
  });

  test("totals over them all are of none, and the runs say so", async () => {
    const runs = await runsOf({ ...sweep, "server_metrics_export.json": preempted(9) });
    expect(runs.map(({ metrics, server }) => [metrics, server.notes.length])).toEqual([
      [{}, 1],
      [{}, 1],
    ]);
  });
});

describe("without an export", () => {
  const line = (second: number, text: string) =>
    `[${new Date(LOAD_START + second * 1000).toISOString().slice(0, 19).replace("T", " ")} ${text}\n`;
  const decode = (second: number, rank: string, queue: number) =>
    line(
      second,
      `${rank}] Decode batch, #running-req: 8, token usage: 0.25, accept len: 2.50, gen throughput (token/s): 400.00, #queue-req: ${queue}`,
    );
  const prefill = (second: number, cached: number) =>
    line(
      second,
      `DP0 TP0] Prefill batch, #new-seq: 1, #new-token: 100, #cached-token: ${cached}, token usage: 0.25, #running-req: 8, #queue-req: 1`,
    );
  const log = [
    prefill(-30, 9000),
    ...[0, 1, 2].flatMap((second) => [
      decode(second, "DP0 TP0", 1),
      prefill(second, 300),
      decode(second, "DP1 TP1", 4),
    ]),
    decode(60, "DP1 TP1", 99),
  ].join("");

  test("the logs' reports during the load stand in, by engine", async () => {
    const { metrics, server, timeline } = await runWith({ "server.log": log, "copy/server.log": log });
    expect(metrics).toMatchObject({
      "server_waiting.mean": near(5),
      "server_waiting.max": 4,
      "server_running.mean": near(16),
      "server_kv_use.max": 0.25,
      prefix_cache_hit_rate: 0.75,
      speculation_accept_length: near(2.5),
    });
    expect([server.workers.length, server.sources[0].kind, joinedSeries(timeline, "waiting")[3]]).toEqual([
      2,
      "logs",
      5,
    ]);
  });

  test("the hit rate is the counters', else the responses', else the log's", async () => {
    const usage = (cached: number) => ({
      "profile_export_aiperf.json": summaryJson(
        {},
        {
          total_usage_prompt_tokens: { unit: "tokens", avg: 1000 },
          total_usage_prompt_cache_read_tokens: { unit: "tokens", avg: cached },
        },
      ),
    });
    const counted = { "s.json": serverJson(counter("sglang:cached_tokens", 1), counter("sglang:prompt_tokens", 10)) };
    const rateWith = async (files: Files) =>
      (await runWith({ "server.log": log, ...files })).metrics.prefix_cache_hit_rate;
    expect(await Promise.all([{ ...usage(200), ...counted }, usage(200), usage(0), {}].map(rateWith))).toEqual([
      0.1, 0.2, 0, 0.75,
    ]);
  });
});

test("GPU telemetry is drawn for each GPU, and a bad line of it is only a warning", async () => {
  const samples = [-60, 0.5, 1, 1.5, 2].flatMap((second) =>
    [700, 690, 710, 300].map((watts, gpu_index) => ({
      timestamp_ns: (LOAD_START + second * 1000) * 1e6,
      gpu_index,
      gpu_uuid: `GPU-${gpu_index}`,
      telemetry_data: { nvidia_power_usage: second < 0 ? 90 : watts, nvidia_gpu_utilization: second < 0 ? 0 : 80 },
    })),
  );
  const files = { "gpu_telemetry_export.jsonl": `${samples.map((each) => JSON.stringify(each)).join("\n")}\n{"timest` };
  const { metrics, timeline, observations, warnings } = await runWith(files);
  expect([metrics, joinedSeries(timeline, "gpuPower")[5]]).toEqual([{ gpu_utilization: near(0.8) }, 2400]);
  expect(observations).toEqual(["GPU 3 is unlike its peers. GPU power: 300 W, against 700 W on its peers."]);
  expect(warnings).toEqual([expect.stringContaining("line 21")]);
  expect((await judgeFiles({ ...LOAD, ...files }))[0].verdict).toBe("pass");
});
