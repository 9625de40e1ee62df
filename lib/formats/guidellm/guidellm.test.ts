import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { edited } from "@/lib/formats/testing/edit";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";
import { lengthsOf, loadOf } from "./workload";

const [OLD, NEW, YAML, CSV] = ["json.v0.3.json", "json.v0.8.json", "yaml.v0.8.yaml", "csv.v0.8.csv"].map(
  (name) => `guidellm-${name}`,
);
const START = 1_780_000_000;

const changed = (fixture: string, changes: Record<string, unknown>) =>
  edited(fixture, Object.fromEntries(Object.entries(changes).map(([path, value]) => [`benchmarks.0.${path}`, value])));
const runOf = async (text: string) => (await judgeFiles({ "benchmarks.json": text }))[0];
const liveness = (run) => run.gates.find(({ name }) => name === "liveness");

test.each([OLD, NEW, YAML])("%s: a timed load passes with a request still in flight", async (fixture) => {
  const run = await runOf(FIXTURES[fixture]);
  expect(run).toMatchObject({
    verdict: "pass",
    loadTool: "guidellm",
    model: "Tiny-1B",
    isl: 16,
    osl: 11,
    streaming: true,
  });
  expect([run.startedAt, run.requests]).toEqual([
    "2026-05-28T20:26:40.000Z",
    { planned: null, ok: 2, errored: 0, cancelled: 0, missing: null, unanswered: 1 },
  ]);
  expect(run.metrics).toEqual({
    duration: 4,
    request_throughput: 0.5,
    output_throughput: 5.5,
    total_throughput: 13.5,
    "e2e.mean": 1750,
    "e2e.std": 250,
    "e2e.p0.1": 1500,
    "e2e.p5": 1500,
    "e2e.p50": 1500,
    "e2e.p99": 2000,
    "e2e.max": 2000,
    "ttft.mean": 250,
    "tpot.mean": 150,
    "input_tokens.mean": 16,
    "output_tokens.mean": 11,
  });
  const { records } = (await readContent(FIXTURES[fixture])).evidence.loads[0];
  expect(records).toMatchObject({ e2e: [1500, 2000], ttft: [250, 250], outputTokens: [11, 11] });
});

test("a CSV by itself is read in either layout", async () => {
  const metrics = { "e2e.mean": 1750, "e2e.p95": 1500, "e2e.p99": 2000, "ttft.mean": 250 };
  const common = { verdict: "pass", model: "Tiny-1B", isl: 16, osl: 11, requests: { ok: 2, unanswered: 1 }, metrics };
  expect(await runOf(FIXTURES[CSV])).toMatchObject({
    ...common,
    concurrency: 1,
    metrics: { ...metrics, "tpot.mean": 150 },
  });
  expect(await runOf(FIXTURES["guidellm-csv.v0.3.csv"])).toMatchObject({ ...common, requestRate: 0.612 });
});

test("a CSV that a spreadsheet saved with semicolons and decimal commas reads the same", async () => {
  const rows: string[][] = parse(FIXTURES[CSV]);
  const saved = stringify(
    rows.map((cells) => cells.map((cell) => cell.replace(/^(\d+)\.(\d+)$/, "$1,$2"))),
    { delimiter: ";" },
  );
  expect((await runOf(saved)).metrics).toEqual((await runOf(FIXTURES[CSV])).metrics);
});

test("the JSON, the YAML and the CSV of one report are one run, the same as the JSON's alone", async () => {
  const all = await judgeFiles({ "b.csv": FIXTURES[CSV], "b.json": FIXTURES[NEW], "b.yaml": FIXTURES[YAML] });
  const { metrics, requests, gates } = await runOf(FIXTURES[NEW]);
  expect(all.map((run) => [run.metrics, run.requests, run.gates, run.artifacts.length])).toEqual([
    [metrics, requests, gates, 3],
  ]);
});

test("a CSV row with other columns than its header gives none of them, and harms no JSON beside it", async () => {
  const shifted = FIXTURES[CSV].replace(",250,", ',0.5,"[0.5]",250,');
  const alone = await runOf(shifted);
  expect([alone.verdict, alone.metrics["ttft.mean"], alone.summary]).toEqual([
    "invalid",
    undefined,
    expect.stringContaining("line up"),
  ]);
  expect(await judgeFiles({ "b.csv": shifted, "b.json": FIXTURES[NEW] })).toMatchObject([{ verdict: "pass" }]);
});

test("YAML that is cut short is damaged", async () => {
  const text = FIXTURES[YAML];
  for (const before of ["  requests:", "  warmup_duration", "metadata:"])
    expect((await readContent(text.slice(0, text.indexOf(before)))).evidence.damage).toBe("its YAML is cut short");
});

