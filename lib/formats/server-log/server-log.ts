import type { LogEvent, LogReport } from "@/lib/domain/ingest/evidence";
import type { Line, Scanner } from "@/lib/formats/format";
import { answerIn } from "./answers";
import type { Occurrence } from "./event-log";
import { FailureReader } from "./failure-reader";
import { GaugeSeries, readGauge } from "./gauges";
import { LogIdentity, roleOf, sourceByName } from "./identity";
import { SCAN_KEYWORDS } from "./keywords";
import { frameParser, isIndented, type LogLine, parseLogLine } from "./log-line";
import { clockKindOf, firstTimeIn, lastTimeIn, stampReader } from "./log-times";
import { onOneCalendar } from "./one-calendar";
import {
  ANSWERED_LOAD,
  COMPLAINTS,
  FINISHED_BENCHMARK,
  HARNESS_LISTS,
  NO_SHUTDOWN,
  OTHER_NODE,
  READY,
  RUNTIME_STOPPING,
  SERVER_START,
  SGLANG_START,
  SHUTDOWN,
  STARTING,
  UVICORN_READY,
} from "./patterns";
import { Progress } from "./progress";
import { remembered } from "./remembered";
import { ReportedSeries, SPECULATION_REPORT } from "./reported-series";
import type { TeamPatterns } from "./team-patterns";

const LAST_TIME_WITHIN = 32 << 10;
/** Processes that share a file write a little out of order. */
const DISORDER_MS = 60_000;
const LONGEST_RECORD = 1 << 20;
const FORMAT_NAMES = { server: "server-log", captured: "pytest-output", client: "client-log", other: "log" };

const complaintIn = remembered((body) => COMPLAINTS.find(({ match }) => match.test(body)));

export function unreadLog(
  path: string,
  state: "empty" | "unreadable",
): { format: string; evidence: { log: LogReport } } | null {
  const source = sourceByName(path);
  if (!source) return null;
  const times = { firstTime: null, lastTime: null, readyTime: null, shutdownTime: null, yearless: false };
  const nothing = {
    lines: 0,
    answered: 0,
    refused: 0,
    events: [],
    gauges: [],
    series: [],
    harnessHits: [],
    version: null,
  };
  const log = { source, ...roleOf(path), state, ...nothing, ...times, ...new Progress().finish() };
  return { format: FORMAT_NAMES[source], evidence: { log } };
}

class ServerLogScanner implements Scanner {
  readonly triggers;
  private readonly identity = new LogIdentity();
  private readonly gauges = new GaugeSeries();
  private readonly reported = new ReportedSeries();
  private readonly progress = new Progress();
  private readonly parse = frameParser();
  private readonly timeOf = stampReader();
  private readonly failures: FailureReader;
  private readonly hits: LogReport["harnessHits"] = [];
  private listsNotHit = HARNESS_LISTS;
  private readonly tally = { answered: 0, refused: 0 };
  private readonly times: Pick<LogReport, "firstTime" | "lastTime" | "readyTime" | "shutdownTime"> = {
    firstTime: null,
    lastTime: null,
    readyTime: null,
    shutdownTime: null,
  };
  /** pytest's report of a failure quotes the test's source, alarming strings and all. */
  private inQuotedSource = false;
  private isSglang = false;
  /** The kind of clock that stamped the shutdown, if its line had a stamp. */
  private shutdownClock: string | null = null;
  /** A long line whose later excerpts need no reading. */
  private settledLine: string | null = null;

  constructor(
    private readonly path: string,
    private readonly team: TeamPatterns,
    private readonly captured: boolean,
  ) {
    this.triggers = [...SCAN_KEYWORDS, ...team.triggers];
    this.failures = new FailureReader(team, (line, parsed) => this.clockAt(line, parsed));
  }

  busy(): boolean {
    return this.failures.busy;
  }

  /** C++ and uvicorn lines have no time, so they borrow the nearest one above. */
  private clockAt(line: Line, { time }: LogLine): Occurrence["clock"] {
    const { lastTime } = this.times;
    return () => ({ time: time ?? lastTimeIn(line.above()) ?? lastTime, timeBorrowed: time === null });
  }

