import {
  CLEAN_LOG,
  FATAL_LOG,
  junitXml,
  recordsJsonl,
  resultsJson,
  summaryJson,
} from "../../lib/formats/testing/samples";
import { gateOf } from "../support/api";
import { resultOf, steadyHistory } from "../support/command";
import { expect, test } from "../support/test";

const NOTE = { "note.txt": "The node was slow today.\n" };
const manifest = (content: object) => ({ "run.json": JSON.stringify(content) });
const scored = (task: string, value: number, more = {}) => ({
  task,
  filter: "flexible-extract",
  metric: "exact_match",
  value,
  ...more,
});

let posts = 0;
async function post(api, files, fields = {}) {
  return (await api.runs(files, { hardware: "H200", "label.post": `late-${posts++}`, ...fields }))[0];
}

async function add(api, { id }, files, fields = {}, query = "") {
  const { status, body } = await api.post(files, fields, `/runs/${id}/artifacts${query}`);
  expect(status, body.detail).toBe(200);
  return body;
}

const withoutFiles = ({ artifacts: _artifacts, warnings: _warnings, logs: _logs, ...run }) => run;

test("no late field loosens a limit or moves a run, by form, query or run.json", async ({ api }) => {
  const model = "Late-Loose-1B";
  await api.write("POST", "/settings/gate-rules", { model, accuracyThreshold: 0.9, "min.output_throughput": 9000 });
  const files = {
    "s.json": summaryJson({ model, ok: 10, errored: 10, planned: 40 }),
    "before.json": resultsJson(0.8, model),
    "after.json": resultsJson(0.4, model),
    "r.xml": junitXml(["t.py::test_load"]),
  };
  const loosening = {
    minAccounted: 0.1,
    maxErrorRate: 1,
    maxAccuracyDrop: 1,
    accuracyThreshold: 0.1,
    accuracyMetric: "mmlu",
    plannedRequests: 20,
    "max.e2e.p99": 1000,
    "min.output_throughput": 1,
    outcome: "skipped",
    experiment: "x",
    arm: "control",
    varies: "image",
    branch: "side",
    build: "elsewhere",
    kind: "accuracy",
    startedAt: "2020-01-01T00:00:00.000Z",
    model: "Other-1B",
    hardware: "B200",
    test: "t.py::test_other",
    concurrency: 1,
  };
  const query = `?${new URLSearchParams(Object.entries(loosening).map(([name, value]) => [name, String(value)]))}`;
  for (const way of [[NOTE, loosening], [NOTE, {}, query], [manifest(loosening)]] as const) {
    const run = await post(api, files, { commit: "abc123", "max.e2e.p99": 100 });
    const after = await add(api, run, ...way);
    expect(withoutFiles(after)).toEqual(withoutFiles(run));
    const audit = (await api.get(`/audit?subject=${run.id}`)).items.map(({ detail }) => detail).join();
    for (const [name, value] of Object.entries(loosening)) {
      expect(after.warnings.join("\n")).toContain(`The late ${name}=${value} was not used: `);
      expect(audit).toContain(`${name}=${value} (not used)`);
    }
    expect(await api.write("POST", "/reparse", { runId: run.id })).toMatchObject({ changed: 0 });
  }
});

test("late fields fill gaps and tighten limits", async ({ api }) => {
  const [run] = await api.runs({ r: recordsJsonl({ ok: 98, errored: 2 }) }, { maxErrorRate: 0.1, outcome: "passed" });
  const gaps = { model: "Late-Gap-1B", hardware: "B200", gpus: 8, build: "late-gap", commit: "abc" };
  expect(await add(api, run, NOTE, { ...gaps, "label.node": "n1" })).toMatchObject({
    ...gaps,
    labels: { node: "n1" },
    verdict: "pass",
    warnings: [],
  });
  const tighter = { maxErrorRate: 0.01, plannedRequests: 200, outcome: "failed" };
  const after = await add(api, run, NOTE, { ...tighter, "max.e2e.p99": 100, expectLogs: "server.log" });
  expect(after).toMatchObject({ ...tighter, warnings: [] });
  const statuses = ["error_rate", "limits", "outcome", "accounting", "logs"].map((name) => gateOf(after, name).status);
  expect(statuses).toEqual(["fail", "fail", "fail", "unknown", "unknown"]);
  expect((await api.get(`/audit?subject=${run.id}`)).items[0].detail).toMatch(/note.txt, with .*maxErrorRate=0.01,/);
});

