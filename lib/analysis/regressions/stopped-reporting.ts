import { uniq } from "es-toolkit";
import type { Case, QuietSpan, StoppedCase } from "@/lib/domain/regressions/trends";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { groupBy } from "@/lib/util/collections";
import { DAY_MS } from "@/lib/util/display";
import { median } from "@/lib/util/statistics";
import { compareText } from "@/lib/util/text";

const LEAST_DAYS_REPORTED = 4;
const MISSED_TURNS = 3;
/** After this long a case has been dropped, not overlooked. */
const FORGOTTEN_AFTER_DAYS = 45;
const FORGOTTEN_AFTER_TURNS = 6;

/** No case outside this can have stopped reporting, so no other need be read. A turn is a day at least. */
export function quietSpan(now: number): QuietSpan {
  return {
    from: now - (FORGOTTEN_AFTER_DAYS + 1) * DAY_MS,
    to: now - MISSED_TURNS * DAY_MS,
    spans: FORGOTTEN_AFTER_TURNS,
  };
}

/** A single-server stress test picks its stage's concurrency anew each night, so its cases come and go. */
export function movesBetweenCases(test: string | null): test is string {
  return parseTestId(test).workflow === "single-server";
}

/**
 * Cases that reported at a steady pace and have missed three turns. Time is measured to the board's latest run, so
 * a holiday, or an imported history, does not stop every case.
 */
export function stoppedCases(activity: { case: Case; times: number[] }[], now: number): StoppedCase[] {
  const keyOf = ({ case: each }: (typeof activity)[number]): string =>
    movesBetweenCases(each.test) ? `${each.test} ${each.hardware}` : each.id;
  return [...groupBy(activity, keyOf).values()]
    .flatMap((alike): StoppedCase[] => {
      const times = alike.flatMap((each) => each.times).sort((a, b) => b - a);
      const days = uniq(times.map((time) => Math.floor(time / DAY_MS)));
      const gaps = days.slice(1).map((day, index) => (days[index] ?? day) - day);
      const [usualDays, last = now, shown = undefined] = [
        median(gaps),
        times[0],
        alike.find((each) => each.times[0] === times[0]),
      ];
      const silentDays = Math.floor((now - last) / DAY_MS);
      const regular =
        days.length >= LEAST_DAYS_REPORTED && gaps.filter((gap) => gap <= 2 * usualDays).length >= 0.7 * gaps.length;
      const stopped =
        regular &&
        silentDays >= MISSED_TURNS * usualDays &&
        silentDays <= Math.max(FORGOTTEN_AFTER_DAYS, FORGOTTEN_AFTER_TURNS * usualDays);
      return stopped && shown
        ? [{ case: shown.case, lastAt: new Date(last).toISOString(), usualDays, silentDays }]
        : [];
    })
    .sort((a, b) => a.silentDays - b.silentDays || compareText(a.case.id, b.case.id));
}
