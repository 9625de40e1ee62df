import type { LogEvent } from "@/lib/domain/ingest/evidence";
import type { Line } from "@/lib/formats/format";
import { Backtrace } from "./backtrace";
import { classify, type Scope, type Verdict } from "./classify";
import { EventLog, type Occurrence } from "./event-log";
import type { Level, LogLine } from "./log-line";
import {
  ABORTED,
  FATAL_HEADER,
  IGNORED_HEADER,
  isHarmless,
  LOST_SEQUENCE,
  REQUEST_HEADER,
  UNCAUGHT_HEADER,
} from "./patterns";
import { platformKill } from "./platform";
import { remembered } from "./remembered";
import type { TeamPatterns } from "./team-patterns";
import { CHAINED, type Frames, framesAt, TRACEBACK_START, Traceback, withoutMargin } from "./traceback";

/** The last thing that a writer said, which tells what a traceback right under it is about. */
interface Header {
  scope: Scope;
  level: Level | null;
  line: number;
  /** It ends in a colon, so the line under it is the rest of its sentence. */
  continues?: boolean;
  /** A header that names no cause stands as the finding only if no traceback comes. */
  unanswered?: Occurrence;
  /** Where the traceback above ended, if it ended in a cancellation. */
  cancelledAt?: number;
}

const HEADER_REACH = 8;
/** A header that excuses a traceback must be right above it, or it could excuse a real crash. */
const EXCUSE_REACH = 2;
const TRACEBACK_PATIENCE = 200;
const MOST_WRITERS = 1000;
const REASON_REACH = 3;
const NOISE: Verdict = { class: "noise", fatal: false };
/** A thread that watches or talks to a process misses it once it is killed. The death itself shows elsewhere. */
const PROCESS_GONE: Verdict = { class: "degraded", fatal: false, sign: "kill" };

const scopeOf = remembered((body): Scope => {
  if (FATAL_HEADER.test(body)) return "engine";
  if (IGNORED_HEADER.test(body)) return "ignored";
  return REQUEST_HEADER.test(body) ? "request" : "unknown";
});

/** Turns the lines of one log into failures: by structure first, and by known wording second. */
export class FailureReader {
  readonly log = new EventLog();
  private readonly tracebacks = new Map<string, { traceback: Traceback; clock: Occurrence["clock"] }>();
  private readonly headers = new Map<string, Header>();
  private chainUntil = 0;
  private lastLine = 0;
  private lastFrames: Frames | null = null;
  private backtrace: Backtrace | null = null;
  /** The last line that spoke of an error in words of its own, which an abort may show to have been its reason. */
  private unknownError: Occurrence | null = null;
  shuttingDown = false;
  /** Dynamo is stopping, in order or not. The streams that this cuts are no news. */
  cuttingStreams = false;
  ready = false;

  constructor(
    private readonly team: TeamPatterns,
    private readonly clockAt: (line: Line, parsed: LogLine) => Occurrence["clock"],
  ) {}

  get busy(): boolean {
    return this.tracebacks.size > 0 || this.backtrace !== null || this.lastLine < this.chainUntil;
  }

  /** Lets a line that needs no reading still count toward giving up on an open traceback. */
  pass(number: number): void {
    this.lastLine = number;
    this.backtrace?.pass(number);
    if (this.backtrace?.done) this.closeBacktrace();
    if (number % 64 > 0) return;
    for (const [writer, { traceback }] of this.tracebacks)
      if (number - traceback.lastLine > TRACEBACK_PATIENCE) this.abandon(writer);
  }

