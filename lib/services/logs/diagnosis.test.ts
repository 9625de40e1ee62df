import { chunk } from "es-toolkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { diagnose, startupSeconds } from "@/lib/analysis/failures/diagnose";
import { readFile } from "@/lib/formats/read-file";
import {
  access,
  decodeBatch,
  dynamo,
  IN_ENGINE,
  IN_PROXY,
  IN_REQUEST,
  iteration,
  log,
  prefixed,
  READY,
  refusal,
  SHUTTING_DOWN,
  sglang,
  TRTLLM_START,
  traceback,
  trtllm,
  vllm,
} from "@/lib/formats/server-log/fixtures/lines";
import { serverLog } from "@/lib/formats/server-log/server-log";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { scanChunks } from "@/lib/formats/text/scan";

async function read(text, file = "server.log", patterns = []) {
  const bytes = Buffer.from(text);
  const { evidence } = await readFile(file, bytes.length, () => [bytes], compileTeamPatterns(patterns));
  return { ...evidence.log, file };
}

const findingsOf = async (files, patterns = []) =>
  diagnose(await Promise.all(Object.entries(files).map(([file, text]) => read(text, file, patterns))));
const served = (...lines) => log(TRTLLM_START, access(), ...lines);
const fatalOf = async (text, patterns = []) =>
  (await findingsOf({ "server.log": text }, patterns)).filter(({ severity }) => severity === "fatal");

const MAIN = "bin/serve <module>";
const CHAIN = "\nThe above exception was the direct cause of the following exception:\n";
const ENGINE_DEAD = "vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue. See above.";

const jsonRecord = (levelname, message, more = {}) =>
  JSON.stringify({ asctime: "2026-05-13 21:00:09,120", levelname, name: "vllm.v1.engine.core", message, ...more });
const DEEP = Array.from({ length: 150 }, (_, depth) => `layers/block_${depth}.py forward`);

