import type { EventClass } from "@/lib/domain/evidence";
import type { HarnessHit } from "@/lib/domain/run";

export interface KnownPattern {
  match: RegExp;
  class: EventClass;
  /**
   * `always`: fatal even in a warning, in one request's traceback or in a client's echo of it.
   * `usually`: fatal as the server's own error. `unless-survived`: fatal if the server then served nothing more.
   */
  fatal: "always" | "usually" | "unless-survived" | "never";
  /** An orderly shutdown cannot cause it, so it counts after one too. */
  outlastsShutdown?: true;
}

/** The first match wins, so a line that wraps a cause in a symptom's words is still a cause. */
export const KNOWN_PATTERNS: KnownPattern[] = [
  {
    match:
      /illegal memory access|illegal instruction was|misaligned address|unspecified launch failure|device-side assert|uncorrectable (?:ECC|NVLink)|fallen off the bus/,
    class: "initiating",
    fatal: "always",
    outlastsShutdown: true,
  },
  {
    match:
      /Sanitizer: (?!.*leak)|use-after-free|double[- ]free|corrupted (?:size|double-linked)|free\(\): invalid|stack smashing/,
    class: "initiating",
    fatal: "always",
    outlastsShutdown: true,
  },
  {
    match: /[Oo]ut of memory|OutOfMemoryError|OUT_OF_MEMORY|std::bad_alloc|oom[-_]kill/,
    class: "initiating",
    fatal: "usually",
    outlastsShutdown: true,
  },
  {
    match:
      /Encountered an error in forward function|Failed to initialize executor|Error in event loop|Fatal error detected/,
    class: "initiating",
    fatal: "usually",
  },
  {
    match:
      /LLM is shutting down|EngineDeadError|EngineCore encountered an issue|Executor worker died|MpiSession shutdown timeout|Engine core (?:initialization failed|proc \S+ died)|initialization failed due to an exception in a background|Engine (?:loop has died|process failed to start)|Executor failed\.|died unexpectedly|Received sigquit from a child|(?:crashed|terminated) with exit code|Application startup failed/,
    class: "symptom",
    fatal: "always",
  },
  {
    match:
      /MPI_ABORT was invoked|Child job \d+ terminated normally|Primary job +terminated normally|mpirun (?:has )?(?:detected|noticed) that|srun: error: .*(?:Exited with exit code|Killed)|ChildFailedError/,
    class: "symptom",
    fatal: "usually",
  },
  {
    match:
      /Assertion failed:|Assertion `.*' failed|Assertion error \(|CUDA (?:runtime )?error(?!.*driver shutting down)|CUBLAS_STATUS_(?!SUCCESS)|CUDNN_STATUS_(?!SUCCESS)|PMI2_Init failed to initialize|thread '.*' panicked at|^\s*what\(\): /,
    class: "initiating",
    fatal: "usually",
  },
  { match: /Broken promise/, class: "initiating", fatal: "always" },
  {
    match:
      /Segfault|Segmentation fault|SIGSEGV|SIGABRT|SIGBUS|Bus error|Fatal Python error|Caught signal \d+|Process received signal|Signal: (?:Aborted|Floating)|\(core dumped\)|terminate called/,
    class: "crash",
    fatal: "always",
  },
  {
    match: /0xffffffffffffffff|^(?:.*: line \d+: +\d+ )?Killed\b|CANCELLED AT .* DUE TO/,
    class: "crash",
    fatal: "usually",
  },
  { match: /Hang detected on rank|Watchdog caught collective|[Ww]atchdog timeout/, class: "late", fatal: "always" },
  {
    match:
      /NCCL (?:error|failure|communicator was aborted)|nccl(?:System|Internal|Remote|UnhandledCuda)Error|DistBackendError|RPC call to \w+ timed out/,
    class: "late",
    fatal: "usually",
  },
  {
    match:
      /ClientConnectorError|ConnectionRefusedError|Connection closed by peer|Stream ended before generation completed/,
    class: "symptom",
    fatal: "unless-survived",
  },
  {
    match:
      /Cluster is not ready|KV cache transfer timeout|Timed out waiting for context KV cache transfer|Cannot cancel request|unquiesced/,
    class: "degraded",
    fatal: "never",
  },
];

/** Alarming words that mean no harm. */
export const HARMLESS = new RegExp(
  [
    String.raw`\[Autotuner\]`,
    String.raw`\b(?:if|in case|to avoid|to prevent|may|might|could|can)\b[^.:]{0,80}(?:out of memory|\bOOM\b)`,
    "is not ready, with exception:",
    String.raw`Retrying \(Retry\(`,
    "Attention workspace size is not enough",
    "is disconnected, abort|is finished, cannot abort it|socket.send\\(\\) raised exception|can yield errors",
    String.raw`Num failed transfers=\[\]|leaked (?:shared_memory|semaphore) objects|Ignore import error`,
    String.raw`hard_zero_patterns|^\++ (?!Exception Group)`,
  ].join("|"),
  "i",
);

/** Harmless before the server is ready. Hundreds of them under load are a known bug. */
export const LOST_SEQUENCE = /storeContextBlocks: Can not find sequence/;

/** The traceback under one of these is what killed the server. */
export const FATAL_HEADER =
  /EngineCore (?:encountered a fatal error|failed to start)|WorkerProc (?:failed|hit an exception)|(?:Scheduler|TpModelWorkerClient|DetokenizerManager|DataParallelController) hit an exception|^Process [\w:-]+:$/;
/** What follows one of these failed a single request. */
export const REQUEST_HEADER =
  /Exception in ASGI application|Error in (?:chat completion|completion|preprocessing)|error (?:when|while) (?:fetching new|processing|handling) request|\bRequestError\b|[Rr]equest \S+ failed|BadRequest|ValidationError/;
export const IGNORED_HEADER = /Exception ignored (?:in|on)|--- Logging error ---|Ignore import error|\[Autotuner\]/;
export const REQUEST_FRAME =
  /\/(?:starlette|fastapi)\/(?!.*lifespan)|(?:openai_server|openai_disagg_\w+|openai_client|serving_\w+|\/serving)\.py", line \d+, in (?!__init__|__call__|lifespan)/;
export const CLIENT_FRAME = /\/(?:aiperf|lm_eval|genai_perf|_pytest)\//;
export const ENGINE_FRAME =
  /, in (?:_executor_loop\w*|_event_loop_wrapper|run_busy_loop|worker_busy_loop|event_loop_\w+|worker_main|run_scheduler_process)\b/;

export const READY = /Application startup complete|server is fired up and ready to roll|added model model_name=/;
export const STARTING = /TensorRT.LLM version:|vLLM API server version|server_args=ServerArgs/;
export const SHUTDOWN =
  /^Shutting down\.?$|SIGTERM|[Ss]ignal 15\b|KeyboardInterrupt|Shutdown initiated|[Gg]raceful(?:ly)? shut|Received (?:SIGINT|shutdown signal)/;
export const FINISHED_BENCHMARK = /= PERFORMANCE OVERVIEW|Serving Benchmark Result/;

/** The harness's own three scans. They are blunt, so their hits are shown apart from the diagnosis. */
export const HARNESS_LISTS: { list: HarnessHit["list"]; match: RegExp; exempt?: RegExp }[] = [
  { list: "disaggregated", match: /Hang detected on rank|out of memory/ },
  {
    list: "marathon",
    match:
      /Broken promise|Segfault|Segmentation fault|SIGSEGV|0xffffffffffffffff|(?:heap-)?use-after-free|double[- ]free/,
  },
  {
    list: "perf-sanity",
    match:
      /(?:Runtime|Value|FileNotFound|ConnectionRefused|ClientConnector|Cancelled|Timeout|OS)Error|out of memory|PMI2_Init failed to initialize/,
    exempt: /\[Autotuner\].*out of memory|is not ready, with exception:|Retrying \(Retry\(/,
  },
];

/**
 * A line with none of these is never looked at, which is what makes a scan fast. A test holds this list against
 * the patterns above.
 */
export const ALARM_CUE = new RegExp(
  [
    String.raw`rror|ERROR|FATAL|CRITICAL|\[[EF]\]|[EF]\d{3,4} \d\d:|xception|Traceback|failed|failure|fault|SIG[A-Z]|sigquit|ignal|Interrupt`,
    String.raw`ut of memory|_MEMORY|bad_alloc|oom.kill|illegal |misaligned|ssert|uncorrectable|fallen off|Sanitizer|.free\b|corrupted |smashing`,
    String.raw`hut(?:ting )?down|died|exit code|_ABORT|terminate|mpirun|_STATUS_|panicked|what\(\)|Broken promise|core dumped|0xffffffffffffffff|Killed|CANCELLED`,
    "Hang detected|atchdog|was aborted|imed out|timeout|by peer|Stream ended|not ready|Cannot cancel|unquiesced|Can not find|encountered an issue|Process ",
    "startup complete|ready to roll|added model|LLM version|server version|server_args=|PERFORMANCE OVERVIEW|Benchmark Result|= FAILURES =|- Captured |short test summary",
  ].join("|"),
  "g",
);