  /** Whether the line was part of a traceback. */
  readTraceback(line: Line, parsed: LogLine): boolean {
    const { body, writer } = parsed;
    if (this.backtrace?.writer === writer && !this.tracebacks.has(writer) && this.backtrace.take(body, line.number))
      return true;
    if (CHAINED.test(body)) {
      const header = this.headers.get(writer);
      if (header) header.line = line.number;
      return true;
    }
    if (body[body.length - 1] === ":" && TRACEBACK_START.test(body)) {
      const header = this.headers.get(writer);
      this.abandon(writer);
      const excuses = header?.scope === "ignored" || header?.level === "warning";
      const reach = excuses ? EXCUSE_REACH : HEADER_REACH;
      const near = header && line.number - header.line <= reach ? header : undefined;
      const own = scopeOf(body);
      const clock = this.clockAt(line, parsed);
      const traceback = new Traceback(
        parsed,
        parsed.level ?? near?.level ?? null,
        own === "unknown" ? (near?.scope ?? own) : own,
        line.number,
      );
      if (near) near.unanswered = undefined;
      if (this.tracebacks.size < MOST_WRITERS) this.tracebacks.set(writer, { traceback, clock });
      return true;
    }
    const open = this.tracebacks.get(writer);
    // A line with a level of its own is another record, unless every line of the traceback carries that level.
    const taken =
      open && (parsed.level === null || parsed.level === open.traceback.opening.level)
        ? open.traceback.take(body, line.number)
        : null;
    if (open && taken === "raised") this.close(writer, withoutMargin(body), line.text);
    return taken !== null;
  }

  /** Frames with no prefix, right under the one open traceback, are read all at once. They are most of a storm. */
  readFrames(text: string, from: number, number: number): { lines: number; end: number } | null {
    const traceback = text[from] === " " && this.tracebacks.size === 1 ? this.tracebacks.get("")?.traceback : undefined;
    const frames = traceback?.lastLine === number - 1 ? framesAt(text, from, this.lastFrames) : null;
    if (!traceback || !frames) return null;
    traceback.takeFrames(frames);
    this.lastFrames = frames;
    this.lastLine = traceback.lastLine;
    return { lines: frames.lines.length, end: from + frames.text.length };
  }

  readLine(line: Line, parsed: LogLine): void {
    const { body, writer, rank } = parsed;
    const above = this.headers.get(writer);
    // A record with a level of its own is a new one, but C++ puts a level into the text of its exceptions.
    const continued =
      above?.continues && above.line === line.number - 1 && (!parsed.level || line.text.includes("[TensorRT-LLM]["));
    const level = continued ? "warning" : parsed.level;
    const scope = parsed.secondHand ? "client" : scopeOf(body);
    const occurrence = (verdict: Verdict): Occurrence => ({
      verdict,
      message: body,
      line: line.number,
      fromLine: line.number,
      rank,
      clock: this.clockAt(line, parsed),
    });
    if (this.team.isIgnored(line.text)) return this.setHeader(writer, { scope: "ignored", level, line: line.number });
    if (this.team.isFatal(line.text)) return this.log.add(occurrence({ class: "initiating", fatal: true }));
    if (LOST_SEQUENCE.test(body))
      return this.ready ? this.log.add(occurrence({ class: "degraded", fatal: false })) : undefined;
    const harmless = level === "info" || isHarmless(body);
    const killed = harmless || parsed.secondHand ? null : platformKill(body, line.above);
    if (killed) return this.log.add({ ...occurrence(this.afterShutdown(killed.verdict)), message: killed.message });
    if (scope === "engine") {
      // Python prints "Process X:" only above a traceback, so by itself it is nothing.
      const unanswered = level ? occurrence(this.afterShutdown({ class: "symptom", fatal: true })) : undefined;
      return this.setHeader(writer, { scope, level, line: line.number, unanswered });
    }
    const verdict = harmless ? null : classify(body, level, scope, false);
    if (verdict?.fatal === true) this.readCrash(occurrence(verdict), writer);
    else if (!harmless && level !== "warning" && !verdict?.fatal && /error|fail|fatal/i.test(body))
      this.unknownError = occurrence({ class: "initiating", fatal: true });
    const cut = this.cuttingStreams && level && verdict?.class === "symptom" && verdict.fatal === "unless-survived";
    if (verdict) this.log.add(occurrence(cut ? NOISE : this.afterShutdown(verdict)));
    // A warning that ends in a colon introduces the traceback under it. Any other warning is only a neighbour.
    const introduces = level === "warning" && /(?:exception|error|traceback|:)\s*$/i.test(body);
    const continues = (introduces || scope === "ignored") && body.endsWith(":");
    if (scope !== "unknown" || introduces || UNCAUGHT_HEADER.test(body))
      this.setHeader(writer, { scope, level: introduces ? level : null, line: line.number, continues });
  }