/** A log, and the start of the message that must be named as its cause. */
const DEATHS = {
  "an unknown exception in the executor": [
    served(trtllm(9, "E", traceback("pool.SlotMissing: 7", IN_ENGINE)), access(), refusal(10)),
    "pool.SlotMissing: 7",
  ],
  "a bare traceback before its record": [
    served(traceback("KeyError: 'page'", "x.py step"), trtllm(9, "E", "Error in event loop: 'page'"), refusal(10)),
    "KeyError: 'page'",
  ],
  "a module tag and a rank": [
    log(trtllm(0, "E", "[executor][RANK 3] Failed to initialize executor on rank 3: no such layer")),
    "Failed to initialize executor on rank 3",
  ],
  "the C++ executor's forward pass": [
    served("[TensorRT-LLM][ERROR] Encountered an error in forwardAsync function: no slot", access()),
    "Encountered an error in forwardAsync",
  ],
  "an assertion and then a segfault": [
    served("[TensorRT-LLM][ERROR][2] Assertion failed: blocks > 0", "[node7:01722] Signal: Segmentation fault (11)"),
    "Assertion failed: blocks > 0",
  ],
  "a segfault and then MPI's abort": [
    served("[node7:01722] Signal: Segmentation fault (11)", "MPI_ABORT was invoked on rank 0"),
    "Signal: Segmentation fault",
  ],
  "what a C++ exception said": [
    served("terminate called after throwing an instance of 'std::out_of_range'", "  what():  map::at"),
    "what():  map::at",
  ],
  "a sanitizer report after a shutdown": [
    served(SHUTTING_DOWN, "==41==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020"),
    "==41==ERROR: AddressSanitizer",
  ],
  "a second start in one log, after an orderly shutdown": [
    served(SHUTTING_DOWN, vllm(9, "INFO", "non-default args: {}"), traceback("ValueError: no room", IN_ENGINE)),
    "ValueError: no room",
  ],
  "a hang with nothing before it": [
    served(trtllm(400, "E", "Hang detected on rank 2"), refusal(401)),
    "Hang detected on rank 2",
  ],
  "a hang, and not its dump of the threads": [
    served(trtllm(400, "E", "Thread 1401 stack trace:"), trtllm(400, "E", "Hang detected on rank 2")),
    "Hang detected on rank 2",
  ],
  "an unknown error line that a hang follows": [
    served(trtllm(100, "E", "The ring buffer lost its head"), trtllm(400, "E", "Hang detected on rank 2")),
    "The ring buffer lost its head",
  ],
  "a crash just after the autotuner began": [
    log(trtllm(0, "I", "[Autotuner] Autotuning process starts ..."), traceback("KeyError: 4", "x.py warmup")),
    "KeyError: 4",
  ],
  "a crash just after a rejected request": [
    served(trtllm(8, "E", "Request 41 failed"), traceback("KeyError: 4", IN_ENGINE), access()),
    "KeyError: 4",
  ],
  "a crash after a prompt that mentions SIGTERM": [
    served(trtllm(8, "I", "Received prompt: 'What does SIGTERM do?'"), traceback("KeyError: 4", IN_ENGINE)),
    "KeyError: 4",
  ],
  "out of memory, with its advice": [
    served(
      traceback(
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB. If it is large, see how to avoid OOM",
        IN_REQUEST,
      ),
    ),
    "torch.OutOfMemoryError",
  ],
  "a port that is taken": [
    log(trtllm(0, "I", "Starting"), "ERROR:    [Errno 98] bind: address already in use", SHUTTING_DOWN),
    "[Errno 98]",
  ],
  "a record after a progress bar": [
    log(`Loading:  10%|#  |\rLoading:  20%|## |\r${trtllm(0, "F", "No weights")}`),
    "No weights",
  ],
  "vLLM's invalid settings": [
    log(
      vllm(0, "INFO", "vLLM API server version 0.19.1"),
      prefixed("(APIServer pid=71) ", traceback("pydantic.ValidationError: 1 for ModelConfig", MAIN, "a.py build")),
    ),
    "pydantic.ValidationError",
  ],
  "vLLM's worker, under the engine's and the server's echoes": [
    log(
      vllm(9, "ERROR", `WorkerProc hit an exception.\n${traceback("IndexError: 9", "w.py run")}`, "Worker_TP2_EP2"),
      vllm(9, "ERROR", traceback("RuntimeError: Worker failed", "core.py run_engine_core"), "EngineCore_DP0"),
      vllm(9, "ERROR", `AsyncLLM output_handler failed.\n${traceback(ENGINE_DEAD, "async_llm.py handler")}`),
    ),
    "IndexError: 9",
  ],
  "vLLM's timeout, and not its dump of the batch": [
    log(
      vllm(9, "ERROR", "Dumping input data for V1 LLM engine\nEngineCore encountered a fatal error."),
      vllm(9, "ERROR", `${traceback("TimeoutError", "shm.py read")}\n${CHAIN}`),
      vllm(9, "ERROR", traceback("TimeoutError: RPC call to sample_tokens timed out.", "core.py run_engine_core")),
    ),
    "TimeoutError: RPC call",
  ],
  "SGLang's scheduler": [
    log(
      sglang(9, `Scheduler hit an exception: ${traceback("ValueError: pool leak", "s.py check")}`, " ATTN_CP1 TP3"),
      sglang(9, "SIGQUIT received. It usually means one child failed."),
      "run.sh: line 8: 4410 Killed   python3 -m sglang.launch_server",
    ),
    "ValueError: pool leak",
  ],
  "SGLang's watchdog": [
    log(sglang(9, "Watchdog timeout (300)", " TP0"), sglang(14, "Received sigquit from a child process.")),
    "Watchdog timeout",
  ],
  "SGLang's router, under batches and answers that go on": [
    served(
      sglang(9, `MultiTokenizerRouter hit an exception: ${traceback("KeyError: 7", "r.py loop")}`),
      decodeBatch(10),
      access(),
    ),
    "KeyError: 7",
  ],
  "an unknown exception under a few more batches": [
    served(traceback("KeyError: 7", "r.py loop"), decodeBatch(10), decodeBatch(14)),
    "KeyError: 7",
  ],
  "an exception that ended its process, under a few more answers": [
    served(traceback("KeyError: 7", MAIN), access(), access()),
    "KeyError: 7",
  ],
  "SGLang's second start": [
    served(sglang(1, "SIGTERM received."), sglang(9, "server_args={'tp': 2}"), traceback("KeyError: 7", IN_ENGINE)),
    "KeyError: 7",
  ],
  "a runtime's own words above an abort": [
    served("npu-rt: queue 4 failed with status 507", "Fatal Python error: Aborted"),
    "npu-rt: queue 4 failed",
  ],
  "vLLM's JSON record": [
    log(
      jsonRecord("ERROR", "EngineCore encountered a fatal error.", { exc_info: traceback("KeyError: 7", "c.py step") }),
    ),
    "KeyError: 7",
  ],
  "vLLM's JSON record of a deep traceback": [
    log(jsonRecord("ERROR", "WorkerProc hit an exception.", { exc_info: traceback("KeyError: 7", ...DEEP) })),
    "KeyError: 7",
  ],
  "Dynamo's panic": [
    log(dynamo(0, "INFO", "dynamo_llm::kv: up"), "thread 'tokio-runtime-worker' (88) panicked at src/kv.rs:4:9:"),
    "thread 'tokio-runtime-worker'",
  ],
  "Dynamo's JSON records": [
    log(JSON.stringify({ time: "2026-05-13T21:00:00.120Z", level: "ERROR", message: "CUDA error: no device" })),
    "CUDA error: no device",
  ],
};

