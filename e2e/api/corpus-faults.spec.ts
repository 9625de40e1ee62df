import { corpusFolder, hasCorpus, NO_CORPUS } from "../support/corpus";
import { expect, test } from "../support/test";

test.skip(!hasCorpus, NO_CORPUS);

const has = (text: string) => expect.stringContaining(text);
const including = (item: unknown) => expect.arrayContaining([item]);
const pass = { verdict: "pass" };
const invalid = (summary: string) => ({ verdict: "invalid", summary: has(summary) });
const fail = (summary: string) => ({ verdict: "fail", summary: has(summary) });
const swept = { profile: { max_num_seqs: 64 } };

const RUNS = {
  "timed-load-wedge": [fail("16 requests never returned")],
  "kv-transfer-timeouts-for-ten-minutes": [fail("KV cache transfers timing out")],
  "vllm-zero-tokens-with-requests-running": [fail("24 requests running and 90 waiting")],
  "vllm-never-ready": [invalid("ready")],
  "kubectl-describe-oomkilled": [fail("(describe-pod.txt line 9)")],
  "unread-result-beside-clean-log": [fail("60 of 100")],
  "bench-console-one-of-100": [fail("99 of 100")],
  "bench-streams-cut-short": [{ warnings: including(has("set to 256 but measured 45")) }],
  "aiperf-incomplete": [invalid("records stopped arriving")],
  "aiperf-failed-trial": [invalid("run_0002"), pass, pass],
  "sglang-tokenizer-crash": [fail("KeyError")],
  "sglang-restart-crash": [fail("KeyError")],
  "sglang-console-args": [{ ...fail("600 of 1,000"), isl: 1024, osl: 100 }],
  "vllm-json-log-crash": [fail("illegal memory access")],
  "vllm-json-log-crash-inflight": [fail("illegal memory access")],
  "pytest-rerun-junit": [pass, { verdict: "fail", test: has("test_always_broken") }],
  "vllm-sweep": [
    { ...pass, ...swept },
    { ...pass, ...swept },
    { ...invalid("run=2"), ...swept },
  ],
  "log-in-sibling-folder": [{ verdict: "fail", requests: { ok: 200 } }],
  "sglang-monitor-thread-at-teardown": [pass],
  "sglang-soft-watchdog": [pass],
  "vllm-json-log-prompt": [pass],
  "aiperf-sessions-cap": [pass],
  "lm-eval-mixed-scale": [{ gatedScore: { task: "gsm8k", value: 0.91 } }],
  "sglang-big-server-info": [{ metrics: { output_throughput: 1000 } }],
  "slurm-time-limit-outranks-segfault": [fail("(worker_ctx_0.log line 17)")],
  "rocm-abort-reason": [fail("(server.log line 9)")],
  "password-in-server-metrics-csv": [pass],
  "pytest-xdist-console": [pass, { verdict: "fail" }],
  "tp-sweep-one-case": [{ gpus: 2 }, { gpus: 4 }, { gpus: 8, precision: "fp8", topology: "tp8" }],
  "vllm-json-lengths": [
    { isl: 8192, lengthsMeasured: true },
    { isl: 1024, osl: 100 },
  ],
  "aiperf-yaml-fixed-isl": [128, 8192].map((isl) => ({ isl, osl: 100 })),
  "aiperf-multi-phase": [
    { concurrency: 256, metrics: { output_throughput: 9000 } },
    { concurrency: 8, metrics: { output_throughput: 1000 } },
  ],
  "vllm-input-len": [{ isl: 8192, osl: 1000 }],
  "sglang-range-ratio": [{ variant: "range-ratio-0" }, { variant: null }],
  "trtllm-bench-concurrency": [1, 256].map((concurrency) => ({ concurrency, metrics: { "user_throughput.mean": 80 } })),
  "genai-perf-goodput": [{ metrics: { goodput: 7 } }],
};

for (const [folder, wanted] of Object.entries(RUNS))
  test(`${folder} gives its right runs @embedded`, async ({ api }) => {
    const runs = await api.runs(corpusFolder(`faults/${folder}`), { hardware: "H200" });
    expect(runs).toMatchObject(wanted);
    for (const { sha256 } of runs[0].artifacts)
      expect((await api.send("GET", `/artifacts/${sha256}`)).bytes.includes("made-up-pass")).toBe(false);
  });
