import { describe, expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import {
  CLEAN_LOG,
  disaggregatedTest,
  FAILURE,
  FATAL_LOG,
  junitXml,
  recordsJsonl,
  resultsJson,
  singleServerTest,
  summaryJson,
} from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const SUMMARY = "profile_export_aiperf.json";
const under = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const point = (concurrency: number, load = {}) =>
  under(`artifacts/Tiny-1B-openai-completions-concurrency${concurrency}`, {
    [SUMMARY]: summaryJson({ concurrency, ok: 128, ...load }),
  });
const clusterLogs = (gen = CLEAN_LOG) => ({
  "worker_ctx_0.log": CLEAN_LOG,
  "worker_gen_0.log": gen,
  "disagg_server.log": CLEAN_LOG,
});
const verdicts = (runs) => runs.map((run) => run.verdict);

describe("one load point", () => {
  test("has metrics from the summary and its time from the records", async () => {
    expect(await judgeFiles({ [SUMMARY]: summaryJson(), "profile_export.jsonl": recordsJsonl() })).toMatchObject([
      { verdict: "pass", startedAt: "2026-05-13T21:00:00.000Z", metrics: { output_throughput: 2048 } },
    ]);
  });

  test("is invalid when its files disagree", async () => {
    const runs = await judgeFiles({ [SUMMARY]: summaryJson(), "profile_export.jsonl": recordsJsonl({ ok: 19 }) });
    expect(runs).toMatchObject([{ verdict: "invalid", summary: expect.stringContaining("disagree") }]);
  });

  test("is one for each export in a shared folder", async () => {
    const files = {
      "a.json": summaryJson({ concurrency: 2 }),
      "a.jsonl": recordsJsonl(),
      "b.json": summaryJson({ ok: 30 }),
      "b.jsonl": recordsJsonl({ ok: 30 }),
    };
    expect((await judgeFiles(files)).map((run) => run.artifacts.map(({ name }) => name))).toEqual([
      ["a.json", "a.jsonl"],
      ["b.json", "b.jsonl"],
    ]);
  });

  test("takes from its folders' names what its files do not say", async () => {
    const files = under("isl1024_osl128/acme_Tiny-1B-openai-chat-concurrency16", {
      "profile_export.jsonl": recordsJsonl(),
    });
    expect(await judgeFiles(files)).toMatchObject([{ model: "Tiny-1B", concurrency: 16, isl: 1024, osl: 128 }]);
  });
});

describe("a sweep", () => {
  test("shares the logs and scores above it, and one run stands for the score", async () => {
    const runs = await judgeFiles({
      ...point(8),
      ...point(16),
      "logs/server.log": FATAL_LOG,
      "eval/r.json": resultsJson(0.9),
    });
    expect(runs).toMatchObject(
      [false, true].map((scoresShared) => ({ verdict: "fail", scores: [{ value: 0.9 }], scoresShared })),
    );
  });

  test("keeps a point's own log to that point", async () => {
    const files = {
      "c8/s.json": summaryJson(),
      "c8/server.log": CLEAN_LOG,
      "c16/s.json": summaryJson({ concurrency: 16 }),
      "c16/server.log": FATAL_LOG,
    };
    expect(verdicts(await judgeFiles(files))).toEqual(["pass", "fail"]);
  });

  test.each([
    ["logs/aiperf.log", "2026-05-13 21:00:00 - aiperf.runner - INFO - Starting AIPerf System\n"],
    ["inputs.json", FIXTURES["aiperf-inputs.json"]],
    ["server.log", CLEAN_LOG],
    [SUMMARY, summaryJson().slice(0, 300)],
  ])("has an invalid run for a point that left only %s", async (name, text) => {
    const runs = await judgeFiles({
      ...point(8),
      "server.log": CLEAN_LOG,
      ...under("artifacts/Tiny-1B-openai-completions-concurrency16", { [name]: text }),
    });
    expect(runs).toMatchObject([{ verdict: "pass" }, { concurrency: 16, verdict: "invalid" }]);
  });
});

describe("scores", () => {
  test("named before and after give the relative drop", async () => {
    const runs = await judgeFiles({
      ...point(8),
      "eval_before/r.json": resultsJson(0.8),
      "eval_after/r.json": resultsJson(0.755),
    });
    expect(runs).toMatchObject([{ verdict: "fail", gatedScore: { value: 0.755 } }]);
  });

  test("of one model never go to another's load", async () => {
    const loads = { "a/s.json": summaryJson({ model: "A-1B" }), "b/s.json": summaryJson({ model: "B-1B" }) };
    const runs = await judgeFiles({
      ...loads,
      "b.json": resultsJson(0.7, "B-1B"),
      "c/r.json": resultsJson(0.6, "C-1B"),
    });
    expect(runs.map((run) => [run.model, run.gatedScore?.value])).toEqual([
      ["A-1B", undefined],
      ["B-1B", 0.7],
      ["C-1B", 0.6],
    ]);
  });

  test("join a load that calls the model something else, when the post names it", async () => {
    const runs = await judgeFiles({ ...point(8), "eval/r.json": resultsJson(0.7, "served") }, { model: "Tiny-1B" });
    expect(runs).toMatchObject([{ gatedScore: { value: 0.7 } }]);
  });

  test("of several models, with no load, are a run each", async () => {
    const runs = await judgeFiles({ "a/r.json": resultsJson(0.7, "A-1B"), "b/r.json": resultsJson(0.6, "B-1B") });
    expect(runs.map((run) => [run.model, run.gatedScore.value])).toEqual([
      ["A-1B", 0.7],
      ["B-1B", 0.6],
    ]);
  });
});

describe("serving configs", () => {
  const proxy =
    "context_servers:\n  num_instances: 2\n  urls: [a, b]\ngeneration_servers:\n  num_instances: 1\n  urls: [c]\n";
  const workers = {
    "ctx_config.yaml": "tensor_parallel_size: 4\n",
    "gen_config.yaml": "tensor_parallel_size: 8\nmax_seq_len: 9216\n",
  };

  test("of each kind of worker and of the proxy add up", async () => {
    expect(await judgeFiles({ ...point(8), ...workers, "server_config.yaml": proxy })).toMatchObject([
      { topology: "ctx2xtp4-gen1xtp8", gpus: 16, profile: { "generation_servers.max_seq_len": 9216 } },
    ]);
  });

  test("of workers, with no count of them, give no size", async () => {
    expect(await judgeFiles({ ...point(8), ...workers })).toMatchObject([{ topology: null, gpus: null }]);
  });

  test("that disagree give no size, unless one is nearer", async () => {
    const [two, four] = ["tensor_parallel_size: 2\n", "tensor_parallel_size: 4\n"];
    const [run] = await judgeFiles({ ...point(8), "a.yaml": two, "b.yaml": four });
    expect([run.gpus, run.warnings.join()]).toEqual([null, expect.stringContaining("different topologies")]);
    expect(await judgeFiles({ ...point(8), "z.yaml": two, "artifacts/a.yaml": four })).toMatchObject([{ gpus: 4 }]);
  });
});

describe("a JUnit report", () => {
  const [first, second, third] = ["tiny_1b", "big_9b", "huge_99b"].map(disaggregatedTest);
  const load = (model: string) => ({ [`benchmark-results/${SUMMARY}`]: summaryJson({ model, concurrency: 512 }) });

  test("gives each folder its own test, a crash its logs, and a skip nothing", async () => {
    const runs = await judgeFiles({
      "results.xml": junitXml([first], [second, FAILURE], [third, '<skipped message="no GPUs"/>']),
      ...under("input8k-output1k-conc512-tiny_1b_stress", { ...load("served"), ...clusterLogs() }),
      ...under("input8k-output1k-conc512-big_9b_stress", clusterLogs(FATAL_LOG)),
    });
    expect(
      Object.fromEntries(runs.map((run) => [run.test, [run.verdict, run.logs.length, run.findings.length]])),
    ).toEqual({
      [first]: ["pass", 3, 0],
      [second]: ["fail", 3, 1],
      [third]: ["invalid", 0, 0],
    });
    expect(runs).toHaveLength(3);
  });

  test("that is read first does not take another report's results", async () => {
    const runs = await judgeFiles({
      "a.xml": junitXml(["test_unit.py::test_import"]),
      "b.xml": junitXml([first, FAILURE]),
      ...load("tiny_1b"),
    });
    expect(runs.map((run) => [run.test, run.requests.ok, run.verdict]).sort()).toEqual([
      [first, 20, "fail"],
      ["test_unit.py::test_import", null, "pass"],
    ]);
  });

  test("with a test that was run again gives the files to the last attempt", async () => {
    const runs = await judgeFiles({
      "r.xml": junitXml([first, FAILURE], [first]),
      ...load("tiny_1b"),
      ...clusterLogs(),
    });
    expect(runs.map((run) => [run.outcome, run.requests.ok])).toEqual([
      ["passed", 20],
      ["failed", null],
    ]);
  });

  test("and pytest's console tell of one run", async () => {
    const console = `===== test session starts =====\n${first} PASSED [100%]\n[aiperf-gate] non-cancellation errors: 0/20 (0.00%), cancelled: 0, decode failures: 0\n`;
    expect(await judgeFiles({ "r.xml": junitXml([first]), "pytest.log": console, ...load("tiny_1b") })).toMatchObject([
      { test: first, verdict: "pass" },
    ]);
  });
});

describe("a single-server stress test", () => {
  const report = (mode: string) => ({
    "r.xml": junitXml([singleServerTest(mode), `<system-out>${CLEAN_LOG}</system-out>`]),
  });
  const kinds = (runs) => runs.map((run) => [run.concurrency, run.kind, run.verdict]);

  test("has perf points, and the stage that overwrote one of them", async () => {
    const runs = await judgeFiles({
      ...report("stress-test"),
      ...point(8),
      ...point(16, { ok: 5400 }),
      ...point(256, { ok: 512 }),
    });
    expect(kinds(runs)).toEqual([
      [8, "perf", "pass"],
      [16, "stress", "pass"],
      [256, "perf", "pass"],
    ]);
  });

  test.each([[[8]], [[8, 16]]])("that ends after the points %j has an invalid stage", async (points) => {
    const runs = await judgeFiles(Object.assign(report("stress-test"), ...points.map((each) => point(each))));
    expect(runs.map((run) => [run.kind, run.verdict])).toEqual([
      ...points.map(() => ["perf", "pass"]),
      ["stress", "invalid"],
    ]);
  });

  test("with the stage alone is one stress run", async () => {
    expect(kinds(await judgeFiles({ ...report("stress-stage-alone"), ...point(128, { ok: 1200 }) }))).toEqual([
      [128, "stress", "pass"],
    ]);
  });
});

test("an A/B driver's folder has a run for each trial", async () => {
  const id = disaggregatedTest("tiny_1b");
  const trial = (arm: string, status: string, errored: number, gen = CLEAN_LOG) => ({
    "result.json": JSON.stringify({
      arm,
      status,
      reason: "see logs",
      accounting: { records: 22 + errored, cancelled: 2, errors: errored },
    }),
    "junit.xml": junitXml([id, status === "fail" ? FAILURE : ""]),
    "pytest.log": "===== test session starts =====\n",
    ...under("workspace", {
      "benchmark-results/profile_export.jsonl": recordsJsonl({ errored, cancelled: 2 }),
      ...clusterLogs(gen),
    }),
  });
  const runs = await judgeFiles({
    "summary.json": JSON.stringify({ outcome: "inconclusive", trials: [{ arm: "control", status: "fail" }] }),
    "manifest.json": JSON.stringify({ test: id, order: ["control", "treatment"], expected_requests: 22 }),
    ...under("01-control", trial("control", "fail", 9, FATAL_LOG)),
    ...under("02-treatment", trial("treatment", "pass", 0)),
    ...under("03-treatment", trial("treatment", "invalid", 0)),
    "04-control/result.json": JSON.stringify({ arm: "control", status: "invalid", reason: "timeout" }),
  });
  expect(runs.map((run) => [run.arm, run.verdict, run.requests.errored])).toEqual([
    ["control", "fail", 9],
    ["treatment", "pass", 0],
    ["treatment", "invalid", 0],
    ["control", "invalid", null],
  ]);
});

test("scores that name another model than the load's get a warning", async () => {
  const warningsWith = async (model) =>
    (await judgeFiles({ "s.json": summaryJson(), "r.json": resultsJson(0.9, model) }))[0].warnings.join();
  expect(await warningsWith("acme/Huge-9B")).toContain("Its scores are of acme/Huge-9B, but the run is of Tiny-1B");
  expect(await warningsWith("/models/tiny_1b")).not.toContain("Its scores");
});