test("a late label brings its rule, but none that is looser until a reviewer confirms it", async ({ api }) => {
  const model = "Late-Rule-1B";
  await api.write("POST", "/settings/gate-rules", { model, maxErrorRate: 0.5, "max.e2e.p99": 900, fullRequests: 999 });
  const run = await post(api, { r: recordsJsonl({ ok: 16, errored: 4 }) });
  await add(api, run, NOTE, { "max.e2e.p99": 5000, plannedRequests: 20 });
  const after = await add(api, run, NOTE, { model });
  expect(after).toMatchObject({ model, verdict: "fail", max: { "e2e.p99": 900 }, plannedRequests: null });
  expect(after.warnings.join()).toMatch(
    /keeps maxErrorRate=0.05, which the late model=Late-Rule-1B would have loosened/,
  );
  expect(await api.write("PATCH", `/runs/${run.id}`, { model })).toMatchObject({ verdict: "pass", maxErrorRate: 0.5 });
  expect((await add(api, run, NOTE, { model: "x" })).warnings.join()).toContain(
    "a reviewer has edited the run's model",
  );
});

test("a late field is no evidence", async ({ api }) => {
  const twoTasks = manifest({ scores: [{ task: "mmlu", value: 0.3 }, scored("arc", 0.9)], accuracyThreshold: 0.5 });
  const stress = [{ s: summaryJson(), "notes.log": "all is well\n" }, { kind: "stress" }];
  const skipping = { r: recordsJsonl().split("\n").toSpliced(3, 5).join("\n") };
  for (const [[files, fields], late, verdict] of [
    [[{ r: resultsJson(0.7) }], { outcome: "passed" }, "unjudged"],
    [[{ s: summaryJson() }, { outcome: "timeout" }], { outcome: "passed" }, "invalid"],
    [[{ s: summaryJson() }, { outcome: "failed" }], { outcome: "error" }, "fail"],
    [[twoTasks], { accuracyMetric: "arc" }, "invalid"],
    [stress, { expectLogs: "notes.log" }, "invalid"],
    [[skipping], { plannedRequests: 15 }, "invalid"],
    [
      [{ "server.log": CLEAN_LOG }, { kind: "stress" }],
      { test: "t.py::test_disagg_cancellation_marathon[a]" },
      "invalid",
    ],
  ]) {
    const run = await post(api, files, fields);
    const after = await add(api, run, NOTE, late);
    expect([run.verdict, after.verdict], JSON.stringify(late)).toEqual([verdict, verdict]);
    expect(after.warnings.join()).toContain(`The late ${Object.keys(late)[0]}=`);
  }
  expect((await add(api, await post(api, twoTasks), NOTE, { accuracyMetric: "mmlu" })).verdict).toBe("fail");
  expect((await add(api, await post(api, { s: summaryJson() }), {}, { outcome: "passed" })).outcome).toBe("passed");
});

test("a late label cannot take a regressed run out of its history", async ({ api }) => {
  await api.history(steadyHistory("late-slow"));
  const [run] = await api.runs(manifest(resultOf("late-slow", 500)));
  const after = await add(api, run, NOTE, { variant: "x", "profile.slots": 2, image: "engine:1" });
  expect(after).toMatchObject({ caseId: run.caseId, profile: {}, image: "engine:1", regressions: [{ value: 500 }] });
  expect(after.warnings).toHaveLength(2);
});

