/** Follows a sweep night by night: finds its drops, and sees them grow and end. */
import { memoize, uniq } from "es-toolkit";
import { headlineMetrics } from "@/lib/analysis/regressions/detector/headline";
import type { Drop, SweepRun } from "@/lib/domain/regressions/drop";
import { SCORE_KEY } from "@/lib/domain/runs/metrics";
import { groupBy } from "@/lib/util/collections";
import { isOpen } from "./case-drops";
import { nightsOf } from "./nights";
import { gridOf } from "./pool";
import { Watch } from "./watch";

/** The position from which nothing more happens to it. Null while it lasts. */
export function endOf(drop: Drop): string | null {
  if (isOpen(drop)) return null;
  return drop.members.reduce((end, { recovery }) => (recovery && recovery.seenAt > end ? recovery.seenAt : end), "");
}

/** What was known before a position. */
function asBefore(drops: Drop[], since: string): Drop[] {
  return drops
    .filter(({ confirmedAt }) => confirmedAt < since)
    .map((drop) => ({
      ...drop,
      members: drop.members.map((member) => ({
        ...member,
        levels: member.levels.filter(({ seenAt }) => seenAt < since),
        recovery: member.recovery && member.recovery.seenAt < since ? member.recovery : null,
      })),
    }));
}

/** `known` are the drops that had not ended by `since`. It gives them as they now are, and those found since. */
export function followDrops(runs: SweepRun[], since: string, known: Drop[]): Drop[] {
  const drops = asBefore(known, since);
  for (const night of nightsOf(runs, since)) {
    const grids = memoize(gridOf, {
      getCacheKey: (tracks) => tracks.map((track) => night.tracks.indexOf(track)).join(),
    });
    const open = groupBy(drops.filter(isOpen), ({ metric }) => metric);
    for (const metric of uniq(night.tracks.flatMap(({ latest }) => headlineMetrics(latest))))
      if (metric !== SCORE_KEY) drops.push(...new Watch(night, metric, grids).look(open.get(metric) ?? []));
  }
  return drops;
}