const HARMLESS = {
  "an autotuner probe": trtllm(
    1,
    "W",
    "[Autotuner] Failed when profiling: CUDA out of memory. Tried to allocate 1 GiB",
  ),
  "an autotuner probe's traceback": [
    trtllm(1, "W", "[Autotuner] Failed when profiling"),
    traceback("RuntimeError: CUDA error: invalid argument", "tuner.py probe"),
  ],
  "an autotuner's reason on the next line": [
    "jit: [Autotuner]: Skipping tactic 14, due to failure:",
    "[TensorRT-LLM][ERROR] Assertion failed: no such kernel",
  ],
  "inductor's autotuning":
    "[rank0]:E0513 21:00:01.100000 71 site-packages/torch/select.py:21] OutOfMemoryError: out of resource: shared memory",
  advice: "Capturing graphs takes memory. If you are running out of memory, lower the batch size.",
  "a Python warning": "/opt/x.py:3: UserWarning: the cache ran out of memory\n  warnings.warn('out of memory')",
  "one request's traceback": ["ERROR:    Exception in ASGI application", traceback("KeyError: 'n'", "a.py route")],
  "one request's assertion": trtllm(1, "E", traceback("AssertionError: Assertion failed: too long", IN_REQUEST)),
  "an exception that the server outlived": [traceback("KeyError: 'n'", "metrics.py collect"), access()],
  "an exception that the engine worked on after": [
    traceback("KeyError: 'n'", "m.py collect"),
    decodeBatch(9),
    decodeBatch(30),
  ],
  "a soft watchdog": sglang(1, "Scheduler watchdog timeout (self.watchdog_timeout=30.0, self.soft=True)", " TP0"),
  "a prompt in a JSON record": jsonRecord("INFO", "Received request 4: 'why a Segmentation fault?'"),
  "a very long prompt": vllm(1, "INFO", `Received request 4: '${"word ".repeat(3000)} Segmentation fault'`),
  "a warning's traceback": vllm(1, "WARNING", traceback("ImportError: no kernels", "a.py probe")),
  "the resource tracker": traceback("KeyError: '/psm_41'", "multiprocessing/resource_tracker.py main"),
  "a destructor": ["Exception ignored in: <function LLM.__del__>", traceback("AttributeError: x", "llm.py __del__")],
  cancellations: [
    trtllm(1, "I", "::1 is disconnected, abort 41"),
    trtllm(1, "W", "Request 41 is finished, cannot abort it"),
    "socket.send() raised exception.",
    dynamo(1, "ERROR", "dynamo_runtime::push_handler: Failed to publish response for stream 41"),
  ],
  "a degraded cluster": [
    trtllm(1, "E", "Cluster is not ready"),
    trtllm(1, "W", "Terminating request 4 due to KV cache transfer timeout"),
    "[TensorRT-LLM][WARNING] storeContextBlocks: Can not find sequence for request 4",
  ],
  "SGLang's retraction and failed transfer": [
    sglang(1, "Decode out of memory happened. #retracted_reqs: 2", " TP0"),
    sglang(1, "Decode transfer failed for request rank=0 with exception KVTransferError(4): Aborted", " TP0"),
    sglang(1, "Ignore import error when loading a model: ImportError: no module"),
  ],
  "a prompt": [
    sglang(1, "Receive: obj=GenerateReqInput(text='Explain: Segmentation fault')"),
    vllm(1, "INFO", "Received request 4: prompt: 'CUDA out of memory'"),
  ],
  "vLLM after SIGTERM": [
    vllm(1, "INFO", "Shutdown initiated (timeout=0)"),
    vllm(1, "ERROR", `AsyncLLM output_handler failed.\n${traceback(ENGINE_DEAD, "async_llm.py handler")}`),
  ],
  "SGLang after SIGTERM": [sglang(1, "SIGTERM received."), sglang(2, "Subprocess 4 crashed with exit code -15.")],
  "an exit after uvicorn's shutdown": [SHUTTING_DOWN, ...refusal(2), "MPI_ABORT was invoked on rank 0"],
  "a cancelled Slurm step": [
    "slurmstepd: error: *** STEP 41.0 ON node7 CANCELLED AT 2026-05-13T22:00:00 ***",
    "srun: error: node7: tasks 0-3: Killed",
  ],
  "a log that simply stops": iteration(1),
};

