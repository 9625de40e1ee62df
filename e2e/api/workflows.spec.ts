import {
  access,
  IN_ENGINE,
  IN_PROXY,
  iteration,
  log,
  refusal,
  SHUTTING_DOWN,
  TRTLLM_START,
  traceback,
  trtllm,
} from "../../lib/formats/server-log/fixtures/lines";
import { gateOf } from "../support/api";
import { aiperfFolder, closedLoop, gsm8kTable, junit } from "../support/harness";
import { expect, test } from "../support/test";

const on = (hardware: string, night: number) => ({
  hardware,
  build: `workflow-${night}`,
  startedAt: `2026-05-${12 + night}T21:00:00Z`,
});
const healthy = log(TRTLLM_START, iteration(1), access(), iteration(50), SHUTTING_DOWN);

test.describe("single-server stress", () => {
  const ID =
    "stress_test/stress_test.py::test_run_stress_test[Sweep-V3_tp8-stress_time_300s_timeout_450s-GUARANTEED_NO_EVICT-stress-test-with-accuracy]";
  const point = (concurrency: number, count: number, start: number) =>
    aiperfFolder(`artifacts/Sweep-V3-openai-completions-concurrency${concurrency}`, closedLoop(count, concurrency), {
      model: "Sweep-V3",
      concurrency,
      isl: 64,
      osl: 128,
      start,
    });
  const night = (stageAt: number, after: number, failure = "") => ({
    ...point(8, 128, 0),
    ...point(16, 128, 30),
    ...point(32, 128, 60),
    ...point(stageAt, 900, 90),
    "results.xml": junit(ID, {
      failure,
      output: log(
        TRTLLM_START,
        "Server is ready after 93.5 seconds!",
        `${gsm8kTable(0.8)}\nBaseline accuracy: 0.8000`,
        `${gsm8kTable(after)}\nPost-stress accuracy: ${after.toFixed(4)}`,
      ),
    }),
  });

  test("the sweep is perf and the stage is stress, wherever the stage lands", async ({ api }) => {
    const first = await api.runs(night(16, 0.76), on("H200", 1));
    expect(first.map((run) => [run.concurrency, run.kind, run.verdict])).toEqual([
      [8, "perf", "pass"],
      [16, "stress", "pass"],
      [32, "perf", "pass"],
    ]);
    expect(first[1]).toMatchObject({ model: "Sweep-V3", gpus: 8, metrics: { startup_time: 93.5 }, stressStage: true });
    expect(gateOf(first[1], "accuracy_drop").value).toBeCloseTo(0.05);

    const second = await api.runs(night(32, 0.755, "AssertionError: Accuracy drop"), on("H200", 2));
    expect(second[0].caseId).toBe(first[0].caseId);
    expect(second[2]).toMatchObject({
      kind: "stress",
      verdict: "fail",
      summary: expect.stringContaining("drop of 5.6%"),
    });
  });

  test("a server that dies while starting joins the stage's case", async ({ api }) => {
    const [, stage] = await api.runs(night(16, 0.8), on("B200", 1));
    const output = log(trtllm(0, "E", "Failed to initialize executor on rank 3: CUDA out of memory."));
    const crashed = await api.runs(
      { "results.xml": junit(ID, { failure: "Server did not start", output }) },
      on("B200", 2),
    );
    expect(crashed).toMatchObject([{ caseId: stage.caseId, verdict: "fail", findings: [{ role: "cause", rank: 3 }] }]);
  });
});

