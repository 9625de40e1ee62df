import { minBy } from "es-toolkit";
import type { LogProgress, LogStall } from "@/lib/domain/ingest/evidence";
import { plural } from "@/lib/util/display";
import type { Gauge } from "./gauges";
import type { Complaint } from "./patterns";

type Clock = () => number | null;

interface OpenStall extends Omit<LogStall, "lastTime"> {
  lastClock: Clock;
}

/** Warm-up runs batches too, but not for this long. */
const WARM_UP_MS = 60_000;
const MOST_ENGINES = 256;
/** Complaints are about the server as a whole, so work by any of its engines answers them. */
const WHOLE_SERVER = "server";

function describeQueue({ running, queued }: Gauge): string {
  return `${plural(running ?? 0, "request")} running and ${queued ?? 0} waiting`;
}

/** Follows whether a server came up and worked, and whether its log ends with work waiting. */
export class Progress {
  private readonly stalls = new Map<string, OpenStall>();
  private reportsWork = false;
  private start: LogProgress["start"] = null;
  private cameUp = false;
  private firstWork: { time: number | null } | null = null;
  private lastWorkTime: number | null = null;
  private lastReport: { gauge: Gauge; line: number; time: number | null } | null = null;
  private lastTimeout: { line: number; clock: Clock } | null = null;
  private refusedAtEnd = 0;
  private pause: LogStall | null = null;

  private get isUp(): boolean {
    if (this.cameUp || !this.firstWork) return this.cameUp;
    return this.start === null || (this.lastWorkTime ?? 0) - (this.firstWork.time ?? 0) >= WARM_UP_MS;
  }

  /** Health checks and requests fail until then. */
  ready(): void {
    [this.cameUp, this.refusedAtEnd] = [true, 0];
    this.stalls.delete(WHOLE_SERVER);
  }

  /** A server that is started has to come up, even if one before it did. */
  started(start: NonNullable<LogProgress["start"]>): void {
    if (start === "server") [this.start, this.cameUp, this.firstWork] = [start, false, null];
    else if (this.start === null || this.start === "library") this.start = start;
  }

  /** A start after a shutdown. A stall before it stands, since it never resumed. */
  restarted(): void {
    [this.cameUp, this.firstWork, this.lastReport] = [false, null, null];
    for (const [engine, stall] of [...this.stalls])
      if (!engine.includes("@") && this.stalls.size < MOST_ENGINES) {
        this.stalls.delete(engine);
        this.stalls.set(`${engine}@${stall.line}`, stall);
      }
  }

  /** A stream's status is logged when it opens, so beside an engine's own reports it shows no progress. */
  answered(): void {
    [this.cameUp, this.refusedAtEnd] = [true, 0];
    if (!this.reportsWork && this.stalls.size > 0) this.stalls.delete(WHOLE_SERVER);
  }

  refused(): void {
    this.refusedAtEnd++;
  }

  /** Work while it shuts down. */
  drained(): void {
    if (this.stalls.get(WHOLE_SERVER)?.kind === "drain") this.stalls.delete(WHOLE_SERVER);
    this.lastReport = null;
  }

  report(gauge: Gauge, line: number, time: number | null): void {
    this.reportsWork = true;
    this.lastReport = { gauge, line, time };
    if (gauge.working) {
      this.firstWork ??= { time };
      this.lastWorkTime = time ?? this.lastWorkTime;
      if (this.stalls.size === 0) return;
      this.resume(gauge.engine, time);
      this.stalls.delete(WHOLE_SERVER);
    } else if (gauge.running || gauge.queued)
      this.wait(gauge.engine, { kind: "queue", line, waiting: describeQueue(gauge) }, () => time);
  }

  private resume(engine: string, lastTime: number | null): void {
    const open = this.stalls.get(engine);
    if (!open) return;
    this.stalls.delete(engine);
    const { lastClock: _clock, ...stall } = open;
    const length = (each: LogStall | null): number => (each?.lastTime ?? 0) - (each?.time ?? Number.POSITIVE_INFINITY);
    if (length({ ...stall, lastTime }) > Math.max(0, length(this.pause))) this.pause = { ...stall, lastTime };
  }

  /** A line that says that work is held up, such as a failed health check. */
  complain({ kind, waiting, onlyWhenBusy }: Complaint, line: number, clock: Clock): void {
    if (!this.isUp || (onlyWhenBusy && !this.lastReport?.gauge.running)) return;
    if (kind === "timeout") this.lastTimeout = { line, clock };
    this.wait(WHOLE_SERVER, { kind, line, waiting }, clock);
  }

  private wait(engine: string, sign: Pick<LogStall, "kind" | "line" | "waiting">, clock: Clock): void {
    const open = this.stalls.get(engine);
    if (open) {
      open.lastClock = clock;
      open.count++;
    } else if (this.stalls.size < MOST_ENGINES)
      this.stalls.set(engine, { ...sign, time: clock(), lastClock: clock, count: 1 });
  }

  /** SGLang reports only batches, so a queue in its last one was never worked off. */
  private backlog(): LogStall | null {
    if (!this.lastReport?.gauge.queued) return null;
    const { gauge, line, time } = this.lastReport;
    const waiting = `${plural(gauge.queued ?? 0, "request")} waiting`;
    return { kind: "backlog", waiting, line, count: 1, time, lastTime: time };
  }

  finish(): LogProgress {
    const stalls = [...this.stalls.values()].map(({ lastClock, ...stall }) => ({ ...stall, lastTime: lastClock() }));
    const { start, lastWorkTime, lastTimeout, refusedAtEnd, pause } = this;
    return {
      start,
      cameUp: this.isUp,
      lastWorkTime,
      lastTimeout: lastTimeout && { line: lastTimeout.line, time: lastTimeout.clock() },
      refusedAtEnd,
      stall: minBy(stalls, ({ line }) => line) ?? this.backlog(),
      pause,
    };
  }
}