describe("one log", () => {
  test.each(Object.entries(DEATHS))("finds the cause: %s", async (_name, [text, cause]) => {
    const [first, ...rest] = await fatalOf(text);
    expect(first).toMatchObject({ role: "cause", message: expect.stringContaining(cause) });
    expect(text.split("\n")[first.line - 1]).toContain(cause);
    expect(rest.filter(({ role }) => role === "cause")).toEqual([]);
  });

  test.each(Object.entries(HARMLESS))("finds nothing fatal in %s", async (_name, lines) => {
    expect(await fatalOf(served(lines))).toEqual([]);
  });

  test.each([
    "RuntimeError: LLM is shutting down",
    "RuntimeError: Executor worker died during initialization",
    "RuntimeError: Executor worker returned error",
    trtllm(1, "F", "MpiSession shutdown timeout, aborting..."),
    "MPI_ABORT was invoked on rank 0",
    "Child job 2 terminated normally, but 1 process returned",
    "asyncio.exceptions.CancelledError",
    ENGINE_DEAD,
    "RuntimeError: Engine core initialization failed. See root cause above.",
    "RuntimeError: Executor failed.",
    vllm(1, "ERROR", "Worker proc VllmWorker-3 died unexpectedly, shutting down executor."),
    "RuntimeError: [gloo/pair.cc:534] Connection closed by peer",
    sglang(1, "Received sigquit from a child process."),
    "aiohttp.client_exceptions.ClientConnectorError: Cannot connect to host",
    dynamo(1, "ERROR", "dynamo_llm::http: Stream ended before generation completed"),
  ])("names no cause where there is only the symptom %s", async (line) => {
    expect(await fatalOf(served(line))).toMatchObject([{ role: "symptom" }]);
  });

  test.each([
    ["disaggregated", "Hang detected on rank 1"],
    ["disaggregated", "cudaMalloc: out of memory"],
    ...["Broken promise", "Segfault", "Segmentation fault", "SIGSEGV", "0xffffffffffffffff", "double free"].map(
      (text) => ["marathon", text],
    ),
    ["marathon", "AddressSanitizer: heap-use-after-free"],
    ...["Runtime", "Value", "FileNotFound", "ConnectionRefused", "ClientConnector", "Cancelled", "Timeout", "OS"].map(
      (name) => ["perf-sanity", `${name}Error: x`],
    ),
    ["perf-sanity", "PMI2_Init failed to initialize"],
  ])("covers the harness's %s list: %s", async (list, line) => {
    expect((await read(served(line))).harnessHits).toContainEqual(expect.objectContaining({ list, line: 6 }));
    expect(await fatalOf(served(line))).toHaveLength(1);
  });

  test("shows the harness's blunt scan apart from the diagnosis", async () => {
    const { harnessHits } = await read(served(HARMLESS["an autotuner probe"]));
    expect(harnessHits).toEqual([{ list: "disaggregated", match: "out of memory", line: 6 }]);
  });

  test.each([
    [trtllm(7, "E", "[_torch][RANK 5] Broken promise"), "2026-05-13 21:00:07"],
    ["[05/13/2026-21:00:07] [TRT-LLM] [MPI_Rank 5] [E] Broken promise", "2026-05-13 21:00:07"],
    ["[05/13/2026-21:00:07] [TRT-LLM] [RANK 5] [E] Broken promise", "2026-05-13 21:00:07"],
    [vllm(7, "ERROR", "Broken promise", "VllmWorker rank=5"), "05-13 21:00:07"],
    [sglang(7, "Broken promise", " DP2 TP5 EP5"), "2026-05-13 21:00:07"],
    ...["[TensorRT-LLM][ERROR][5] ", " 5: ", "[rank5]: ", "[1,5]<stderr>:"].map((prefix) => [
      `${prefix}Broken promise`,
      "2026-05-13 20:59:55",
    ]),
  ])("reads the rank and the time, or borrows one: %s", async (line, time) => {
    expect(await fatalOf(served(line))).toMatchObject([{ message: "Broken promise", rank: 5, time }]);
  });

  test("keeps apart the tracebacks of ranks that write at once", async () => {
    const [a, b] = [0, 1].map((rank) =>
      prefixed(`[rank${rank}]: `, traceback(`KeyError: ${rank}`, IN_ENGINE, `r${rank}.py f`)).split("\n"),
    );
    const [cause] = await fatalOf(served(a.flatMap((line, index) => [line, b[index]])));
    expect(cause).toMatchObject({ rank: 0, traceback: traceback("KeyError: 0", IN_ENGINE, "r0.py f") });
  });

  test("finds a crash after thousands of different lesser errors", async () => {
    const chatter = Array.from({ length: 3000 }, (_, index) =>
      trtllm(1, "E", `No adapter ${index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}`),
    );
    expect(await fatalOf(served(chatter, "Segmentation fault"))).toMatchObject([{ line: 3006 }]);
  });
});