  /** A long line comes in excerpts, which lack its level. A record in JSON is read whole, and an INFO line only once. */
  line(line: Line): void {
    const { whole } = line;
    if (whole === undefined) return this.read(line);
    if (whole === this.settledLine && !line.opens) return;
    const record = line.opens && whole.length <= LONGEST_RECORD && whole.endsWith("}") ? parseLogLine(whole) : null;
    if (record?.rest) this.read(line, { ...record, body: record.body.slice(0, line.text.length) });
    else this.read(line);
    const settled = line.opens && (record?.rest || parseLogLine(line.text).level === "info");
    this.settledLine = settled && this.team.triggers.length === 0 ? whole : null;
  }

  private read(line: Line, record?: LogLine): void {
    const { text, number } = line;
    this.failures.pass(number);
    const early = record ?? (this.failures.busy ? this.parse(text) : null);
    // Frames are most of a storm of errors, and only their traceback needs them.
    if (early && isIndented(early.body, 0) && this.failures.readTraceback(line, early))
      return this.team.isFatal(text) ? this.failures.readLine(line, early) : undefined;
    if (this.readRoutine(line) && (this.team.triggers.length === 0 || !this.team.isFatal(text))) return;
    const parsed = early ?? this.parse(text);
    if (parsed.body[0] === "=" || parsed.body[0] === "-") this.readBanner(parsed.body);
    if (this.inQuotedSource && !parsed.secondHand) return;
    if (text.includes(".py::") && /(?:FAILED|ERROR) \S+\.py::/.test(text)) parsed.secondHand = true;
    this.noteHarnessHits(line);
    if (this.predatesShutdown(text, parsed)) [this.failures.shuttingDown, this.times.shutdownTime] = [false, null];
    if (!this.failures.readTraceback(line, parsed)) {
      this.readLifecycle(line, parsed);
      this.readComplaint(line, parsed);
      this.failures.readLine(line, parsed);
    }
    if (parsed.rest && parsed.level !== "info") this.readRestOfRecord(line, parsed);
  }

  /** A JSON record holds a whole traceback in one line. */
  private readRestOfRecord(line: Line, first: LogLine): void {
    if (this.team.isFatal(line.text)) return;
    for (const body of first.rest ?? []) {
      const parsed = { ...first, body: body.slice(0, line.text.length).trimEnd() };
      if (!this.failures.readTraceback(line, parsed) && parsed.body) this.failures.readLine(line, parsed);
    }
  }

  /** CI prints one process's log after another's, so what stands below a shutdown may have happened before it. */
  private predatesShutdown(text: string, { time }: LogLine): boolean {
    const { shutdownTime } = this.times;
    if (time === null || shutdownTime === null || shutdownTime - time <= DISORDER_MS) return false;
    return clockKindOf(text, time) === this.shutdownClock;
  }

  readAhead(text: string, from: number, number: number): { lines: number; end: number } | null {
    // A team's pattern must see every line.
    return this.team.triggers.length === 0 ? this.failures.readFrames(text, from, number) : null;
  }

  private readBanner(body: string): void {
    if (/^=+ (?:FAILURES|ERRORS) =+$/.test(body)) this.inQuotedSource = true;
    else if (/^-+ Captured |^=+ short test summary/.test(body)) this.inQuotedSource = false;
  }

  /** Access lines and iteration statistics, which are most of a log. */
  private readRoutine({ text, number }: Line): boolean {
    const gauge = readGauge(text);
    if (gauge) {
      const { kvCacheUse, queued, generating, working } = gauge;
      const time = this.timeOf(text);
      if (time !== null) this.gauges.add({ time, kvCacheUse, queued, generating });
      if (time !== null) this.reported.add(gauge, text, time);
      if (working) this.failures.log.survival.worked(number, time);
      if (!this.failures.shuttingDown) this.progress.report(gauge, number, time);
      else if (working) this.progress.drained();
      return true;
    }
    if (text.includes(SPECULATION_REPORT)) return this.reported.addSpeculation(text, this.timeOf(text));
    const status = answerIn(text);
    if (status === "5") {
      this.tally.refused++;
      if (!this.failures.shuttingDown) this.progress.refused();
    }
    if (status === "2") {
      this.tally.answered++;
      this.failures.log.survival.answered(number);
      this.progress.answered();
    }
    return status !== undefined;
  }

