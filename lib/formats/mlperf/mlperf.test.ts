import { expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import { fieldsOfPlace } from "./submission";

const SERVER = FIXTURES["mlperf-summary.server.log"];
const OFFLINE = FIXTURES["mlperf-summary.offline.log"];
const OF_ACCURACY = "\nNo warnings encountered during test.\n\nNo errors encountered during test.\n";
const SYSTEM = "XE9680_H200_SXM_141GBx8_TRT";
const MODEL = `closed/Acme/results/${SYSTEM}/tiny-1b`;
const SUMMARY = "performance/run_1/mlperf_log_summary.txt";

test("Server: nanoseconds, completed and not scheduled samples, and limits that are no measurements", async () => {
  const [run] = await judgeFiles({ [`${MODEL}/Server/${SUMMARY}`]: SERVER });
  expect(run).toMatchObject({
    verdict: "pass",
    loadTool: "mlperf",
    model: "tiny-1b",
    hardware: "H200",
    gpus: 8,
    variant: `server-Acme-${SYSTEM}`,
    requestRate: 200,
    requests: { ok: null, errored: null },
    metrics: {
      request_throughput: 196.91,
      output_throughput: 1775.14,
      "e2e.p99.9": 32.380399,
      "ttft.mean": 6.057175,
      "tpot.mean": 1.084442,
      "tpot.p99": 1.593105,
    },
  });
});

test("Offline has no latency and no rate", async () => {
  const [run] = await judgeFiles({ upload: OFFLINE });
  expect(run).toMatchObject({ variant: "offline", requestRate: null, metrics: { output_throughput: 25059.8 } });
  expect(Object.keys(run.metrics).filter((key) => /e2e|ttft|tpot/.test(key))).toEqual([]);
});

test("tokens that LoadGen only inferred are no throughput", async () => {
  const [run] = await judgeFiles({ upload: OFFLINE.replace("Tokens per second", "$& (inferred)") });
  expect([run.metrics.request_throughput, run.metrics.output_throughput]).toEqual([2784.43, undefined]);
});

test("its own INVALID is never a pass, whatever else is said", async () => {
  expect(await judgeFiles({ upload: FIXTURES["mlperf-console.invalid.txt"] }, { outcome: "passed" })).toMatchObject([
    { verdict: "invalid", summary: "LoadGen calls its own run INVALID: it does not satisfy its early stopping" },
  ]);
});

test("a submission is a run for each scenario, with its system, counts and scores", async () => {
  const runs = await judgeFiles({
    [`closed/Acme/systems/${SYSTEM}.json`]: FIXTURES["mlperf-system.json"],
    [`closed/Acme/compliance/${SYSTEM}/tiny-1b/Server/TEST01/${SUMMARY}`]: SERVER,
    [`${MODEL}/Interactive/${SUMMARY}`]: SERVER.replace("target_qps : 200", "target_qps : 50"),
    [`${MODEL}/Offline/${SUMMARY}`]: OFFLINE,
    [`${MODEL}/Offline/accuracy/mlperf_log_summary.txt`]: OFFLINE,
    [`${MODEL}/Server/accuracy/accuracy.txt`]: FIXTURES["mlperf-accuracy.log"],
    [`${MODEL}/Server/accuracy/mlperf_log_accuracy.json`]: FIXTURES["mlperf-answers.json"],
    [`${MODEL}/Server/accuracy/mlperf_log_summary.txt`]: OF_ACCURACY,
    [`${MODEL}/Server/performance/ranging/mlperf_log_summary.txt`]: SERVER,
    [`${MODEL}/Server/performance/run_1/mlperf_log_detail.txt`]: FIXTURES["mlperf-detail.log"],
    [`${MODEL}/Server/sys_info.log`]: "vm.oom_kill_allocating_task = 0\n",
    [`${MODEL}/Server/${SUMMARY}`]: SERVER,
  });
  const ofSystem = { verdict: "pass", hardware: "B200", gpus: 8 };
  expect(runs).toMatchObject([
    { ...ofSystem, labels: { scenario: "Interactive" }, requestRate: 50, scores: [] },
    { ...ofSystem, labels: { scenario: "Offline" }, requests: { ok: null } },
    {
      ...ofSystem,
      requests: { ok: 595, errored: null },
      env: { loadgen: "6.0.17" },
      scores: [
        { metric: "rouge1", value: 0.445, samples: 20 },
        { metric: "rouge2", value: 0.2225 },
      ],
    },
  ]);
});

test("the empty summary of a run that was killed is an invalid run", async () => {
  const runs = await judgeFiles({ [`${MODEL}/Offline/${SUMMARY}`]: OFFLINE, [`${MODEL}/Server/${SUMMARY}`]: "" });
  expect(runs.map(({ verdict }) => verdict)).toEqual(["pass", "invalid"]);
});

test("a summary that is printed too is one run", async () => {
  expect(await judgeFiles({ "mlperf_log_summary.txt": SERVER, "stdout.txt": `Loading\n${SERVER}` })).toHaveLength(1);
});

test.each([
  ["8xMI300X_2xEPYC-9374F", { hardware: "MI300X", gpus: 8 }],
  ["R760xa_H100NVL_PCIe_94GBx4_TRT", { hardware: "H100-NVL_PCIe_94GB", gpus: 4 }],
  ["GB200-NVL72_GB200-186GB_aarch64x72_TRT", { hardware: "GB200" }],
  ["16xMI325X_8xMI300X", { hardware: "MI300X + MI325X" }],
  ["XE9680_2S_EMR", {}],
])("the system %s", (system, accelerators) => {
  const { variant: _variant, labels: _labels, ...fields } = fieldsOfPlace({ system }, "Server");
  expect(fields).toEqual(accelerators);
});
