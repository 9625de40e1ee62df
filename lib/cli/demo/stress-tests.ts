import { type LoadShape, recordsFile, simulate, summaryFile } from "./aiperf-files";
import type { Night, Post } from "./post";
import { type Random, randomFor } from "./random";
import { type Gpu, MUSE, QWEN, servedAt } from "./sweeps";
import {
  accessLine,
  disaggregatedYaml,
  gsm8kResults,
  junitReport,
  type LogStory,
  SHUTDOWN_SYMPTOM,
  serverLog,
  servingYaml,
  type TestEnding,
  WORKER_EXCEPTION,
} from "./text-files";

const HOUR_MS = 3_600_000;
const disaggregatedTest = (name: string): string =>
  `disaggregated/test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-${name}_stress]`;

export const MUSE_STRESS_TEST = `stress_test/stress_test.py::test_run_stress_test[${MUSE}_tp4-stress_time_180s_timeout_300s-GUARANTEED_NO_EVICT-stress-stage-alone]`;
export const MARATHON_TEST =
  "stress_test/disagg_cancel/test_disagg_cancel_stress.py::test_disagg_cancellation_marathon[marathon_python_v2_deepseek.yaml]";

export const CLUSTERS = {
  qwen: {
    test: disaggregatedTest("qwen3_32b_fp8"),
    model: QWEN,
    hardware: "H200",
    precision: "fp8",
    requests: 10_000,
    tpotMs: 46,
    gsm8k: 0.93,
    context: { workers: 4, tp: 1 },
  },
  gptOss: {
    test: disaggregatedTest("gpt_oss_120b_eagle_trtllm"),
    model: "openai/GPT-OSS-120B",
    hardware: "B200",
    precision: "mxfp4",
    requests: 60_000,
    tpotMs: 21,
    gsm8k: 0.47,
    context: { workers: 1, tp: 4 },
  },
};
type Cluster = (typeof CLUSTERS)[keyof typeof CLUSTERS];

/** Muse's 1,200-request stage on one server, which logs into pytest's captured output. */
export function singleServerStressPost(night: Night, hardware: Gpu, maxSeqLen?: number): Post {
  const [random, startedAt] = [randomFor(`muse stress ${night.index} ${hardware}`), night.startedAt + HOUR_MS];
  const { ttftMs, tpotMs } = servedAt(MUSE, hardware, 128);
  const shape = {
    model: MUSE,
    isl: 8192,
    osl: 1024,
    concurrency: 128,
    requests: 1200,
    streaming: false,
    startedAt,
    ttftMs,
    tpotMs: tpotMs * random.jitter(0.003),
  };
  const requests = simulate(shape, random);
  const until = Math.max(...requests.map(({ end }) => end)) / 1000;
  const folder = `artifacts/${MUSE}-openai-completions-concurrency128`;
  const files = {
    [`${folder}/profile_export_aiperf.json`]: summaryFile(shape, requests),
    [`${folder}/profile_export.jsonl`]: recordsFile(shape, requests),
    "extra_llm_api_options.yaml": servingYaml(4, maxSeqLen),
    "junit.xml": junitReport(
      MUSE_STRESS_TEST,
      until + 260,
      undefined,
      serverLog({ startedAt, until, kvCacheUse: () => 0.58 }, random),
    ),
  };
  return { files, fields: { ...night.fields, hardware } };
}

export interface Telling {
  fate?: "crash" | "hang";
  /** Per-request records are large, so most nights leave only their summary. */
  records?: boolean;
  /** Hours after the night began. */
  hour?: number;
  /** A smoke run: this many requests, and as many GSM8K questions. */
  only?: number;
}

const [DIES_AT, HANGS_AT, GIVES_UP_AT] = [1510, 640, 1100];