describe("a cluster's logs", () => {
  const lostWorker = (second) => trtllm(second, "E", traceback("aiohttp.ClientConnectorError: no host", IN_PROXY));

  test("puts the one worker's exception first and folds the storm under it", async () => {
    const findings = await findingsOf({
      "disagg_server.log": served(refusal(61, IN_PROXY), refusal(62, IN_PROXY)),
      "worker_ctx_0.log": served(refusal(63), trtllm(360, "E", "Hang detected on rank 0")),
      "worker_gen_1.log": served(trtllm(60, "E", `[RANK 2] ${traceback("KeyError: 4", IN_ENGINE)}`), refusal(61)),
    });
    expect(findings).toMatchObject([
      { role: "cause", message: "KeyError: 4", worker: "gen_1", rank: 2, time: "2026-05-13 21:01:00", count: 1 },
      { role: "symptom", message: "RuntimeError: LLM is shutting down", count: 4, alsoIn: { length: 2 } },
      { role: "symptom", message: "Hang detected on rank 0" },
    ]);
  });

  test("takes the earliest of two causes, though one log has no year", async () => {
    const [cause] = await findingsOf({
      "ctx/server.log": served(trtllm(70, "E", "Broken promise")),
      "gen1/server.log": log(vllm(60, "ERROR", "CUDA error: no kernel image")),
    });
    expect(cause.worker).toBe("gen1");
  });

  test("does not let a quiet log's untimed segfault come before a timed exception", async () => {
    const [cause] = await findingsOf({
      "worker_ctx_0.log": served("Segmentation fault"),
      "worker_gen_0.log": served(trtllm(60, "E", "Error in event loop: no slot")),
    });
    expect(cause.worker).toBe("gen_0");
  });

  test("does not let the job's time limit come before an untimed segfault", async () => {
    const [cause] = await findingsOf({
      "worker_ctx_0.log": served(iteration(60), "Segmentation fault"),
      "worker_gen_0.log": served(
        "slurmstepd: error: *** STEP 4.0 CANCELLED AT 2026-05-13T23:00:00 DUE TO TIME LIMIT ***",
      ),
    });
    expect(cause.worker).toBe("ctx_0");
  });

  test("looks past one worker's fallout to another's exception", async () => {
    const [cause] = await findingsOf({
      "worker_ctx_0.log": served("Watchdog caught collective operation timeout", "  what():  aborted"),
      "worker_gen_0.log": served(trtllm(60, "E", "Error in event loop: no slot")),
    });
    expect(cause.worker).toBe("gen_0");
  });

  test("excuses the proxy's lost workers only if all were shut down in order", async () => {
    const cluster = { "disagg_server.log": served(lostWorker(99)), "worker_ctx_0.log": served(SHUTTING_DOWN) };
    const severity = async (gen) => (await findingsOf({ ...cluster, "worker_gen_0.log": gen }))[0].severity;
    expect(await severity(served(SHUTTING_DOWN))).toBe("warning");
    expect(await severity(served())).toBe("fatal");
  });

  test("does not excuse a dead worker because another was later shut down", async () => {
    const findings = await findingsOf({
      "worker_ctx_0.log": served(SHUTTING_DOWN),
      "worker_gen_0.log": served(refusal(60)),
    });
    expect(findings).toMatchObject([{ severity: "fatal", role: "symptom" }]);
  });
});