  /** A crash's frames stand under it, and an abort's reason above it. */
  private readCrash({ verdict, message, line }: Occurrence, writer: string): void {
    const reason = this.unknownError;
    if (reason && line - reason.line <= REASON_REACH && ABORTED.test(message) && !this.shuttingDown)
      this.log.add(reason);
    const hasFrames = verdict.class === "crash" || message.includes("Sanitizer: ");
    // OpenMPI takes several lines to announce one signal.
    if (hasFrames && !this.backtrace) this.backtrace = new Backtrace(writer, line);
  }

  private closeBacktrace(): void {
    const frames = this.backtrace?.text();
    if (this.backtrace && frames) this.log.addBacktrace(this.backtrace.crashLine, frames);
    this.backtrace = null;
  }

  private setHeader(writer: string, header: Header): void {
    const unanswered = this.headers.get(writer)?.unanswered;
    if (unanswered) this.log.add(unanswered);
    if (this.headers.size < MOST_WRITERS || this.headers.has(writer)) this.headers.set(writer, header);
  }

  private afterShutdown(verdict: Verdict): Verdict {
    return this.shuttingDown && !verdict.outlastsShutdown ? NOISE : verdict;
  }

  private close(writer: string, message: string, lastText: string, brokenOff = false): void {
    const open = this.tracebacks.get(writer);
    if (!open) return;
    const { traceback, clock } = open;
    this.tracebacks.delete(writer);
    // A validation error fails one request, unless it is the server's own settings that were invalid.
    const rejected = traceback.scope === "unknown" && !traceback.uncaught && REQUEST_HEADER.test(message);
    const scope = rejected ? "request" : traceback.scope;
    // asyncio answers Ctrl-C by cancelling the main task, and so prints the cancellation first.
    const above = this.headers.get(writer);
    if (above?.cancelledAt && traceback.firstLine - above.line <= EXCUSE_REACH && message === "KeyboardInterrupt")
      this.log.withdraw(above.cancelledAt);
    const cancelledAt = message.endsWith("CancelledError") ? traceback.lastLine : undefined;
    // Only a chain marker keeps this scope for the next traceback.
    this.setHeader(writer, { scope, level: traceback.level, line: Number.NEGATIVE_INFINITY, cancelledAt });
    this.chainUntil = traceback.lastLine + 4;
    if (/^(?:KeyboardInterrupt|SystemExit(?:: 0)?$)/.test(message) && !this.log.hasFatal) this.shuttingDown = true;
    if (this.team.isIgnored(lastText)) return;
    const own = classify(message, traceback.level === "info" ? "warning" : traceback.level, scope, true);
    const missesProcess = traceback.watchesProcesses || (traceback.inSideThread && own?.sign === "connection");
    const classified = own?.fatal === "unless-survived" && missesProcess ? PROCESS_GONE : own;
    const verdict: Verdict | null = this.team.isFatal(lastText)
      ? { class: "initiating", fatal: true }
      : classified && this.afterShutdown({ ...classified, heralds: brokenOff });
    const { firstLine, lastLine } = traceback;
    if (verdict)
      this.log.add({
        verdict,
        message,
        line: lastLine,
        fromLine: firstLine,
        rank: traceback.opening.rank,
        clock,
        traceback,
      });
  }

  private abandon(writer: string): void {
    const traceback = this.tracebacks.get(writer)?.traceback;
    if (traceback?.reached) this.close(writer, `A traceback breaks off in ${traceback.reached}`, "", true);
    else if (traceback?.scope === "engine") this.close(writer, "The engine's traceback breaks off", "", true);
    else this.tracebacks.delete(writer);
  }

  finish(): LogEvent[] {
    this.closeBacktrace();
    for (const writer of [...this.tracebacks.keys()]) this.abandon(writer);
    for (const { unanswered } of this.headers.values()) if (unanswered) this.log.add(unanswered);
    return this.log.events();
  }
}
