/** What a format reads out of one file. Formats write these types; analysis joins and judges them. */
import type { Fields, Outcome } from "@/lib/domain/runs/fields";
import type { Metrics } from "@/lib/domain/runs/metrics";
import type { Artifact, ErrorGroup, HarnessHit, LogSummary, Marathon, Score } from "@/lib/domain/runs/run";
import type { Series, ServerExport } from "@/lib/domain/server-metrics/series";
import type { TableMapping } from "./table";

export interface Counts {
  ok: number | null;
  cancelled: number | null;
  errored: number | null;
  /** Failed or cancelled, from a source that cannot tell which. */
  unsplit?: number;
}

export const REQUEST_OK = 0;
export const REQUEST_CANCELLED = 1;
export const REQUEST_ERRORED = 2;

/** What each request measured, as columns, in milliseconds. NaN is unknown, as are the latencies of a failure. */
export interface RequestMeasures {
  start: number[];
  e2e: number[];
  ttft: number[];
  tpot: number[];
  inputTokens: number[];
  outputTokens: number[];
  /** In its file, where that has a line for each request. */
  line: number[];
}

/** The same with how and when each ended, from which the load's course is judged. Times are epoch milliseconds. */
export interface RequestRecords extends RequestMeasures {
  status: number[];
  end: number[];
}

/** How long a load was meant to run, and how it ended. */
export interface LoadTiming {
  setSeconds?: number;
  /** How much longer the tool would wait for requests in flight. */
  graceSeconds?: number;
  /** Whether a count of requests or sessions may end it before its set time. */
  capped?: boolean;
  /** Until the last request returned, or the tool stopped waiting. */
  elapsedSeconds?: number;
  /** Requests still in flight then. */
  cutOff?: number;
  /** How long they had been waiting, on average. */
  meanWaitSeconds?: number;
  /** For a fixed number of users, how much of the load each spent on no request that was answered. */
  unansweredSeconds?: number;
  /** When a request that was cut off last got a token. */
  lastTokenSeconds?: number;
  /** The latest that a request can have succeeded, where the load's duration also covers its failures. */
  lastSuccessSeconds?: number;
  /** From the first request's start to the last one's. */
  sendSeconds?: number;
  /** Whether the tool's one time stamp is of when it finished. */
  stampedAtEnd?: boolean;
}

/** A measured phase, as the load tool's own log tells it. */
export interface LoggedPhase {
  timing: LoadTiming;
  ended: boolean;
  aborted?: boolean;
  /** Where nothing but a count of requests ends it. */
  planned?: number;
  returned: number | null;
}

/** A load that a tool says it tried, and that gave no results. */
export interface LostLoad {
  /** The tool's name for it, which its folder has too if it left one. */
  label: string;
  reason: string;
  fields?: Fields;
}

/** Sources of one load point, most precise first. */
export const LOAD_SOURCES = [
  "manifest",
  "summary",
  "records",
  "csv",
  "console",
  "copy",
  "aggregate",
  "harness",
] as const;
type LoadSource = (typeof LOAD_SOURCES)[number];

export interface Load {
  /** Files of one tool can describe one run. `harness` and `manifest` are ours, and add to any tool's. */
  tool: string;
  source: LoadSource;
  fields: Fields;
  metrics: Metrics;
  counts: Counts | null;
  errors?: ErrorGroup[];
  records?: RequestRecords;
  /** From a tool that lists its requests, but not when each ended. */
  measures?: RequestMeasures;
  /** Requests that began, as the numbers of the others show, and have no record. */
  unrecorded?: number;
  /** When the first of those had begun by, in epoch milliseconds. */
  firstUnrecordedAt?: number;
  timing?: LoadTiming;
  /** Why the tool calls its own run incomplete or invalid, or why it left no results. */
  incomplete?: string;
  /** The output length that every request was held to, where the case's fields do not have it. */
  forcedOutputTokens?: number;
  /** Whether lengths were drawn from a range below the setting. */
  drawsShorterLengths?: boolean;
  /** Its number among the repeats of a sweep, by which a second file that lists it is known. */
  repeat?: number;
  /** Its name, where it is one of several measured phases of a run. */
  phase?: string;
  /** The phases that its numbers are over, where there are several. */
  pools?: string[];
  /** The mean number of requests in flight, from a tool that does not report its setting. */
  meanConcurrency?: number;
  /** Families of metrics that its tool's side files have, but that mean something else in this run. */
  unmeasured?: string[];
  /** Whether the tool prints measures that its file leaves out, so that the console adds to it. */
  printsMore?: boolean;
  /** Whether requests were set to be cancelled; absent where the source does not say. */
  cancels?: boolean;
  aborted?: boolean;
  /** The start on the client's own clock, with no zone, read as UTC. */
  localStart?: number;
  /** A start time that could not be read, as it was written. */
  unreadStart?: string;
  /** Those that are about this load alone, in a file that may have several. */
  warnings?: string[];
  power?: Power;
  /** The server's metrics as its responses give them. Its own counters outrank these. */
  usage?: Metrics;
}

/** What one of a tool's files adds to a load that another describes. It is never a run by itself. */
export interface LoadDetails extends Partial<Pick<Load, "fields" | "metrics" | "counts" | "incomplete" | "aborted">> {
  tool: string;
  /** The path of the result file, or of a folder for all the loads in it. */
  of: string;
  timing?: LoadTiming;
  /** The requests of all those loads, with nothing to say which is whose. */
  allRecords?: RequestRecords;
}

export interface Power {
  watts: number;
  gpus: number;
}

export interface Telemetry {
  gpuName: string | null;
  /** Each GPU's power and utilization. */
  series: Series[];
}

