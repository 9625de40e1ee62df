import { groupBy, unique } from "@/lib/domain/collections";
import { DAY_MS } from "@/lib/domain/display";
import { median } from "@/lib/domain/statistics";
import { parseTestId } from "@/lib/domain/test-id";
import type { Case, SilentCase } from "@/lib/domain/trends";

const LEAST_DAYS_REPORTED = 4;
const MISSED_TURNS = 3;
/** A turn is a day at least, so a case that has run since this long ago is not silent. */
export const LEAST_SILENCE_MS = MISSED_TURNS * DAY_MS;
/** After this long a case has been dropped, not overlooked. */
const FORGOTTEN_AFTER_DAYS = 45;

/**
 * Cases that reported at a steady pace and have missed three turns. Time is measured to the board's latest run, so
 * a holiday, or an imported history, does not make every case silent.
 */
export function silentCases(activity: { case: Case; times: number[] }[], now: number): SilentCase[] {
  // A single-server stress test picks its stage's concurrency anew each night, so its cases come and go.
  const keyOf = ({ case: each }: (typeof activity)[number]): string =>
    parseTestId(each.test).workflow === "single-server" ? `${each.test} ${each.hardware}` : each.id;
  return [...groupBy(activity, keyOf).values()]
    .flatMap((together): SilentCase[] => {
      const times = together.flatMap((each) => each.times).sort((a, b) => b - a);
      const days = unique(times.map((time) => Math.floor(time / DAY_MS)));
      const gaps = days.slice(1).map((day, index) => (days[index] ?? day) - day);
      const [usualDays, last = now, shown = undefined] = [
        median(gaps),
        times[0],
        together.find((each) => each.times[0] === times[0]),
      ];
      const silentDays = Math.floor((now - last) / DAY_MS);
      const regular =
        days.length >= LEAST_DAYS_REPORTED && gaps.filter((gap) => gap <= 2 * usualDays).length >= 0.7 * gaps.length;
      const silent =
        regular &&
        silentDays >= MISSED_TURNS * usualDays &&
        silentDays <= Math.max(FORGOTTEN_AFTER_DAYS, 6 * usualDays);
      return silent && shown ? [{ case: shown.case, lastAt: new Date(last).toISOString(), usualDays, silentDays }] : [];
    })
    .sort((a, b) => a.silentDays - b.silentDays);
}
