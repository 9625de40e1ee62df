import type { RunFilter } from "@/lib/domain/runs/filters";
import { meaningOf, searchWords } from "@/lib/domain/search/search";
import { daysWith } from "@/lib/store/search/word-days";
import { DAY_MS } from "@/lib/util/display";
import { mayBeInId } from "@/lib/util/ids";

const NO_TIME = { from: new Date(1).toISOString(), to: new Date(0).toISOString() };

/**
 * A filter for the same runs, held to the days on which its words occur. Runs are read from the latest back, so a word
 * that only old ones have, or one too short for the index, would otherwise be sought through the whole board.
 */
export async function withinWordDays<Filter extends RunFilter>(filter: Filter): Promise<Filter> {
  const words = searchWords(filter.q).filter((word) => !mayBeInId(word) && !meaningOf(word));
  if (words.length === 0) return filter;
  let { from, to } = filter;
  for (const days of await Promise.all(words.map(daysWith))) {
    if (days === "never") return { ...filter, ...NO_TIME };
    if (days === "unknown") continue;
    const end = new Date(days.lastDay.getTime() + DAY_MS - 1);
    if (!from || new Date(from) < days.firstDay) from = days.firstDay.toISOString();
    if (!to || new Date(to) > end) to = end.toISOString();
  }
  return { ...filter, from, to };
}
