import type { EventClass, LogEvent } from "@/lib/domain/ingest/evidence";
import { clip } from "@/lib/util/text";
import type { Verdict } from "./classify";
import { detached, remembered } from "./remembered";
import { dependsOnPlace, reasonOf, signatureOfFinding } from "./signature";
import { type Moment, Survival } from "./survival";

export interface Occurrence {
  verdict: Verdict;
  message: string;
  line: number;
  /** Where its traceback began, or its own line. */
  fromLine: number;
  rank: number | null;
  clock: () => { time: number | null; timeBorrowed: boolean };
  traceback?: { text(): string; place: string; uncaught: boolean; inSideThread: boolean };
}

interface Tracked {
  event: Omit<LogEvent, "signature">;
  /** The same for occurrences with one reason. */
  key: string;
  /** Empty while it has been told only by lines, which do not say where. */
  place: string;
  fatal: Verdict["fatal"];
  last: Moment;
  /** Whether it ended its process or its thread. */
  uncaught: boolean;
  heralds?: boolean;
  /** Whether the last occurrence was a line, a traceback, or both telling of the same thing. */
  told: "line" | "traceback" | "both";
}

const MOST_KINDS = 200;
const SAME_REPORT_WITHIN = 40;
const strength = (fatal: Verdict["fatal"]): number => (fatal === true ? 2 : fatal ? 1 : 0);
/** A failure is tracked apart by whether it can be fatal and whether it is noise, so it has four keys. */
const identify = remembered((message) => {
  const reason = reasonOf(message);
  return { keys: [0, 1, 2, 3].map((kind) => `${reason} ${kind}`), placed: dependsOnPlace(message) };
});

/** The distinct failures of one log, each with its first occurrence and a count. */
export class EventLog {
  private readonly byReason = new Map<string, Tracked[]>();
  private readonly kinds = [0, 0, 0];
  readonly survival = new Survival();

  get hasFatal(): boolean {
    return (this.kinds[2] ?? 0) > 0;
  }

  private get tracked(): Tracked[] {
    return [...this.byReason.values()].flat();
  }

  add(occurrence: Occurrence): void {
    const { verdict, message, traceback } = occurrence;
    const { keys, placed } = identify(message);
    const key = keys[Number(strength(verdict.fatal) > 0) + 2 * Number(verdict.class === "noise")] ?? message;
    const place = (placed && traceback?.place) || "";
    const alike = this.byReason.get(key);
    const seen = alike?.findLast((each) => each.place === place || !each.place || !place);
    if (seen) this.repeat(seen, occurrence, place);
    else this.track(occurrence, key, place);
  }

  private repeat(seen: Tracked, { verdict, line, fromLine, clock, traceback }: Occurrence, place: string): void {
    const told = traceback ? "traceback" : "line";
    const sameReport = seen.told !== "both" && seen.told !== told && fromLine - seen.last.line <= SAME_REPORT_WITHIN;
    if (!sameReport) seen.event.count++;
    // A bare traceback has no time, but the record that follows it does.
    else if (seen.event.count === 1 && seen.event.timeBorrowed) Object.assign(seen.event, clock());
    if (strength(verdict.fatal) > strength(seen.fatal)) this.promote(seen, verdict);
    seen.last = this.survival.at(line);
    seen.told = sameReport ? "both" : told;
    seen.place ||= place;
    if (traceback) seen.event.traceback ??= detached(traceback.text());
  }

  private track({ verdict, message, line, rank, clock, traceback }: Occurrence, key: string, place: string): void {
    const tier = strength(verdict.fatal);
    // Each tier has its own room, so that chatter cannot crowd out a fatal line.
    if (tier === 1 && (this.kinds[tier] ?? 0) >= MOST_KINDS) this.evictOutlived();
    if ((this.kinds[tier] ?? 0) >= MOST_KINDS) return;
    this.kinds[tier] = (this.kinds[tier] ?? 0) + 1;
    const named = /\b[Rr]ank[ =]?(\d+)/.exec(message)?.[1];
    const event: Tracked["event"] = {
      class: verdict.class,
      sign: verdict.sign ?? null,
      fatal: false,
      survived: false,
      message: detached(clip(message.trim(), 500)),
      line,
      count: 1,
      rank: rank ?? (named === undefined ? null : Number(named)),
      ...clock(),
      traceback: traceback ? detached(traceback.text()) : null,
    };
    const tracked: Tracked = {
      event,
      key,
      place,
      fatal: verdict.fatal,
      heralds: verdict.heralds,
      uncaught: Boolean(traceback?.uncaught || traceback?.inSideThread),
      last: this.survival.at(line),
      told: traceback ? "traceback" : "line",
    };
    this.byReason.set(key, [...(this.byReason.get(key) ?? []), tracked]);
  }

  /** Gives a crash the frames that were printed under it. */
  addBacktrace(line: number, frames: string): void {
    const crash = this.tracked.find(({ event }) => event.line === line);
    if (crash) crash.event.traceback ??= detached(frames);
  }

  /** Takes back the exception that ended at this line, unless it was seen before or is fatal whatever follows. */
  withdraw(line: number): void {
    for (const each of this.tracked) if (each.event.line === line && each.fatal === "unless-survived") this.drop(each);
  }

  private drop(tracked: Tracked): void {
    const others = this.byReason.get(tracked.key)?.filter((each) => each !== tracked) ?? [];
    if (others.length > 0) this.byReason.set(tracked.key, others);
    else this.byReason.delete(tracked.key);
    this.kinds[1] = (this.kinds[1] ?? 1) - 1;
  }

  private promote(seen: Tracked, verdict: Verdict): void {
    this.kinds[2] = (this.kinds[2] ?? 0) + 1;
    seen.fatal = verdict.fatal;
    seen.event.class = verdict.class;
  }

  /** An exception that the server went on after makes room for one that it may not have. */
  private evictOutlived(): void {
    const outlived = this.tracked.find((each) => strength(each.fatal) === 1 && this.survival.wentOn(each.last));
    if (outlived) this.drop(outlived);
  }

  private isExplainedBelow({ line }: Tracked["event"]): boolean {
    return this.tracked.some(
      ({ event, fatal }) =>
        fatal === true && event.class === "initiating" && event.line > line && event.line - line <= SAME_REPORT_WITHIN,
    );
  }

  eventsSoFar(): LogEvent[] {
    const open = new Set(this.tracked.filter(({ fatal }) => fatal !== true).map(({ event }) => event.line));
    return this.events().map((event) => ({ ...event, survivable: open.has(event.line) }));
  }

  events(): LogEvent[] {
    return this.tracked
      .map(({ event, fatal, heralds, last, uncaught }) => {
        const survived =
          event.class === "initiating" ? this.survival.outlived(last, uncaught) : this.survival.wentOn(last);
        const outlived = fatal === "unless-survived" && survived;
        const own = heralds && this.isExplainedBelow(event) ? "symptom" : event.class;
        const kind: EventClass = outlived ? (own === "symptom" ? "degraded" : "error") : own;
        const signature = signatureOfFinding(event);
        return { ...event, signature, class: kind, survived, fatal: fatal !== false && !outlived };
      })
      .sort((a, b) => a.line - b.line);
  }
}