test.each([
  [{ type_: "synchronous" }, {}, { concurrency: 1 }],
  [{ type_: "concurrent", streams: 8, max_concurrency: 8 }, {}, { concurrency: 8 }],
  [{ type_: "throughput", max_concurrency: 512 }, { max_concurrency: 512 }, { concurrency: 512 }],
  [{ type_: "throughput", max_concurrency: 10240 }, { max_concurrency: null }, {}],
  [{ type_: "constant", rate: 2.34567, max_concurrency: 10240 }, {}, { requestRate: 2.34567 }],
  [{ type_: "constant", rate: 2.34567 }, { kind: "sweep" }, { requestRate: 2.346 }],
  [{ type_: "poisson", rate: 2 }, {}, { requestRate: 2, variant: "poisson" }],
])("the strategy %j of %j is the load %j", (strategy, profile, fields) => {
  expect(loadOf(strategy, profile)).toEqual(fields);
});

test.each([
  ["prompt_tokens=256,prompt_tokens_stdev=9,output_tokens=128", { isl: 256, osl: 128 }],
  ["['prompt_tokens=256,output_tokens=128,prefix_tokens=44']", { isl: 300, osl: 128 }],
  [['{"prompt_tokens": 256, "output_tokens": 128}'], { isl: 256, osl: 128 }],
  [[{ prompt_tokens: 256, output_tokens: 128, turns: 3 }], { osl: 128 }],
  ["['prompt_tokens=1', 'prompt_tokens=2']", {}],
  ["data/prompts.jsonl", {}],
])("the data %j has the lengths %j", (data, fields) => {
  expect(lengthsOf(data)).toEqual(fields);
});

describe("a load whose server stops answering", () => {
  const long = { end_time: START + 60, duration: 60 };

  test.each([OLD, NEW])("fails in %s", async (fixture) => {
    expect((await runOf(changed(fixture, long))).summary).toMatch(
      /stopped answering at 3.5 s.*1 request never returned/,
    );
  });

  test("fails in its cool-down too", async () => {
    const run = await runOf(changed(NEW, { cooldown_duration: 56, "scheduler_metrics.requests_made.incomplete": 1 }));
    expect(liveness(run).status).toBe("fail");
  });

  test.each([
    [NEW, "metrics.request_concurrency.incomplete.mean", 56.5 / 60, 0.5 / 60],
    [OLD, "metrics.request_latency.incomplete.mean", 56.5, 0.5],
  ])(
    "fails in %s with only a sample of its requests, by how long the last waited",
    async (fixture, path, hung, healthy) => {
      const verdictAt = async (value: number) =>
        (await runOf(changed(fixture, { ...long, "requests.successful": [], [path]: value }))).verdict;
      expect([await verdictAt(hung), await verdictAt(healthy)]).toEqual(["fail", "pass"]);
    },
  );

  test("is told from one long answer that is still streaming", async () => {
    const streaming = { "requests.incomplete.0.info.timings.last_token_iteration": START + 59.9 };
    expect((await runOf(changed(NEW, { ...long, ...streaming }))).verdict).toBe("pass");
  });

  test("fails if nothing ever returned", async () => {
    const run = await runOf(changed(NEW, { "metrics.request_totals.successful": 0, "requests.successful": [] }));
    expect([run.verdict, run.metrics]).toEqual(["fail", {}]);
  });
});

describe("a load of a set number of requests", () => {
  const counted = (count: number, end = "max_requests") => ({
    "config.constraints": { max_requests: { type_: "max_requests", args: { count } } },
    "scheduler_state.end_processing_constraints": { [end]: {} },
    "metrics.request_totals.incomplete": 0,
  });

  test.each([
    [counted(2), "pass", 2],
    [counted(5), "invalid", 5],
    [counted(5, "requests_exhausted"), "pass", null],
    [{ ...counted(5), "config.warmup.percent": 0.6 }, "pass", null],
  ])("%j is %s", async (changes, verdict, planned) => {
    expect(await runOf(changed(NEW, changes))).toMatchObject({ verdict, requests: { planned } });
  });

  test("is invalid if GuideLLM gave it up", async () => {
    const { verdict, summary } = await runOf(changed(NEW, counted(2, "over_saturation")));
    expect([verdict, summary]).toEqual(["invalid", expect.stringContaining("could not keep up")]);
  });
});

test("errors are counted and named, and those of the warm-up are not", async () => {
  const error = (at: number) => ({
    request_start_time: START + at,
    request_end_time: START + at + 0.5,
    info: { error: "HTTPStatusError(\"Server error '503 Service Unavailable' for url 'http://server'\")" },
  });
  const run = await runOf(
    changed(NEW, { "metrics.request_totals.errored": 1, "requests.errored": [error(-9), error(1)] }),
  );
  expect(run).toMatchObject({
    verdict: "fail",
    errors: [{ code: 503, type: "HTTPStatusError", count: 1, firstAt: 1.5 }],
  });
});

test("answers that were not streamed have no TTFT or TPOT, not zeros", async () => {
  const zeros = ["time_to_first_token_ms", "inter_token_latency_ms"].map((name) => [
    `metrics.${name}.successful.mean`,
    0,
  ]);
  const { streaming, metrics } = await runOf(changed(OLD, Object.fromEntries(zeros)));
  expect([streaming, metrics["ttft.mean"], metrics["tpot.mean"]]).toEqual([false, undefined, undefined]);
});