test("a late run.json adds what is lacking, and displaces nothing that was read", async ({ api }) => {
  const files = { s: summaryJson({ ok: 10, errored: 10 }), r: resultsJson(0.3) };
  const run = await post(api, files, { accuracyThreshold: 0.5, "max.e2e.p99": 100, gpus: 1 });
  const metrics = { "e2e.p99": 1, output_throughput_per_gpu: 1e6, kv_cache_size: 40 };
  const scores = [scored("gsm8k", 0.9), scored("gsm8k", 0.9, { phase: "after" }), scored("arc", 0.9)];
  const after = await add(api, run, manifest({ requests: { ok: 20, errored: 0 }, metrics, scores }));
  expect([after.gates, after.requests]).toEqual([run.gates, run.requests]);
  expect(after.metrics).toEqual({ ...run.metrics, kv_cache_size: 40 });
  expect(after.scores.map(({ task }) => task).sort()).toEqual(["arc", "gsm8k"]);
  expect(after.warnings).toContainEqual(expect.stringContaining("takes no late requests, e2e.p99"));

  const healthy = await post(api, { s: summaryJson() });
  expect((await add(api, healthy, manifest({ requests: { ok: 10, errored: 10 } }))).verdict).toBe("fail");
});

test("a late result hides no errors, and only its like stands in for a damaged file", async ({ api }) => {
  const failing = recordsJsonl({ ok: 10, errored: 10 });
  expect((await add(api, await post(api, { r: failing }), { s: summaryJson() })).verdict).toBe("fail");
  const cut = await post(api, { "profile_export.jsonl": failing.slice(0, -50) });
  expect((await add(api, cut, { "profile_export.jsonl": recordsJsonl() })).verdict).toBe("fail");
  const damaged = await post(api, { s: summaryJson(), "r.json": resultsJson(0.3).slice(0, -40) });
  expect([damaged.verdict, (await add(api, damaged, { "r.json": "{}" })).verdict]).toEqual(["invalid", "invalid"]);
});

test("only results stand in for a lost result", async ({ api }) => {
  const files = {
    "vllm-conc64.json": summaryJson({ concurrency: 64 }),
    "vllm-conc128.json": "",
    "server.log": CLEAN_LOG,
  };
  const lostIn = async (build) =>
    (await api.runs(files, { hardware: "H200", build })).find(({ verdict }) => verdict === "invalid");
  expect((await add(api, await lostIn("lost-1"), { "vllm-conc128.json": "{}" })).verdict).toBe("invalid");
  const found = await add(api, await lostIn("lost-2"), { "vllm-conc128.json": summaryJson({ concurrency: 128 }) });
  expect(found).toMatchObject({ verdict: "pass", concurrency: 128 });
  const evaluated = await post(api, { s: summaryJson(), "lm_eval.txt": "" });
  expect(await add(api, evaluated, { "lm_eval.txt": resultsJson(0.5) })).toMatchObject({
    verdict: "pass",
    artifacts: { length: 2 },
  });
});

test("a second evaluation does not outrank a failed one, unless that was from before the load", async ({ api }) => {
  const verdictWith = async (first: string) => {
    const run = await post(api, { [first]: resultsJson(0.3) }, { accuracyThreshold: 0.5 });
    return (await add(api, run, { "after.json": resultsJson(0.9) })).verdict;
  };
  expect([await verdictWith("results.json"), await verdictWith("baseline.json")]).toEqual(["fail", "pass"]);
});

test("a late log with a name that is taken gets its own, and keeps its role", async ({ api }) => {
  const files = { s: summaryJson(), "gen/server.log": CLEAN_LOG, "ctx/server.log": "" };
  const run = await post(api, files);
  await add(api, run, { "ctx/server.log": CLEAN_LOG, "gen/server.log": FATAL_LOG });
  const after = await add(api, run, { ...NOTE, "gen/server.log": FATAL_LOG });
  expect(after.logs.map(({ file, role, state }) => [file, role, state]).sort()).toEqual([
    ["ctx/server.log", "context", "read"],
    ["gen/server (2).log", "generation", "read"],
    ["gen/server.log", "generation", "read"],
  ]);
  const [{ file, line }] = after.findings;
  const { sha256 } = after.artifacts.find(({ name }) => name === file);
  expect((await api.get(`/artifacts/${sha256}/lines?from=${line}&count=1`)).lines[0].text).toContain("out of memory");

  const lost = await post(api, { s: summaryJson(), "gen/server.log": "" });
  expect((await add(api, lost, { "server.log": CLEAN_LOG })).logs).toMatchObject([
    { file: "gen/server.log", role: "generation", state: "read" },
  ]);
});