describe("start-up", () => {
  const library = "2026-05-13 21:00:00,860 - INFO - jit.py:25 - loading";
  test.each([
    ["TensorRT-LLM", served(), { server: "tensorrt_llm", version: "1.3.0rc2" }, 85],
    [
      "vLLM, among lines that have a year",
      log(library, vllm(2, "INFO", "vLLM API server version 0.19.1"), vllm(40, "INFO", "Route: /v1"), READY),
      { server: "vllm", version: "0.19.1" },
      40,
    ],
    [
      "SGLang",
      log(
        sglang(0, "server_args=ServerArgs()"),
        sglang(50, READY),
        sglang(58, "The server is fired up and ready to roll!"),
      ),
      null,
      58,
    ],
    [
      "Dynamo",
      log(dynamo(0, "INFO", "dynamo_run: up"), dynamo(31, "INFO", 'dynamo_llm::watcher: added model model_name="m"')),
      null,
      31,
    ],
    ["a server that never came up", log(trtllm(0, "I", "Loading"), trtllm(9, "I", "Loading")), null, null],
  ])("reads the version and the time of %s", async (_name, text, version, seconds) => {
    const report = await read(text);
    expect([report.version, startupSeconds([report])]).toEqual([version, seconds]);
  });

  test("reads KV-cache use as a fraction from each server", async () => {
    const lines = [
      iteration(1, 0.125),
      sglang(2, "Decode batch, #running-req: 1, #token: 228, token usage: 0.91, #queue-req: 3", " TP0"),
      vllm(3, "INFO", "Engine 000: Running: 4 reqs, Waiting: 21 reqs, GPU KV cache usage: 50.0%"),
    ];
    expect((await read(log(lines))).gauges).toMatchObject([
      { kvCacheUse: 0.125, queued: null },
      { kvCacheUse: 0.91, queued: 3 },
      { kvCacheUse: 0.5, queued: 21 },
    ]);
  });
});

