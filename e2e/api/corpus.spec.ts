import { createHash } from "node:crypto";
import { gateOf } from "../support/api";
import { corpusFile, corpusFolder, hasCorpus, NO_CORPUS } from "../support/corpus";
import { expect, test } from "../support/test";

const index = hasCorpus ? JSON.parse(corpusFile("index.json").toString()) : [];

test.skip(!hasCorpus, NO_CORPUS);

function expectClose(actual: unknown, wanted: unknown, what: string) {
  if (typeof wanted !== "number") return expect(actual, what).toBe(wanted);
  expect(typeof actual, what).toBe("number");
  expect(Math.abs(Number(actual) - wanted), `${what} is ${actual}, not ${wanted}`).toBeLessThanOrEqual(
    Math.abs(wanted) * 0.001,
  );
}

for (const { file, expect: wanted } of index.filter((entry) => entry.expect)) {
  test(`${file} gives its right values, with no name to go by`, async ({ api }) => {
    const bytes = corpusFile(file);
    const { status, body } = await api.send("POST", `/runs?label.file=${file}`, bytes);
    expect(status, JSON.stringify(body)).toBe(201);
    expect(body.files[0].error).toBeNull();
    const [run] = body.runs;
    const { metrics = {}, requests = {}, scores = [], fatal, causeLines, ...fields } = wanted;
    for (const [name, value] of Object.entries(fields)) expectClose(run[name], value, name);
    for (const [key, value] of Object.entries(metrics)) expectClose(run.metrics[key], value, key);
    expect(run.requests).toMatchObject(requests);
    for (const score of scores) {
      const found = run.scores.find((each) =>
        ["task", "filter", "metric"].every((name) => each[name] === (score[name] ?? each[name])),
      );
      for (const [name, value] of Object.entries(score)) expectClose(found?.[name], value, `${score.task} ${name}`);
    }
    expect(run.findings.some((finding) => finding.severity === "fatal")).toBe(Boolean(fatal));
    if (fatal) expect(run.findings[0].role).toBe(causeLines ? "cause" : "symptom");
    if (causeLines)
      expect([run.findings[0].line >= causeLines[0], run.findings[0].line <= causeLines[1]]).toEqual([true, true]);
    expect(run.artifacts[0].sha256).toBe(createHash("sha256").update(bytes).digest("hex"));
    expect((await api.send("GET", `/artifacts/${run.artifacts[0].sha256}`)).bytes.equals(bytes)).toBe(true);
  });
}

for (const folder of ["aiperf-stub/0.8.0/cancel-mixed", "aiperf-stub/0.12.0/cancel-mixed"]) {
  test(`${folder} is one run, whose percentiles from records equal AIPerf's own`, async ({ api }) => {
    const files = corpusFolder(folder);
    const [run, ...others] = await api.runs(files);
    expect(others).toEqual([]);
    expect(run).toMatchObject({
      model: "mock-mixed",
      kind: "stress",
      concurrency: 8,
      verdict: "fail",
      requests: { planned: 60, errored: 13, missing: 0 },
    });
    expect(gateOf(run, "accounting").status).toBe("pass");
    expect(run.artifacts).toHaveLength(Object.keys(files).length);
    const [fromRecords] = await api.runs({ "profile_export.jsonl": files["profile_export.jsonl"] });
    const keys = Object.keys(run.metrics).filter((key) => /^(?:ttft|tpot|e2e|user_throughput)\./.test(key));
    expect(keys).toHaveLength(52);
    for (const key of keys) expect(fromRecords.metrics[key], key).toBeCloseTo(run.metrics[key], 6);
  });
}

test("a sweep with trials is a run for each point, and its aggregates are none", async ({ api }) => {
  const runs = await api.runs(corpusFolder("aiperf-stub/0.8.0/sweep"));
  expect(runs.map((run) => run.concurrency)).toEqual([2, 4, 2, 4]);
  expect(new Set(runs.map((run) => run.caseId)).size).toBe(2);
});

test("a warm-up's summary is no run, even with no path to tell by", async ({ api }) => {
  const { status } = await api.send(
    "POST",
    "/runs",
    corpusFile("aiperf-stub/0.12.0/cancel-mixed/phases/warmup/profile_export_aiperf.json"),
  );
  expect(status).toBe(422);
});

test("records that do not add up to their summary make the run invalid", async ({ api }) => {
  const runs = await api.runs(corpusFolder("aiperf/v0.8-sagemaker-errors"));
  expect(runs.map((run) => run.verdict)).toEqual(["invalid"]);
  expect(runs[0].summary).toContain("disagree");
});

test("telemetry names the GPU, and counts one listed twice once", async ({ api }) => {
  const [run] = await api.runs(corpusFolder("aiperf/v0.2-telemetry"));
  expect(run.hardware).toBe("RTX 6000 Ada Generation");
  expect(run.metrics.gpu_power).toBeLessThan(301);
  expect(run.metrics.tokens_per_joule).toBeCloseTo(run.metrics.output_throughput / run.metrics.gpu_power);
});

test("a run in which everything failed has no latency", async ({ api }) => {
  const runs = await api.runs(corpusFolder("aiperf-stub/0.8.0/all-fail"));
  expect(runs).toMatchObject([{ verdict: "fail", requests: { ok: 0, errored: 12 } }]);
  expect(runs[0].metrics).toEqual({});
});

test("trtllm-bench's text and JSON are one run", async ({ api }) => {
  const runs = await api.runs({
    "report.txt": corpusFile("bench/trtllm-bench-0.20-report.txt"),
    "report.json": corpusFile("bench/trtllm-bench-0.20-report.json"),
    "extra.yaml": corpusFile("ci/trtllm-extra-options-0.20.yaml"),
  });
  expect(runs).toMatchObject([
    { model: "Llama-3.1-8B-Instruct-FP8", gpus: 1, profile: { enable_chunked_prefill: true } },
  ]);
});

test("each test of a JUnit report is a run", async ({ api }) => {
  const runs = await api.runs({ "report.xml": corpusFile("ci/pytest-junit-failure.xml") });
  expect(runs.map((run) => run.verdict).sort()).toEqual(["fail", "invalid", "pass", "pass", "pass"]);
  expect(runs.find((run) => run.verdict === "fail")).toMatchObject({
    test: "test/test_spark.py::SparkTests::test_rsh_events",
    outcomeMessage: "AssertionError: 143 != 0",
  });
  expect(
    new Set((await api.runs({ "report.xml": corpusFile("ci/pytest-junit-skips.xml") })).map((run) => run.caseId)).size,
  ).toBe(97);
});