test.describe("disaggregated stress", () => {
  const ID =
    "disaggregated/test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-cluster_32b_fp8_stress]";
  const LOAD = { model: "org/Cluster-32B-FP8", concurrency: 512, isl: 8192, osl: 1024 };
  const load = (diesAt = Number.POSITIVE_INFINITY) =>
    aiperfFolder(
      "benchmark-results",
      closedLoop(3000, 512, (start, index) =>
        index % 10 === 9
          ? { fate: "cancelled", seconds: 0.5 }
          : { seconds: 20, fate: start > diesAt ? "refused" : "ok" },
      ),
      LOAD,
    );
  const LOGS = {
    "worker_ctx_0.log": healthy,
    "worker_gen_0.log": healthy,
    "worker_gen_1.log": healthy,
    "disagg_server.log": healthy,
  };
  const gateLine = "[aiperf-gate] non-cancellation errors: 0/2700 (0.00%), cancelled: 300, decode failures: 0";
  const passing = { ...load(), "results.xml": junit(ID, { output: log(gateLine, gsm8kTable(0.75)) }) };
  const limits = { accuracyThreshold: 0.42 };

  test("passes with its cancellations accounted for, and then crashes in the same case", async ({ api }) => {
    const [good, ...others] = await api.runs({ ...passing, ...LOGS }, { ...on("GB300", 1), ...limits });
    expect(others).toEqual([]);
    expect(good).toMatchObject({
      kind: "stress",
      verdict: "pass",
      concurrency: 512,
      isl: 8192,
      requests: { planned: 3000, ok: 2700, cancelled: 300, errored: 0, missing: 0 },
      gatedScore: { value: 0.75 },
      env: { tensorrt_llm: "1.3.0rc2" },
      metrics: { startup_time: 85 },
      observations: [],
    });

    const dying = {
      ...load(60),
      "worker_ctx_0.log": log(TRTLLM_START, access(), refusal(62)),
      "worker_gen_0.log": healthy,
      "worker_gen_1.log": log(
        TRTLLM_START,
        trtllm(60, "E", `[RANK 2] ${traceback("KeyError: 4", IN_ENGINE)}`),
        refusal(61),
      ),
      "disagg_server.log": log(TRTLLM_START, access(), refusal(61, IN_PROXY), refusal(62, IN_PROXY)),
      "results.xml": junit(ID, { failure: "AssertionError: error rate is over the threshold" }),
    };
    const [dead] = await api.runs(dying, { ...on("GB300", 2), ...limits });
    expect(dead).toMatchObject({
      caseId: good.caseId,
      verdict: "fail",
      summary: "KeyError: 4 (worker_gen_1.log line 8)",
      findings: [
        { role: "cause", worker: "gen_1", rank: 2 },
        { role: "symptom", count: 4 },
      ],
      errors: [{ code: 500, count: dead.requests.errored, example: "LLM is shutting down" }],
      observations: [{ kind: "errors" }],
    });
    expect(dead.errors[0].firstAt).toBeCloseTo(60, 0);
    expect([gateOf(dead, "error_rate").status, gateOf(dead, "accuracy").status]).toEqual(["fail", "unknown"]);
    const { timeline } = await api.get(`/runs/${dead.id}/timeline`);
    expect(timeline.markers).toMatchObject([{ at: 60, label: "gen_1: KeyError: 4" }, { at: 61 }, { at: 62 }]);
  });

  test("a crash before any load, and a skip, join the case last seen on their hardware", async ({ api }) => {
    const [good] = await api.runs({ ...passing, ...LOGS }, on("B200", 1));
    const crash = { "worker_gen_0.log": log("Segmentation fault"), "results.xml": junit(ID, { failure: "No server" }) };
    expect(await api.runs(crash, on("B200", 2))).toMatchObject([{ caseId: good.caseId, verdict: "fail" }]);
    const skip = { "results.xml": junit(ID, { skipped: "needs 8 GPUs" }) };
    expect(await api.runs(skip, on("B200", 3))).toMatchObject([
      { caseId: good.caseId, verdict: "invalid", summary: "The test was skipped: needs 8 GPUs" },
    ]);
    expect((await api.runs(skip, on("H100", 3)))[0].caseId).not.toBe(good.caseId);
  });

  test("says how to keep deleted worker logs, and is invalid with only some", async ({ api }) => {
    const [deleted] = await api.runs(passing, on("H200", 1));
    expect(deleted.verdict).toBe("pass");
    expect(gateOf(deleted, "logs").reason).toContain("TLLM_DISAGG_STRESS_KEEP_LOGS=1");
    const [partial] = await api.runs({ ...passing, "worker_gen_0.log": healthy }, on("H200", 2));
    expect(partial).toMatchObject({ verdict: "invalid", summary: expect.stringContaining("no context or proxy log") });
    const [unread] = await api.runs({ ...passing, ...LOGS, "worker_gen_1.log": "" }, on("H200", 3));
    expect(unread).toMatchObject({ verdict: "invalid", summary: "worker_gen_1.log is empty" });
  });
});