/** A load tool's figures for one stretch of a load. */
export interface Timeslice {
  /** Epoch milliseconds, or milliseconds into the load where the file has no times. */
  from: number;
  to: number;
  ok?: number;
  failed?: number;
  inFlight?: number;
  outputThroughput?: number;
  e2eP50?: number;
  e2eP99?: number;
  ttftP50?: number;
  ttftP99?: number;
}

export interface ScoreSet {
  /** A results file is more precise than a printed table, and a table than the harness's own line. */
  source: "manifest" | "results" | "table" | "harness";
  fields: Fields;
  scores: Score[];
  /** The tool's id for the evaluation, which a retry shares. */
  id?: string;
  /** Why the tool says that it did not finish. */
  incomplete?: string;
}

export interface TestResult {
  test: string;
  outcome: Outcome;
  message: string | null;
  seconds: number | null;
  /** From JUnit, rather than pytest's console. */
  reported: boolean;
  localStart?: number;
  captured?: Evidence;
}

/** How a log line bears on the server's death. */
export type EventClass =
  /** Starts a failure: an exception, an assertion, a sanitizer report. */
  | "initiating"
  /** A signal or abort: the cause, unless an exception came first. */
  | "crash"
  /** Noticed long after the fault or from another rank: a hang, a collective's timeout. */
  | "late"
  | "symptom"
  /** An error-level line of no known kind. */
  | "error"
  /** Failed one request, not the server. */
  | "request"
  | "degraded"
  | "noise";

/** What else a line may come of than a bug: a kill from outside, one request's lost connection, or exhausted memory. */
export type EventSign = "kill" | "connection" | "memory";

export interface LogEvent {
  class: EventClass;
  sign: EventSign | null;
  fatal: boolean;
  /** Whether the server went on serving after its last occurrence. */
  survived: boolean;
  /** In a log that still grows: whether later work would show that it was not fatal. */
  survivable?: boolean;
  signature: string;
  message: string;
  line: number;
  count: number;
  rank: number | null;
  /** The server's wall clock read as UTC; borrowed from a line above where `timeBorrowed`. */
  time: number | null;
  timeBorrowed: boolean;
  traceback: string | null;
}

export interface GaugeSample {
  time: number;
  kvCacheUse: number | null;
  queued: number | null;
  /** Whether the engine was producing output tokens. */
  generating: boolean;
}

/** Work that waited, with no progress after it in the log. */
export interface LogStall {
  /**
   * `queue`: the engine's count of requests beside a throughput of zero. `backlog`: its queue in the last batch that it
   * logged. `timeout`: a request's. `health`: a failed check. `drain`: requests that its shutdown waits for.
   */
  kind: "queue" | "backlog" | "timeout" | "health" | "drain";
  /** What was waiting, in words. */
  waiting: string;
  line: number;
  count: number;
  time: number | null;
  lastTime: number | null;
}

export interface LogProgress {
  /** Whose start it shows: a server's, that of one of its other nodes, or only of something that uses its library. */
  start: "server" | "node" | "library" | null;
  /** Whether its last start became ready, or served. */
  cameUp: boolean;
  lastWorkTime: number | null;
  /** The last KV cache transfer that timed out. */
  lastTimeout: { line: number; time: number | null } | null;
  /** Answers with a 5xx status since the last good one. */
  refusedAtEnd: number;
  stall: LogStall | null;
  /** The longest stall that it came out of. `lastTime` is when it did. */
  pause: LogStall | null;
}

export interface LogReport extends Omit<LogSummary, "file">, LogProgress {
  events: LogEvent[];
  gauges: GaugeSample[];
  /** The engine's reports on itself, as server metrics. Their times are the log's own. */
  series: Series[];
  harnessHits: Omit<HarnessHit, "file">[];
  firstTime: number | null;
  lastTime: number | null;
  readyTime: number | null;
  shutdownTime: number | null;
  /** vLLM prints no year, so its times are placed in `YEARLESS`. */
  yearless: boolean;
  version: { server: string; version: string } | null;
}

/** A leap year, so that every month and day exists. */
export const YEARLESS = 2000;

/** A `run.json`, or one line of a `runs.jsonl`. */
export interface Manifest {
  fields: Fields;
  load: Load | null;
  scores: Score[];
}

interface Trial {
  fields: Fields;
  reason: string | null;
  invalid: boolean;
}

export interface Evidence {
  loads?: Load[];
  loadDetails?: LoadDetails[];
  lostLoads?: LostLoad[];
  /** The loads that a tool was set to run in this folder. */
  plannedLoads?: { label: string; fields: Fields }[];
  /** Why this file of a load tool gives no run, in words that follow its name. Its other files are needed. */
  lacksLoad?: string;
  phases?: LoggedPhase[];
  server?: ServerExport;
  slices?: Timeslice[];
  /** Set for a file of no known format that seems to hold a load or other results, or is named for them and empty. */
  unread?: "load" | "results" | "empty";
  scoreSets?: ScoreSet[];
  tests?: TestResult[];
  log?: LogReport;
  manifest?: Manifest;
  history?: Manifest[];
  /** From a `run.json`. */
  tableMappings?: TableMapping[];
  /** A serving configuration. */
  config?: Fields;
  /** How a server was started. `logged` where the server says so itself, and not the command that started it. */
  launch?: { fields: Fields; logged: boolean };
  telemetry?: Telemetry;
  trial?: Trial;
  marathon?: Marathon;
  startupSeconds?: number;
  warnings?: string[];
  /** Set when the file is of a known format but could be read only in part, or not at all. */
  damage?: string;
}

export interface ReadFile extends Omit<Artifact, "error"> {
  evidence: Evidence;
  isWarmUp?: true;
}

/** A team's own log pattern, in RE2 syntax. */
export interface LogPattern {
  action: "fatal" | "ignore";
  pattern: string;
}
