import type { EventClass, EventSign, LogStall } from "@/lib/domain/ingest/evidence";
import type { HarnessHit } from "@/lib/domain/runs/run";
import { remembered } from "./remembered";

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
  /** Says only that something was thrown. The next lines tell what. */
  heralds?: true;
  sign?: EventSign;
}

/** The first match wins, so a line that wraps a cause in a symptom's words is still a cause. */
export const KNOWN_PATTERNS: KnownPattern[] = [
  {
    match:
      /illegal memory access|illegal instruction was|misaligned address|unspecified launch failure|device-side assert|uncorrectable (?:ECC|NVLink)|fallen off the bus|NVRM: Xid|Memory access fault by GPU|GPU Hang\b|HSA_STATUS_ERROR_(?:MEMORY|EXCEPTION|ILLEGAL)/,
    class: "initiating",
    fatal: "always",
    outlastsShutdown: true,
  },
  {
    match:
      /Sanitizer: (?!.*leak)|use-after-free|double[- ]free|corrupted (?:size|double-linked)|free\(\): invalid|stack smashing|=== Invalid __\w+__ (?:read|write)/,
    class: "initiating",
    fatal: "always",
    outlastsShutdown: true,
  },
  // SGLang takes requests back out of the batch when its KV cache is full, and goes on.
  { match: /Decode out of memory happened|KV cache pool is full/, class: "degraded", fatal: "never" },
  // A soft watchdog only logs.
  { match: /watchdog timeout \(.*soft=True/, class: "degraded", fatal: "never" },
  // Whoever looks for a process that was killed. The death itself shows elsewhere.
  { match: /NoSuchProcess|ZombieProcess|ProcessLookupError/, class: "degraded", fatal: "never", sign: "kill" },
  {
    match:
      /[Oo]ut of memory|: Out Of Memory|OutOfMemoryError|OUT_OF_MEMORY|std::bad_alloc|oom[-_]kill(?!_disable|_allocating_task)/,
    class: "initiating",
    fatal: "usually",
    outlastsShutdown: true,
    sign: "memory",
  },
  {
    match:
      /Encountered an error in forward\w* function|Failed to initialize executor|Error in event loop|Fatal error detected|Unable to maintain lease/,
    class: "initiating",
    fatal: "usually",
  },
  {
    match:
      /(?:crashed|terminated) with exit code -(?:9|15)\b|subprocess exited (?:with code |\(code=)-(?:9|15)\b|died unexpectedly(?: \(exit code: (?:None|-9|-15)\)|,|\.|$)|engine core exited unexpectedly/,
    class: "symptom",
    fatal: "always",
    sign: "kill",
  },
  {
    match:
      /LLM is shutting down|EngineDeadError|EngineCore encountered an issue|Executor worker (?:died|returned error)|MpiSession shutdown timeout|Engine core (?:initialization failed|proc \S+ died)|initialization failed due to an exception in a background|Engine (?:loop has died|process failed to start)|Executor failed\.|died unexpectedly|Received sigquit from a child|SIGQUIT received|scheduler is dead|Child process unexpectedly failed|Background loop (?:has errored|is stopped)|Task finished unexpectedly|threads can only be started once|(?:crashed|terminated) with exit code|Application startup failed/,
    class: "symptom",
    fatal: "always",
  },
  // A Dynamo worker says these only when its engine is dead. It then stops as if it had been asked to.
  { match: /Initiating (?:Dynamo Runtime shutdown|graceful shutdown due to: )/, class: "symptom", fatal: "always" },
  { match: /srun: error: .*(?:Killed|exit code 1(?:37|43)$)/, class: "symptom", fatal: "usually", sign: "kill" },
  {
    match:
      /MPI_ABORT was invoked|Child job \d+ terminated normally|Primary job +terminated normally|mpirun (?:has )?(?:detected|noticed) that|srun: error: .*Exited with exit code|ChildFailedError|ActorDiedError/,
    class: "symptom",
    fatal: "usually",
  },
  {
    match:
      /Assertion failed:|Assertion `.*' failed|Assertion error \(|(?:CUDA|HIP) (?:runtime )?error(?!.*driver shutting down)|HSA_STATUS_ERROR|GGML_ASSERT\(|\.(?:c|cpp|cu):\d+: fatal error$|\] Check failed: |LLVM ERROR: |CUBLAS_STATUS_(?!SUCCESS)|CUDNN_STATUS_(?!SUCCESS)|PMI2_Init failed to initialize|thread '.*' (?:\(\d+\) )?panicked at|^\s*what\(\): /,
    class: "initiating",
    fatal: "usually",
  },
  { match: /Broken promise/, class: "initiating", fatal: "always" },
  {
    match:
      /Segfault|Segmentation fault|SIGSEGV|SIGABRT|SIGBUS|Bus error|Fatal Python error|Caught signal \d+|Process received signal|Signal: (?:Aborted|Floating)|Signal \(\d+\) received|\(core dumped\)/,
    class: "crash",
    fatal: "always",
  },
  { match: /terminate called/, class: "crash", fatal: "always", heralds: true },
  {
    match: /[Aa]ddress already in use|: error: (?:unrecognized arguments|argument -|the following arguments)/,
    class: "initiating",
    fatal: "unless-survived",
  },
  { match: /0xffffffffffffffff/, class: "crash", fatal: "usually" },
  { match: /^(?:.*: line \d+: +\d+ )?Killed\b/, class: "crash", fatal: "usually", sign: "kill" },
  // A job whose server died sits there until its time is up.
  { match: /CANCELLED AT .* DUE TO TIME LIMIT/, class: "late", fatal: "usually" },
  { match: /CANCELLED AT .* DUE TO/, class: "crash", fatal: "usually" },
  {
    match: /Hang detected (?:on rank|after)|Watchdog caught collective|[Ww]atchdog timeout/,
    class: "late",
    fatal: "always",
  },
  {
    match:
      /NCCL (?:error|failure|communicator was aborted)|nccl(?:System|Internal|Remote|UnhandledCuda)Error|DistBackendError|RPC call to \w+ timed out/,
    class: "late",
    fatal: "usually",
  },
  {
    match:
      /Client(?:Connector|OS|Payload|Connection\w*)Error|ServerDisconnectedError|Connection(?:Refused|Reset)Error|BrokenPipeError|ZMQError: (?:Context was terminated|Socket operation on non-socket)|error.ContextTerminated|TransferEncodingError|Connection (?:closed|reset) by peer|Stream ended before generation completed|no backend worker available|^(?:EOF|Timeout)Error$/,
    class: "symptom",
    fatal: "unless-survived",
    sign: "connection",
  },
  {
    match:
      /Cluster is not ready|KV cache transfer timeout|Timed out waiting for context KV cache transfer|Cannot cancel request|unquiesced|(?:Decode|Prefill) (?:transfer|bootstrap|handshake) failed|Health check failed|Failed to (?:publish|send) response|failed to join writer task|^response failed/,
    class: "degraded",
    fatal: "never",
  },
];

export const knownPatternIn = remembered((message) => KNOWN_PATTERNS.find(({ match }) => match.test(message)));

export interface Complaint extends Pick<LogStall, "kind" | "waiting"> {
  /** An idle server may say it too. */
  onlyWhenBusy?: true;
}

/** Lines that say that work is held up, with what they tell. One is a blip, but they do not stop while a server is wedged. */
export const COMPLAINTS: ({ match: RegExp } & Complaint)[] = [
  {
    match:
      /KV cache transfer timeout|Timed out waiting for \w+ KV cache transfer|(?:transfer|bootstrap) failed.*imed out|Releasing expired KV blocks/,
    kind: "timeout",
    waiting: "KV cache transfers timing out",
  },
  { match: /watchdog timeout \(.*soft=True/, kind: "health", waiting: "its watchdog timing out" },
  {
    match: /Health check (?:failed|timeout)|"GET \/health\w* HTTP\/1\.[01]" 503/,
    kind: "health",
    waiting: "its health check failing",
  },
  {
    match: /No available shared memory broadcast block found/,
    kind: "health",
    waiting: "its engine waiting for its workers",
    onlyWhenBusy: true,
  },
  {
    match: /Remaining number of requests [1-9]/,
    kind: "drain",
    waiting: "requests left that kept it from shutting down",
  },
];

/** No signal makes an engine's own checks fail, so these count in its loop even after a shutdown began. */
export const BROKEN_INVARIANT = /^AssertionError\b|Assertion failed:/;
/** A runtime gives its reason, and then calls abort(). */
export const ABORTED =
  /Fatal Python error: Aborted|SIGABRT|Signal: Aborted|Caught signal 6\b|\bAborted +\(core dumped\)/;

/** Alarming words that mean no harm. */
const HARMLESS = new RegExp(
  [
    String.raw`\[Autotuner\]|during autotuning|out of resource: |Ignoring this choice`,
    "is not ready, with exception:",
    String.raw`Retrying \(Retry\(`,
    "Attention workspace size is not enough",
    "pip's dependency resolver",
    "is disconnected, abort|is finished, cannot abort it|socket.send\\(\\) raised exception|can yield errors",
    String.raw`Num failed transfers=\[\]|resource_tracker: |Ignore import error|^Dumping (?:input data|scheduler)|^Thread \S+ stack trace`,
    String.raw`\bhandlers? for SIG|SIG[A-Z]+ handler`,
    // Echoes of settings, prompts, shell commands and source code.
    `hard_zero_patterns|['"]Broken promise['"], ['"]|^server_args=|^(?:Receive|Finish): obj=|^Prompt: `,
    String.raw`^\++ (?!Exception Group)|^\s+(?:raise |except |assert |File "|warnings\.warn|logger\.)`,
  ].join("|"),
  "i",
);
const ADVICE = /\b(?:if|in case|to avoid|to prevent|may|might|could|can)\b[^.:]{0,80}(?:out of memory|\bOOM\b)/i;

export function isHarmless(body: string): boolean {
  // A real out-of-memory error comes with advice too.
  return HARMLESS.test(body) || (ADVICE.test(body) && !/out of memory\. Tried|OutOfMemoryError/.test(body));
}

/** Harmless before the server is ready. Hundreds of them under load are a known bug. */
export const LOST_SEQUENCE = /storeContextBlocks: Can not find sequence/;

/** The traceback under one of these is what killed the server. */
export const FATAL_HEADER =
  /EngineCore (?:encountered a fatal error|failed to start)|WorkerProc (?:failed|hit an exception)|(?:Scheduler|Client|Manager|Controller|Router|Worker) hit an exception|AsyncLLM output_handler failed|Engine background task failed|^Process [\w:-]+:$/;
/** What follows one of these failed a single request. */
export const REQUEST_HEADER =
  /Exception in ASGI application|Error in (?:chat completion|completion|preprocessing)|error (?:when|while) (?:fetching new|processing|handling) request|\bRequestError\b|[Rr]equest \S+ failed|BadRequest|ValidationError|^(?:[Rr]equest timed out|(?:Client |Unexpected )?error (?:occured )?during request(?: processing)?):$/;
export const IGNORED_HEADER =
  /Exception ignored (?:in|on)|--- Logging error ---|Ignore import error|\[Autotuner\].*(?:[Ff]ailed|failure|[Ee]rror|xception)/;
export const UNCAUGHT_HEADER = /^Exception in thread /;
export const REQUEST_FRAME =
  /\/(?:starlette|fastapi)\/(?!.*lifespan)|(?:openai_server|openai_disagg_\w+|openai_client|serving_\w+|\/serving)\.py", line \d+, in (?!__init__|__call__|lifespan)/;
export const CLIENT_FRAME =
  /\/(?:aiperf|lm_eval|genai_perf|guidellm|inference_perf|llmperf|genai_bench|_pytest|vllm\/benchmarks)\/|\/(?:bench(?:mark)?_serving\w*|unittest\/case)\.py/;
export const ENGINE_FRAME =
  /, in (?:_executor_loop\w*|_event_loop_wrapper|_forward_step|run_engine_core|run_engine_loop|run_busy_loop|worker_busy_loop|event_loop_\w+|forward_thread_func|worker_main|run_scheduler_process)\b/;
/** Helpers whose death the server does not notice. */
export const BYSTANDER_FRAME = /\/(?:resource_tracker|usage_lib)\.py"/;
export const THREAD_FRAME = /threading\.py", line \d+, in _bootstrap/;
export const MONITOR_FRAME = /\/(?:psutil\/\w+|cpu_monitor)\.py"/;
/** A traceback that begins here was caught by nothing, so it ended its process. */
export const OUTERMOST_FRAME = /, in (?:<module>|_run_module_as_main)$/;

/** After uvicorn's and SGLang's lines come those of Dynamo's frontend and its workers, llama.cpp's and Triton's. */
export const READY =
  /Application startup complete|server is fired up and ready to roll|added model(?: model_name=|$)|Committed discovered model|Registered base model|Model registration succeeded|orker for \S+ has been initialized|server is listening on http|srv +\S+ listening on http|Uvicorn running on |Server is ready to accept requests|Started HTTPService/;
/** SGLang's warm-up request comes after these, and may hang. */
export const UVICORN_READY = /Application startup complete|Uvicorn running on /;
export const SGLANG_START = /server_args=[S{]/;
/** Unlike a library's version, which any process that imports it prints. */
export const SERVER_START = /vLLM API server version|non-default args:|server_args=[S{]/;
/** The other nodes of one server never say that they are ready. */
export const OTHER_NODE = /'headless': True|node_rank(?:=|': )[1-9]/;
export const STARTING =
  /TensorRT.LLM version:|vLLM API server version|non-default args:|LLM engine \(v|server_args=[S{]/;
export const SHUTDOWN =
  /^Shutting down\.?$|SIGTERM|[Ss]ignal 15\b|KeyboardInterrupt|Shutdown initiated|[Gg]raceful(?:ly)? shut|Received (?:SIGINT|shutdown signal)|CANCELLED AT \S+ \*\*\*|\[shutdown\] (?:API server: shutdown triggered|EngineCore: trigger received)|cleaning up before exit|Gracefully [Ss]topping|Aborting on container exit/;
/** Talk of a shutdown that is not one: set-up, settings, prompts, source code, and a launcher ending the survivors. */
export const NO_SHUTDOWN = /handler|\bregister|install|will |DUE TO|closing signal|prompt|obj=|args[=:]|^\s/i;
/** Dynamo says this however it comes to stop, and before the traceback of what stopped it. */
export const RUNTIME_STOPPING = /^Runtime shutdown initiated/;
export const FINISHED_BENCHMARK = /= PERFORMANCE OVERVIEW|Serving Benchmark Result/;
/** AIPerf got answers. It says so whatever became of the server on the way, so it excuses no exception. */
export const ANSWERED_LOAD = / complete \| completed=[1-9]/;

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