test.describe("cancellation marathon", () => {
  const idOf = (yaml: string) =>
    `stress_test/disagg_cancel/test_disagg_cancel_stress.py::test_disagg_cancellation_marathon[${yaml}.yaml]`;
  const PROBING = "INFO [log_only] probing http://node7:8000 every 30.0s for 600.0s";

  test("launched, it leaves only pytest's output, and that is a complete run", async ({ api }) => {
    const post = (yaml: string) => api.runs({ "junit.xml": junit(idOf(yaml), { output: PROBING }) }, on("B200", 1));
    const [[python], [cpp]] = [await post("marathon_python_v2"), await post("marathon_cpp_v1")];
    expect(python).toMatchObject({
      kind: "stress",
      verdict: "pass",
      testSeconds: 600,
      marathon: {
        mode: "log_only",
        attached: false,
        plannedSeconds: 600,
        probeIntervalSeconds: 30,
        firstFailure: null,
      },
    });
    expect(gateOf(python, "accounting")).toBeUndefined();
    expect(cpp.caseId).not.toBe(python.caseId);
  });

  test("attached, its servers' logs are diagnosed", async ({ api }) => {
    const post = (gen: string, failure: string, night: number) =>
      api.runs(
        {
          "ctx/server.log": healthy,
          "gen1/server.log": gen,
          "orch/server.log": healthy,
          "junit.xml": junit(idOf("marathon_attach"), { output: PROBING, failure }),
        },
        on("B200", night),
      );
    const [good] = await post(healthy, "", 1);
    expect(good).toMatchObject({ verdict: "pass", marathon: { attached: true } });
    const broken = log(TRTLLM_START, "[TensorRT-LLM][ERROR] std::future_error: Broken promise");
    expect(await post(broken, "AssertionError: Harness tripped fail-fast: pattern in gen1", 2)).toMatchObject([
      {
        caseId: good.caseId,
        verdict: "fail",
        marathon: { firstFailure: "pattern in gen1" },
        findings: [{ role: "cause", file: "gen1/server.log" }],
        harnessHits: [{ list: "marathon", match: "Broken promise" }],
      },
    ]);
  });

  test("skipped, it does not pass", async ({ api }) => {
    const skip = { "junit.xml": junit(idOf("marathon_skipped"), { skipped: "no model" }) };
    expect(await api.runs(skip, on("B200", 1))).toMatchObject([{ kind: "stress", verdict: "invalid" }]);
  });
});

test("a perf case takes its setup from its id, and its crash joins it", async ({ api }) => {
  const id =
    "perf/test_perf.py::test_perf[perfcase_8b-bench-pytorch-float8-input_output_len:128,256-reqs:512-con:64-gpus:2]";
  const report = log(
    trtllm(0, "I", ""),
    "= REQUEST DETAILS",
    "Number of requests:             512",
    "===========================================================",
    "= PERFORMANCE OVERVIEW",
    "===========================================================",
    "Request Throughput (req/sec):                     20.0000",
    "Total Output Throughput (tokens/sec):             5120.0000",
    "Average request latency (ms):                     3100.0000",
    "===========================================================",
  );
  const [good] = await api.runs({ "results.xml": junit(id, { output: report }) }, on("H200", 1));
  expect(good).toMatchObject({
    kind: "perf",
    verdict: "pass",
    model: "perfcase_8b",
    precision: "fp8",
    concurrency: 64,
  });
  expect(good).toMatchObject({ isl: 128, osl: 256, metrics: { output_throughput_per_gpu: 2560 } });
  const output = log(trtllm(0, "E", "Encountered an error in forward function: no kernel"));
  expect(await api.runs({ "results.xml": junit(id, { failure: "exit 1", output }) }, on("H200", 2))).toMatchObject([
    { caseId: good.caseId, verdict: "fail" },
  ]);
});

test.describe("scores before and after the load are told", () => {
  const score = (value: number, phase: string) => ({ task: "gsm8k", metric: "exact_match", value, phase });
  for (const [from, files] of Object.entries({
    "file names": { "gsm8k_after.txt": gsm8kTable(0.755), "gsm8k_before.txt": gsm8kTable(0.8) },
    "folder names": { "post-stress/eval.txt": gsm8kTable(0.755), "baseline/eval.txt": gsm8kTable(0.8) },
    "run.json": { "run.json": JSON.stringify({ scores: [score(0.755, "after"), score(0.8, "before")] }) },
    "the harness's lines": { "pytest.log": log("Baseline accuracy: 0.8000", "Post-stress accuracy: 0.7550") },
  }))
    test(`from ${from}`, async ({ api }) => {
      const [run, ...others] = await api.runs(files, { model: "phases", hardware: "H200" });
      expect(others).toEqual([]);
      expect(run.gatedScore.value).toBe(0.755);
      expect(gateOf(run, "accuracy_drop")).toMatchObject({ status: "fail", value: expect.closeTo(0.05625, 6) });
    });
});
