/** A server that restarts in the middle of a load begins its counters again. */
import { sumBy } from "es-toolkit";
import { isCumulative, type Series } from "@/lib/domain/server-metrics/series";
import { knownTypeOf } from "@/lib/domain/server-metrics/vocabulary";
import { listInWords } from "@/lib/util/text";
import { MOST_RESETS } from "./window";

/** Some clients work a process's start out anew at each scrape, to within a second. */
const LEAST_RESTART_SECONDS = 5;

export const resetsIn = (series: Series[]): number[] =>
  series.flatMap((each) => (each.resets && knownTypeOf(each) ? each.resets : []));

export function resetNotes(series: Series[]): string[] {
  const resets = resetsIn(series);
  if (resets.some((count) => count > MOST_RESETS))
    return [
      "Some counters went back again and again, as when one address has several servers behind it. They are left out.",
    ];
  return resets.length > 0
    ? ["A counter went back, as after a restart. What it counted before and after is added up."]
    : [];
}

function showsRestart({ name, totals: { count = 0, stats: { min = 0, max = 0 } = {} } = {} }: Series): boolean {
  return count < 0 || (name === "process_start_time_seconds" && max - min > LEAST_RESTART_SECONDS);
}

/** AIPerf's totals are the last value less the first, which a restart spoils. Its timeslices lose only one slice. */
export function despiteRestarts(all: Series[]): { series: Series[]; notes: string[] } {
  const restarted = new Set(all.filter(showsRestart).map(({ endpoint }) => endpoint));
  const isSpoilt = ({ endpoint, type }: Series): boolean => restarted.has(endpoint) && isCumulative(type);
  const series = all.flatMap((each) => {
    if (!isSpoilt(each)) return [each];
    const [total, count] = [2, 3].map((at) => sumBy(each.increases ?? [], (point) => point[at] ?? 0));
    return each.increases?.length
      ? [{ ...each, totals: each.type === "histogram" ? { total, count } : { total } }]
      : [];
  });
  const fate = series.some(isSpoilt) ? "added up from the timeslices" : "left out";
  const names = listInWords([...restarted].map((endpoint) => endpoint || "The server"));
  return {
    series,
    notes: restarted.size > 0 ? [`${names} restarted during the load, so counters there are ${fate}.`] : [],
  };
}