describe("a team's patterns", () => {
  test("make any line fatal, even a routine one", async () => {
    const patterns = [{ action: "fatal", pattern: String.raw`kv_cache_util = 0\.99|^lost block \d+$` }];
    const text = served("lost block 7\r", iteration(3, 0.99));
    expect(await fatalOf(text, patterns)).toMatchObject([{ line: 6, role: "cause" }, { line: 7 }]);
  });

  test("can match a frame of a traceback that would be harmless", async () => {
    const text = served(traceback("KeyError: 4", IN_REQUEST, "kv.py check_leaks"));
    expect(await fatalOf(text, [{ action: "fatal", pattern: "in check_leaks" }])).toMatchObject([{ line: 9 }]);
  });

  test("excuse a line or a traceback, and nothing else", async () => {
    const patterns = [{ action: "ignore", pattern: "drill" }];
    const text = served("Segmentation fault (drill)", traceback("KeyError: drill", IN_ENGINE), "Broken promise");
    expect(await fatalOf(text, patterns)).toMatchObject([{ message: "Broken promise" }]);
  });

  test("cannot hang a scan, however they would backtrack", async () => {
    const patterns = ["(a+)+$", "(a|aa)*b{2}", "(.*a){20}z"].map((pattern) => ({ action: "fatal", pattern }));
    expect(await fatalOf(served(`${"a".repeat(5000)}!`), patterns)).toEqual([]);
  });
});

describe("properties", () => {
  const texts = fc.constantFrom(
    ...Object.values(DEATHS).map(([text]) => text),
    ...Object.values(HARMLESS).map((lines) => served(lines)),
  );
  const options = { seed: 4, numRuns: 300 };
  const gist = async (text) =>
    (await findingsOf({ "server.log": text })).map(({ severity, role, signature, line, count }) => ({
      severity,
      role,
      signature,
      line,
      count,
    }));

  test("where the pieces of a file end changes nothing", async () => {
    const scanned = async (pieces) => {
      const scanner = serverLog("server.log", compileTeamPatterns([]), false);
      return scanner.finish(await scanChunks([scanner], pieces, 1));
    };
    await fc.assert(
      fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (text, size) => {
        const pieces = chunk(text.split(/(?<=\n)/), size).map((lines) => lines.join(""));
        expect(await scanned(pieces)).toEqual(await scanned([text]));
      }),
      options,
    );
  });

  test("line ends, colours, padding and launchers' prefixes change nothing", async () => {
    const prefixes = fc.constantFrom("", "12: ", "[1,0]<stdout>:", "worker-1  | ");
    const stamps = fc.constantFrom("", "[2026-05-13T21:00:00.000Z] ", "2026-05-13T21:00:00.1234567Z ", "21:00:00  ");
    const dressings = fc.record({
      prefix: prefixes,
      stamp: stamps,
      colour: fc.boolean(),
      end: fc.constantFrom("", "\r", "   "),
    });
    await fc.assert(
      fc.asyncProperty(
        texts.filter((text) => !/\r|^\{/.test(text)),
        dressings,
        async (text, { prefix, stamp, colour, end }) => {
          const dressed = (line) => `${stamp}${prefix}${colour ? `\x1b[31m${line}\x1b[0m` : line}${end}`;
          expect(await gist(log(text.trimEnd().split("\n").map(dressed)))).toEqual(await gist(text));
        },
      ),
      options,
    );
  });

  test("a log cut anywhere is still read, and its findings lie within it", async () => {
    await fc.assert(
      fc.asyncProperty(texts, fc.nat(400), fc.nat(1500), async (text, from, length) => {
        const cut = text.slice(from, from + length);
        for (const { line } of await gist(cut)) expect(line).toBeLessThanOrEqual(cut.split("\n").length);
      }),
      options,
    );
  });
});