function clusterLogs(
  cluster: Cluster,
  fate: Telling["fate"],
  story: Pick<LogStory, "startedAt" | "until">,
  random: Random,
): Record<string, string> {
  const after = (first: number, count: number, text: string): [number, string][] =>
    Array.from({ length: count }, (_, index) => [first + (index * (story.until - first)) / count, text]);
  const stops = { crash: DIES_AT, hang: HANGS_AT, none: Number.POSITIVE_INFINITY }[fate ?? "none"];
  const log = (own: Partial<LogStory>): string => serverLog({ ...story, shutsDown: !fate, ...own }, random);
  const waiting = after(
    HANGS_AT + 60,
    8,
    "{stamp} [W] Terminating context request 7113 due to KV cache transfer timeout",
  );
  const contextEvents = { crash: after(DIES_AT + 9, 40, SHUTDOWN_SYMPTOM), hang: waiting, none: [] }[fate ?? "none"];
  const contexts = Array.from({ length: cluster.context.workers }, (_, index) => [
    `worker_ctx_${index}.log`,
    log({ events: contextEvents, kvCacheUse: index === 0 ? (seconds) => (seconds > stops ? null : 0.22) : undefined }),
  ]);
  const crash = fate === "crash";
  return {
    ...Object.fromEntries(contexts),
    "worker_gen_0.log": log({
      kvCacheUse: (seconds) => (seconds > stops ? null : fate === "hang" ? 0.55 + (0.45 * seconds) / HANGS_AT : 0.71),
      events: crash ? [[DIES_AT, WORKER_EXCEPTION], ...after(DIES_AT + 1, 300, SHUTDOWN_SYMPTOM)] : [],
    }),
    "disagg_server.log": log({
      events: [
        [30, accessLine("200 OK")],
        ...(crash ? after(DIES_AT + 3, 600, `${SHUTDOWN_SYMPTOM}\n${accessLine("500 Internal Server Error")}`) : []),
      ],
    }),
  };
}

const ENDINGS: Record<NonNullable<Telling["fate"]>, TestEnding> = {
  crash: { tag: "failure", message: "AssertionError: the AIPerf error rate is above the threshold of 5.00%" },
  hang: { tag: "error", message: "pytest_timeout" },
};

/** A disaggregated stress test's folder, with its worker logs kept. */
export function disaggregatedStressPost(
  night: Night,
  cluster: Cluster,
  { fate, records = fate !== undefined, hour = 2, only }: Telling = {},
): Post {
  const [random, startedAt] = [randomFor(`${cluster.test} ${night.index} ${hour}`), night.startedAt + hour * HOUR_MS];
  const fated = { crash: { diesAt: DIES_AT }, hang: { hangsAt: HANGS_AT, slowsBy: 1.6 }, none: {} }[fate ?? "none"];
  const shape: LoadShape = {
    model: cluster.model,
    isl: 8192,
    osl: 1024,
    concurrency: 512,
    requests: only ?? cluster.requests,
    streaming: false,
    cancelShare: 0.1,
    startedAt,
    ttftMs: 1500,
    tpotMs: cluster.tpotMs * random.jitter(0.004),
    ...fated,
  };
  const requests = simulate(shape, random);
  const until = fate === "hang" ? GIVES_UP_AT : requests.reduce((last, { end }) => Math.max(last, end), 0) / 1000;
  const files = {
    ...(fate === "hang" ? {} : { "benchmark-results/profile_export_aiperf.json": summaryFile(shape, requests) }),
    ...(records ? { "benchmark-results/profile_export.jsonl": recordsFile(shape, requests) } : {}),
    // The harness stops at its first failure, so only a run that got through has a score.
    ...(fate ? {} : { "eval/results.json": gsm8kResults(cluster.model, only ? 0.75 : cluster.gsm8k, random, only) }),
    ...clusterLogs(cluster, fate, { startedAt, until }, random),
    "disagg_config.yaml": disaggregatedYaml(cluster.model, cluster.context),
    "junit.xml": junitReport(cluster.test, until + 600, fate && ENDINGS[fate]),
  };
  return {
    files,
    fields: {
      ...night.fields,
      hardware: cluster.hardware,
      precision: cluster.precision,
      variant: "eagle3",
      plannedRequests: shape.requests,
      accuracyThreshold: 0.42,
    },
  };
}

export function marathonPost(night: Night): Post {
  const [random, startedAt] = [randomFor(`marathon ${night.index}`), night.startedAt + 4 * HOUR_MS];
  const output =
    "INFO [harness] setup() attached to external cluster http://localhost:8000\nINFO [log_only] probing http://localhost:8000 every 30.0s for 600.0s\n";
  const worker = (): string => serverLog({ startedAt, until: 600, kvCacheUse: () => 0.04 }, random);
  const probes = Array.from({ length: 20 }, (_, index): [number, string] => [index * 30, accessLine("200 OK")]);
  const files = {
    "ctx/server.log": worker(),
    "gen1/server.log": worker(),
    "orch/server.log": serverLog({ startedAt, until: 600, events: probes }, random),
    "junit.xml": junitReport(MARATHON_TEST, 612, undefined, output),
  };
  return { files, fields: { ...night.fields, hardware: "GB300", startedAt: new Date(startedAt).toISOString() } };
}
