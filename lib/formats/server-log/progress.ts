import { minBy } from "@/lib/domain/collections";
import { plural } from "@/lib/domain/display";
import type { LogProgress, LogStall } from "@/lib/domain/evidence";
import type { Gauge } from "./gauges";

type Clock = () => number | null;

interface OpenStall extends Omit<LogStall, "lastTime"> {
  lastClock: Clock;
}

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
  private cameUp = false;
  private served = false;
  private lastWorkTime: number | null = null;

  private pause: LogStall | null = null;

  /** Health checks fail until then. */
  ready(): void {
    this.cameUp = true;
    this.stalls.delete(WHOLE_SERVER);
  }

  /** A start after a shutdown has to come up again. A stall before it stands, since it never resumed. */
  restarted(): void {
    [this.cameUp, this.served] = [false, false];
    for (const [engine, stall] of [...this.stalls])
      if (!engine.includes("@") && this.stalls.size < MOST_ENGINES) {
        this.stalls.delete(engine);
        this.stalls.set(`${engine}@${stall.line}`, stall);
      }
  }

  /** A stream's status is logged when it opens, so beside an engine's own reports it shows no progress. */
  answered(): void {
    this.served = true;
    if (!this.reportsWork && this.stalls.size > 0) this.stalls.delete(WHOLE_SERVER);
  }

  report(gauge: Gauge, line: number, time: number | null): void {
    this.reportsWork = true;
    if (gauge.working) {
      this.served = true;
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
  complain({ kind, waiting }: Pick<LogStall, "kind" | "waiting">, line: number, clock: Clock): void {
    if (this.cameUp || this.served) this.wait(WHOLE_SERVER, { kind, line, waiting }, clock);
  }

  private wait(engine: string, sign: Pick<LogStall, "kind" | "line" | "waiting">, clock: Clock): void {
    const open = this.stalls.get(engine);
    if (open) {
      open.lastClock = clock;
      open.count++;
    } else if (this.stalls.size < MOST_ENGINES)
      this.stalls.set(engine, { ...sign, time: clock(), lastClock: clock, count: 1 });
  }

  finish(): LogProgress {
    const stalls = [...this.stalls.values()].map(({ lastClock, ...stall }) => ({ ...stall, lastTime: lastClock() }));
    const stall = minBy(stalls, ({ line }) => line) ?? null;
    return { cameUp: this.cameUp || this.served, lastWorkTime: this.lastWorkTime, stall, pause: this.pause };
  }
}
