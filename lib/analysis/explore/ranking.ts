/** Which configuration is best, how safely, and which was best before the latest repeats. */
import { minBy, uniq } from "es-toolkit";
import type { ExploredRun } from "@/lib/domain/explore/runs";
import type { Better } from "@/lib/domain/runs/metrics";
import { compareText } from "@/lib/util/text";
import type { Configuration, Measured } from "./configurations";

export interface Goal {
  /** Its value of y, if that is a number. */
  scoreOf(configuration: Configuration): number | null;
  better: Better | null;
}

/** Those that meet the limits first, then the best y. A tie goes to the one that was run first, so that it stays put. */
function order({ scoreOf, better }: Goal): (a: Configuration, b: Configuration) => number {
  const sign = better === "lower" ? 1 : -1;
  return (a, b) => {
    const [own, other] = [scoreOf(a), scoreOf(b)];
    const [first = a.run, second = b.run] = [a.runs[0], b.runs[0]];
    return (
      Number(own === null) - Number(other === null) ||
      Number(b.meets) - Number(a.meets) ||
      sign * ((own ?? 0) - (other ?? 0)) ||
      compareText(first.startedAt, second.startedAt) ||
      compareText(first.id, second.id)
    );
  };
}

export const canWin = (each: Configuration, goal: Goal): boolean =>
  goal.better !== null && each.meets && goal.scoreOf(each) !== null;

export const ranked = (configurations: Configuration[], goal: Goal): Configuration[] =>
  configurations.toSorted(order(goal));

function bestOf(configurations: Configuration[], goal: Goal): Configuration | undefined {
  const compare = order(goal);
  const able = configurations.filter((each) => canWin(each, goal));
  return able.length > 0 ? able.reduce((best, each) => (compare(each, best) < 0 ? each : best)) : undefined;
}

/** How many posts of repeats are undone, in the search for an earlier winner. */
const POSTS_BACK = 30;

/** The latest post of a repeat that changed the winner, and the winner before it. */
export function earlierWinner(
  configurations: Configuration[],
  goal: Goal,
  measure: (runs: ExploredRun[]) => Measured,
): { winner: Configuration; until: string } | null {
  const firstPost = ({ runs }: Configuration): string =>
    minBy(runs, (run) => Date.parse(run.receivedAt))?.receivedAt ?? "";
  const repeats = configurations.map((each) => {
    const first = firstPost(each);
    return each.runs.map(({ receivedAt }) => receivedAt).filter((time) => time !== first);
  });
  const best = bestOf(configurations, goal)?.run;
  let then = configurations;
  for (const until of uniq(repeats.flat()).sort().reverse().slice(0, POSTS_BACK)) {
    then = then.map((each, at) => {
      if (!repeats[at]?.includes(until)) return each;
      const runs = each.runs.filter(({ receivedAt }) => receivedAt !== until);
      return { ...each, runs, ...measure(runs) };
    });
    const winner = bestOf(then, goal);
    if (winner?.run !== best) return winner ? { winner, until } : null;
  }
  return null;
}
