import type { EventClass, LogEvent } from "@/lib/domain/evidence";
import { clip } from "@/lib/domain/text";
import type { Verdict } from "./classify";
import { detached, remembered } from "./remembered";
import { signatureOf } from "./signature";

export interface Occurrence {
  verdict: Verdict;
  message: string;
  line: number;
  /** Where its traceback began, or its own line. */
  fromLine: number;
  rank: number | null;
  clock: () => { time: number | null; timeBorrowed: boolean };
  traceback?: { text(): string; raisedIn: string };
}

interface Tracked {
  event: LogEvent;
  fatal: Verdict["fatal"];
  lastLine: number;
  heralds?: boolean;
  /** Whether the last occurrence was a line, a traceback, or both telling of the same thing. */
  told: "line" | "traceback" | "both";
}

const MOST_KINDS = 200;
const SAME_REPORT_WITHIN = 40;
const strength = (fatal: Verdict["fatal"]): number => (fatal === true ? 2 : fatal ? 1 : 0);
/** A failure is tracked apart by whether it can be fatal and whether it is noise, so it has four keys. */
const signatureFrom = remembered((raisedIn) =>
  remembered((message) => {
    const signature = signatureOf(message, raisedIn);
    return { signature, keys: [0, 1, 2, 3].map((kind) => `${signature} ${kind}`) };
  }),
);

/** The distinct failures of one log, each with its first occurrence and a count. */
export class EventLog {
  private readonly tracked = new Map<string, Tracked>();
  private readonly kinds = [0, 0, 0];
  private lastLife = 0;

  /** Notes that the server was still doing its work at this line. */
  alive(line: number): void {
    this.lastLife = line;
  }

  get hasFatal(): boolean {
    return (this.kinds[2] ?? 0) > 0;
  }

  add({ verdict, message, line, fromLine, rank, clock, traceback }: Occurrence): void {
    const { signature, keys } = signatureFrom(traceback?.raisedIn ?? "")(message);
    const key = keys[Number(strength(verdict.fatal) > 0) + 2 * Number(verdict.class === "noise")] ?? signature;
    const told = traceback ? "traceback" : "line";
    const seen = this.tracked.get(key);
    if (seen) {
      const sameReport = seen.told !== "both" && seen.told !== told && fromLine - seen.lastLine <= SAME_REPORT_WITHIN;
      if (!sameReport) seen.event.count++;
      // A bare traceback has no time, but the record that follows it does.
      else if (seen.event.count === 1 && seen.event.timeBorrowed) Object.assign(seen.event, clock());
      if (strength(verdict.fatal) > strength(seen.fatal)) this.promote(seen, verdict);
      seen.lastLine = line;
      seen.told = sameReport ? "both" : told;
      if (traceback) seen.event.traceback ??= detached(traceback.text());
      return;
    }
    const tier = strength(verdict.fatal);
    // Each tier has its own room, so that chatter cannot crowd out a fatal line.
    if ((this.kinds[tier] ?? 0) >= MOST_KINDS) this.evictOldest(tier);
    if ((this.kinds[tier] ?? 0) >= MOST_KINDS) return;
    this.kinds[tier] = (this.kinds[tier] ?? 0) + 1;
    const named = /\b[Rr]ank[ =]?(\d+)/.exec(message)?.[1];
    const event: LogEvent = {
      class: verdict.class,
      fatal: false,
      survived: false,
      signature,
      message: detached(clip(message.trim(), 500)),
      line,
      count: 1,
      rank: rank ?? (named === undefined ? null : Number(named)),
      ...clock(),
      traceback: traceback ? detached(traceback.text()) : null,
    };
    this.tracked.set(key, { event, fatal: verdict.fatal, heralds: verdict.heralds, lastLine: line, told });
  }

  /** Takes back the exception that ended at this line, unless it was seen before or is fatal whatever follows. */
  withdraw(line: number): void {
    for (const [key, { event, fatal }] of this.tracked) {
      if (event.line !== line || fatal !== "unless-survived") continue;
      this.tracked.delete(key);
      this.kinds[1] = (this.kinds[1] ?? 1) - 1;
    }
  }

  private promote(seen: Tracked, verdict: Verdict): void {
    this.kinds[2] = (this.kinds[2] ?? 0) + 1;
    seen.fatal = verdict.fatal;
    seen.event.class = verdict.class;
  }

  /** An exception that the server outlived makes room for one that it may not have. */
  private evictOldest(tier: number): void {
    if (tier !== 1) return;
    for (const [key, each] of this.tracked) {
      if (strength(each.fatal) !== tier || each.lastLine > this.lastLife) continue;
      this.tracked.delete(key);
      this.kinds[tier] = (this.kinds[tier] ?? 1) - 1;
      return;
    }
  }

  private isExplainedBelow({ line }: LogEvent): boolean {
    return [...this.tracked.values()].some(
      ({ event, fatal }) =>
        fatal === true && event.class === "initiating" && event.line > line && event.line - line <= SAME_REPORT_WITHIN,
    );
  }

  events(): LogEvent[] {
    return [...this.tracked.values()]
      .map(({ event, fatal, heralds, lastLine }) => {
        const survived = this.lastLife > lastLine;
        const outlived = fatal === "unless-survived" && survived;
        const own = heralds && this.isExplainedBelow(event) ? "symptom" : event.class;
        const kind: EventClass = outlived ? (own === "symptom" ? "degraded" : "error") : own;
        return { ...event, class: kind, survived, fatal: fatal !== false && !outlived };
      })
      .sort((a, b) => a.line - b.line);
  }
}
