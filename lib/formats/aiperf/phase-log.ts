import type { LoggedPhase } from "@/lib/domain/ingest/evidence";
import type { Line, Scanner } from "@/lib/formats/format";
import { printedNumber } from "@/lib/formats/text/numbers";
import { known } from "@/lib/util/collections";

const PHASE = /\bPhase (\S+)(?: \((\w+)\))? (started|complete|timed out, cancelling)\b/;
const CLOCK = /(\d\d):(\d\d):(\d\d\.\d+)/;
const MOST_PHASES = 1000;

const figure = (pattern: RegExp, text: string): number | undefined => printedNumber(pattern.exec(text)?.[1]);

function secondOfDay(text: string): number | undefined {
  const [, hours, minutes, seconds] = CLOCK.exec(text) ?? [];
  return seconds === undefined ? undefined : Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** What AIPerf's log and console say of each measured phase. Only they tell of requests that never returned. */
export function aiperfPhaseLog(): Scanner {
  const phases: LoggedPhase[] = [];
  let cutOffAt: number | undefined;

  function open(): LoggedPhase {
    const last = phases.at(-1);
    if (last && !last.ended) return last;
    const phase = { timing: {}, ended: false, returned: null };
    if (phases.length < MOST_PHASES) phases.push(phase);
    return phase;
  }

  function line({ text }: Line): void {
    const [, name = "", kind, event] = PHASE.exec(text) ?? [];
    if (!event || /warm/i.test(kind ?? name)) return;
    if (event === "started" && text.includes("|")) {
      const timing = { setSeconds: figure(/([\d.]+)s duration/, text), capped: /\d (?:requests|sessions)/.test(text) };
      const planned = /duration|sessions/.test(text) ? undefined : figure(/target: (\d+(?:,\d{3})*) requests/, text);
      if (phases.length < MOST_PHASES) phases.push({ timing, ...known({ planned }), ended: false, returned: null });
      cutOffAt = undefined;
    } else if (event.startsWith("timed out")) {
      Object.assign(open(), { returned: figure(/completed=(\d+(?:,\d{3})*)/, text) ?? null });
      open().timing.cutOff = figure(/in_flight=(\d+(?:,\d{3})*)/, text);
      cutOffAt = secondOfDay(text);
    } else if (text.includes("| completed=")) close(open(), text);
  }

  function close(phase: LoggedPhase, text: string): void {
    const [elapsed, now] = [figure(/elapsed=([\d.]+)s/, text), secondOfDay(text)];
    // After it cancels what is in flight, AIPerf may wait another 10 s.
    const waited = cutOffAt === undefined || now === undefined ? 0 : Math.max(0, now - cutOffAt);
    phase.timing.elapsedSeconds = elapsed === undefined ? undefined : elapsed - waited;
    // The count of cancellations also has those that were asked for, so it tells only after a timeout.
    phase.timing.cutOff ??= text.includes("grace_period_timeout=True") ? figure(/cancelled=(\d+(?:,\d{3})*)/, text) : 0;
    phase.returned ??= figure(/completed=(\d+(?:,\d{3})*)/, text) ?? null;
    phase.ended = true;
    phase.aborted = text.includes("was_cancelled=True");
  }

  return {
    triggers: ["Phase "],
    busy: () => false,
    line,
    finish: () => (phases.length > 0 ? { phases } : null),
  };
}