  private readLifecycle(line: Line, parsed: LogLine): void {
    const { failures, times } = this;
    if (READY.test(parsed.body)) {
      // SGLang's own line comes after uvicorn's, and is the true one.
      if (!failures.ready || parsed.body.includes("ready to roll")) times.readyTime = this.clockAt(line, parsed)().time;
      [failures.ready, failures.shuttingDown, failures.cuttingStreams, times.shutdownTime] = [true, false, false, null];
      failures.log.survival.proven(line.number);
      if (!this.isSglang || !UVICORN_READY.test(parsed.body)) this.progress.ready();
    } else if (STARTING.test(parsed.body)) {
      if (failures.shuttingDown) this.progress.restarted();
      failures.shuttingDown = false;
      this.readStart(line, parsed);
    } else if (RUNTIME_STOPPING.test(parsed.body)) failures.cuttingStreams = true;
    else if (FINISHED_BENCHMARK.test(parsed.body)) failures.log.survival.proven(line.number);
    else if (ANSWERED_LOAD.test(parsed.body)) failures.log.survival.heardFrom(line.number);
    // A server that is already dying shuts down too, and that is not orderly.
    else if (
      SHUTDOWN.test(parsed.body) &&
      !NO_SHUTDOWN.test(parsed.body) &&
      !parsed.secondHand &&
      !failures.shuttingDown &&
      !failures.log.hasFatal
    ) {
      [failures.shuttingDown, times.shutdownTime] = [true, this.clockAt(line, parsed)().time];
      this.shutdownClock = parsed.time === null ? null : clockKindOf(line.text, parsed.time);
    }
  }

  private readStart({ text, whole = text }: Line, { body }: LogLine): void {
    if (!SERVER_START.test(body)) return this.progress.started("library");
    this.isSglang = SGLANG_START.test(body);
    this.progress.started(OTHER_NODE.test(whole) ? "node" : "server");
  }

  private readComplaint(line: Line, parsed: LogLine): void {
    const complaint = parsed.secondHand ? undefined : complaintIn(parsed.body);
    if (!complaint || this.team.isIgnored(line.text)) return;
    if (this.failures.shuttingDown && complaint.kind !== "drain") return;
    const clock = this.clockAt(line, parsed);
    this.progress.complain(complaint, line.number, () => clock().time);
  }

  private noteHarnessHits({ text, number }: Line): void {
    for (const { list, match, exempt } of this.listsNotHit) {
      const found = match.exec(text);
      if (!found || exempt?.test(text)) continue;
      this.hits.push({ list, match: found[0], line: number });
      this.listsNotHit = this.listsNotHit.filter((each) => each.list !== list);
    }
  }

  afterChunk(text: string): void {
    this.identity.see(text);
    this.times.firstTime ??= firstTimeIn(text);
    this.times.lastTime = lastTimeIn(text.slice(-LAST_TIME_WITHIN)) ?? this.times.lastTime;
  }

  finish(lines: number): ReturnType<Scanner["finish"]> {
    return this.report(lines, this.failures.finish());
  }

  /** A traceback that is still open may only be waiting for its next line. */
  soFar(lines: number): ReturnType<Scanner["finish"]> {
    return this.report(lines, this.failures.log.eventsSoFar());
  }

  private report(lines: number, all: LogEvent[]): ReturnType<Scanner["finish"]> {
    const named = this.captured ? "captured" : this.identity.source(this.path);
    // A client's own troubles are in its request counts. Only its echo of the server's death is a finding.
    const events = all.filter(
      (event) =>
        named !== "client" || (event.fatal && event.class !== "initiating") || /memory|CUDA/.test(event.message),
    );
    const source = named ?? (events.some((event) => event.fatal) ? "other" : null);
    if (!source) return null;
    const role = source === "server" ? roleOf(this.path) : { role: null, worker: null };
    const log: Omit<LogReport, "yearless"> = {
      source,
      ...role,
      state: "read",
      lines,
      ...this.tally,
      events,
      gauges: this.gauges.samples(),
      series: this.reported.toSeries(),
      harnessHits: this.hits,
      ...this.times,
      ...this.progress.finish(),
      version: this.identity.version,
    };
    return { format: FORMAT_NAMES[source], log: onOneCalendar(log) };
  }
}

/** `captured` is for a test's output inside a JUnit report. */
export function serverLog(path: string, team: TeamPatterns, captured: boolean): Scanner {
  return new ServerLogScanner(path, team, captured);
}
