import type { Trigger } from "@/lib/formats/format";
import { wordTrigger } from "@/lib/formats/text/word-trigger";
import { PLATFORM_WORDS } from "./platform";

/** A line with none of these is never looked at, which is what makes a scan fast. A test holds them to the patterns. */
const ALARM_WORDS = [
  "Error|error|ERROR|FATAL|CRITICAL|] [E]|] [F]|xception|Traceback|failed|Failed|failure|fault|Interrupt|Process ",
  "SIGSEGV|SIGABRT|SIGBUS|SIGTERM|SIGINT|SIGQUIT|sigquit|ignal|core dumped|0xffffffffffffffff|Killed|CANCELLED",
  "ut of memory|ut Of Memory|_MEMORY|bad_alloc|oom-kill|oom_kill|illegal |misaligned|ssert|uncorrectable|fallen off|NVRM: Xid",
  "Sanitizer|== Invalid |after-free|double free|double-free|free(): |corrupted |smashing|_STATUS_|panicked|what()",
  "hutting down|hutdown|Graceful|graceful| died|died unexpectedly| is dead|exit code|_ABORT|terminate|mpirun|Broken promise|already in use",
  "Hang detected|atchdog|was aborted|imed out|timeout|by peer|Stream ended|not ready|Cannot cancel|unquiesced",
  "Can not find|encountered an issue|Background loop|finished unexpectedly|pool is full|BadRequest|started once",
  "maintain lease|no backend worker|GPU Hang|NoSuchProcess|ZombieProcess|GGML_ASSERT|Aborted|ubprocess exited|exited unexpectedly",
  "expired KV blocks|memory broadcast block|Remaining number of",
  'cleaning up before|Aborting on|Health check|1.1" 503|1.0" 503',
]
  .flatMap((row) => row.split("|"))
  .concat(PLATFORM_WORDS);

const MILESTONE_WORDS = [
  "startup complete|ready to roll|added model|LLM version|server version|server_args=|PERFORMANCE OVERVIEW",
  "non-default args|LLM engine (v|Benchmark Result|= FAILURES =|- Captured |short test summary",
  "Committed discovered|Registered base model|registration succeeded|has been initialized|listening on http",
  "Uvicorn running|ready to accept|Started HTTPService",
  "completed=",
].flatMap((row) => row.split("|"));

const ROUTINE_WORDS = [
  '"POST /',
  "iter = ",
  "U KV cache usage",
  "token usage: ",
  "Mean acceptance length: ",
  "http response sent",
  "stop processing",
];

/** glog's and PyTorch's error level is one letter before the date. */
const LETTER_LEVEL = /[EF]\d{3,4} \d\d:/g;

export const ALARM_KEYWORDS: Trigger[] = [wordTrigger(ALARM_WORDS), LETTER_LEVEL];
export const SCAN_KEYWORDS: Trigger[] = [
  wordTrigger([...ALARM_WORDS, ...MILESTONE_WORDS, ...ROUTINE_WORDS]),
  LETTER_LEVEL,
];
